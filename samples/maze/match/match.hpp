#pragma once

#include <deque>
#include <span>

#include "samples/maze/match/peer.hpp"

namespace maze {

using Seconds = std::chrono::duration<double>;

/// How the first peer stands with the others.
struct Health {
    /// What it is waiting for, while it does not play yet.
    std::string waiting;
    /// The longest round trip.
    std::chrono::milliseconds ping{0};
    /// The last frame on which all are known to agree, or -1.
    forkpoint::Frame verified = -1;
    /// The first frame of the latest desync.
    std::optional<forkpoint::Frame> desync;

    bool out_of_sync() const { return desync && *desync > verified; }
};

/// What a window or a terminal needs of a match, wherever its other peers are.
class Match {
public:
    virtual ~Match() = default;

    /// Plays on in real time. A stall is no failure.
    virtual forkpoint::Status update(Seconds elapsed) = 0;
    /// The simulated time at which to draw a peer.
    virtual double time_of(std::size_t peer) const = 0;
    virtual Health health() const = 0;
    /// The name of the peer at which a player sits. Empty once it has gone.
    virtual std::string peer_of(forkpoint::Player player) const = 0;
    /// Says goodbye to whoever is left.
    virtual void leave() {}

    /// The peers in this process. The keyboard belongs to the first.
    std::span<const std::unique_ptr<Peer>> peers() const { return peers_; }
    /// Ping, rollbacks, rollbacks avoided and sync, as the first peer sees them.
    std::string status_line() const;
    /// The latest comings, goings and alarms, oldest first.
    const std::deque<std::string>& news() const { return news_; }

protected:
    /// Prints a line, and keeps it as news.
    void announce(std::string line);
    void keep_news(std::string line);

    std::vector<std::unique_ptr<Peer>> peers_;

private:
    std::deque<std::string> news_;
};

/// Success if all that happened is that the session has to wait for remote input.
forkpoint::Status unless_stalled(const forkpoint::Status& status);

}  // namespace maze
