#pragma once

#include "inspector/run/game_run.hpp"

namespace forkpoint::analysis {

/// Runs of the game that show a fault. Whatever looks further into the fault starts from them.
struct Proof {
    /// Undetermined if the runs differ in something that is no cause, such as their options, or if the fault that they
    /// show may not be the match's.
    Cause cause = Cause::undetermined;
    /// The run to hold the other against. Where neither is more right, as with two seats, it is the track's own.
    GameRun good;
    /// The same run with one thing changed. Absent if no run shows the fault: the recording itself then does.
    std::optional<GameRun> bad;
    /// The tick in which they part: the state after it is the first that differs. It is earlier than the match's
    /// guilty tick if the game has a dependence that the peers escaped for a while.
    Frame tick = 0;
    /// The tracks that are shown wrong.
    std::vector<std::string> suspects;
    /// If there is one, the two runs differ in it alone.
    Mechanism mechanism = Mechanism::none;
    /// The rollback of the bad run that is proven to do the damage.
    std::optional<formats::Rollback> rollback;
};

}  // namespace forkpoint::analysis
