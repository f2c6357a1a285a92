#pragma once

#include <forkpoint/fixed_timestep.hpp>
#include <forkpoint/mesh.hpp>

#include "samples/maze/match/match.hpp"
#include "samples/maze/match/venue.hpp"

namespace maze {

/// This process's one peer in a match on the network. It shows all that a game has to do to play on the mesh.
class NetworkMatch : public Match {
public:
    /// A joiner waits here until it has learnt the match's seed.
    static forkpoint::Result<std::unique_ptr<NetworkMatch>> open(Settings settings);

    forkpoint::Status update(Seconds elapsed) override;
    double time_of(std::size_t /*peer*/) const override { return driver_.time(); }
    Health health() const override;
    std::string peer_of(forkpoint::Player player) const override;
    /// Waits until the others have our last inputs, so that they need not wait for a timeout.
    void leave() override;

    /// Empty until it plays.
    const std::string& name() const { return mesh_.name(); }
    /// Whether the state that the settings stop at is final, and has been compared with every other peer's.
    bool is_over() const;

private:
    NetworkMatch(const Settings& settings, Venue venue);
    forkpoint::Status enter();
    void start();
    void report(const forkpoint::Desync& desync);
    /// Before the state to stop at. Nothing if there is none yet.
    std::optional<forkpoint::Frame> ticks_left() const;

    Settings settings_;
    Peer& peer_;
    Venue venue_;
    forkpoint::Mesh mesh_;
    forkpoint::FixedTimestep<World, Input> driver_;
    forkpoint::Status recording_;
    std::optional<forkpoint::Frame> desync_;
    std::uint64_t desyncs_reported_ = 0;
};

/// Lets a moment pass, for a loop that has no display to wait for.
void nap();

}  // namespace maze
