#pragma once

#include <span>

#include "samples/maze/match/peer.hpp"

namespace maze {

using Seconds = std::chrono::duration<double>;

/// What a window or a terminal needs of a match, wherever its other peers are.
class Match {
public:
    virtual ~Match() = default;

    /// Plays on in real time. A stall is no failure.
    virtual forkpoint::Status update(Seconds elapsed) = 0;
    /// The simulated time at which to draw a peer.
    virtual double time_of(std::size_t peer) const = 0;
    /// Ping, rollbacks, rollbacks avoided and sync, as the first peer sees them.
    virtual std::string status_line() const = 0;
    /// Says goodbye to whoever is left.
    virtual void leave() {}

    /// The peers in this process. The keyboard belongs to the first.
    std::span<const std::unique_ptr<Peer>> peers() const { return peers_; }

protected:
    /// What the status line is made from.
    struct Health {
        std::chrono::milliseconds ping{0};
        forkpoint::Frame verified = -1;
        std::optional<forkpoint::Frame> desync;
    };
    std::string describe(const Health& health) const;

    std::vector<std::unique_ptr<Peer>> peers_;
};

/// Success if all that happened is that the session has to wait for remote input.
forkpoint::Status unless_stalled(const forkpoint::Status& status);

}  // namespace maze
