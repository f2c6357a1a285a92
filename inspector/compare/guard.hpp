#pragma once

// What a track says about writes to the world between its ticks.

#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

enum class Watch : std::uint8_t {
    none,
    /// From each showing of the state to the next tick. The game seems to show it straight after each tick.
    from_save,
    whole,
};

/// How the gaps between ticks were watched, from the one before this tick on.
Watch watch_from(const Track& track, Frame tick);

/// The hash that a state had when its tick ended, if it was written to before the game showed it.
std::optional<std::uint64_t> hash_before_write(const Track& track, Frame frame);

/// Whether a write was seen between two states, the later one included.
bool saw_write(const Track& track, Frame agreed, Frame frame);

/// Which earlier passes show that a write does no harm.
enum class Precedent : std::uint8_t { final_passes, all_passes };

/// Whether the write before a pass of this tick stands out. A game with its own netcode may be watched without having
/// asked, and may write to some fields between all its ticks.
bool write_stands_out(const Track& track, Frame tick, const detail::Step& pass, Precedent precedent);

}  // namespace forkpoint::analysis
