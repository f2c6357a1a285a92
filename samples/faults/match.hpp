#pragma once

#include "samples/common/support.hpp"
#include "samples/faults/settings.hpp"

namespace faults {

struct Match {
    Settings settings;
    forkpoint::Frame frames = 0;
    /// A message takes from this long to twice as long.
    std::uint32_t latency_ms = 40;
    samples::Output output;
    /// Also write each final frame's live world as a line of text, to PEER.worlds.
    bool worlds = false;
};

/// The peer on which one-sided faults act.
inline constexpr forkpoint::Player peer_b = 1;

/// "A" for player 0, and so on.
std::string peer_name(forkpoint::Player peer);

/// Plays and records the match as one peer sees it. The bots never look at the world, so each peer can be played
/// on its own, even by another program.
void play_peer(const Match& match, forkpoint::Player peer);

}  // namespace faults
