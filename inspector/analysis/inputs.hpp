#pragma once

#include "inspector/analysis/judge.hpp"

namespace forkpoint::analysis {

struct InputMismatch {
    Player player = 0;
    bool on_both = false;
    std::string text;
};

/// The players whose confirmed inputs of this tick differ. Empty where either track does not know them.
std::vector<InputMismatch> input_mismatches(const Judge& judge, TrackPair pair, Frame tick);

/// Goes by samples from the whole match so far. A difference that was always there does not explain this tick.
bool always_differed(const Judge& judge, TrackPair pair, Player player, Frame tick);

}  // namespace forkpoint::analysis
