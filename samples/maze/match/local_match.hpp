#pragma once

#include <forkpoint/fixed_timestep.hpp>

#include "samples/maze/match/match.hpp"

namespace maze {

/// A whole match in one process. The people at the keyboard share peer A, and each bot has a peer of its own, behind
/// a simulated link. It shows all that a game has to do if it brings its own transport.
class LocalMatch : public Match {
public:
    static forkpoint::Result<std::unique_ptr<LocalMatch>> open(const Settings& settings);

    forkpoint::Status update(Seconds elapsed) override;
    double time_of(std::size_t peer) const override { return drivers_[peer].time(); }
    Health health() const override;
    std::string peer_of(forkpoint::Player player) const override;

    /// Plays as fast as it can, on a simulated clock, until this state is final on every peer.
    forkpoint::Status play_to(forkpoint::Frame last);

    const forkpoint::LinkOptions& link() const { return link_options_; }
    void set_link(const forkpoint::LinkOptions& options);
    /// The first frame whose final states differ between the peers.
    std::optional<forkpoint::Frame> desync() const { return desync_; }

private:
    struct Message {
        forkpoint::Player player = 0;
        forkpoint::Frame frame = 0;
        Input input;
    };
    /// A final state that not every peer has reached yet.
    struct Check {
        std::uint64_t hash = 0;
        std::size_t peers = 0;
    };

    explicit LocalMatch(const Settings& settings);
    forkpoint::Status add_peer(const Settings& settings, const Seat& seat);
    forkpoint::Status deliver(std::size_t peer);
    void check(forkpoint::Frame frame, std::uint64_t hash);

    forkpoint::LinkOptions link_options_;
    forkpoint::SimulatedLink<Message> link_;
    std::chrono::nanoseconds now_{0};
    std::vector<forkpoint::FixedTimestep<World, Input>> drivers_;
    std::map<forkpoint::Frame, Check> checks_;
    forkpoint::Frame verified_ = -1;
    std::optional<forkpoint::Frame> desync_;
};

}  // namespace maze
