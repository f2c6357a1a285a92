#pragma once

// What blame found, as the sentences of a headline. Only what an experiment proved is stated as fact.

#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

/// A variable's name as sentences have it, between backticks.
std::string quoted_name(const Variable& variable);

/// The verdict's contrast, or neutral words for two runs that part in the guilty tick.
Contrast contrast_in(const Comparison& comparison);

/// "A load does not restore `next_turn` (ai.c:88)." Empty if no variable is proven.
std::string blame_sentence(const Verdict& verdict);

/// The headline's second line: what the tick does at the traced line, the values, and the candidates. Often empty.
std::string blame_details(const Comparison& comparison);

/// How to get a line for a location that has only a module and an offset. Empty for any other.
std::string advice_on_debug_information(const Location& location);

}  // namespace forkpoint::analysis
