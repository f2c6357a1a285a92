#pragma once

// A game is often rebuilt with more checkpoints after the match. Its replays then have records that the tracks lack.

#include "inspector/diagnosis/lab.hpp"

namespace forkpoint::analysis {

/// Whether the replay's final pass of the tick has more checkpoints than the track's, or may have, being of another
/// build.
bool may_add_checkpoints(const Track& track, const Track& replay, Frame tick);

/// Aligns the last passes of a tick, without the checkpoints whose name some side lacks, and without the draws between
/// ticks, which no replay makes.
TickAlignment align_shared_checkpoints(const Tracks& tracks, Frame tick);

/// Where one side is a replay in another build, a checkpoint that only some sides have says nothing about the fault.
/// Takes those out of the guilty tick, and out of what the verdict says of it.
void set_aside_unshared_checkpoints(const Tracks& tracks, Comparison& comparison);

/// Replays each side of the guilty tick as it ran. If all are reproduced, and the replays have more checkpoints, their
/// passes take the place of the recorded ones.
void align_replays(const Tracks& tracks, Comparison& comparison, Lab& lab);

}  // namespace forkpoint::analysis
