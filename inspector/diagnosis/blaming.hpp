#pragma once

// Hands the runs that the experiments found to the tracer.

#include "inspector/blame/blame.hpp"
#include "inspector/diagnosis/lab.hpp"
#include "inspector/diagnosis/proof.hpp"

namespace forkpoint::analysis {

inline constexpr std::string_view why_not_traced =
    "the tracer follows only games that are compiled to machine code and link the recorder";

/// The tracer's view of a run that has a replay. `is_repeatable` if it must give that replay's state each time.
blame::Side side_of(const Tracks& tracks, const Trial& trial, Frame tick, bool is_repeatable);

/// Adds the line and the variables to the verdict. It changes the cause if the tracer finds an unset local. Where
/// the peers' builds compute differently, it returns what the tick was seen to rely on.
std::optional<TracedTick> add_blame(const Tracks& tracks, Proof& proof, Lab& lab, const CompareOptions& options,
                                    Comparison& comparison);

}  // namespace forkpoint::analysis
