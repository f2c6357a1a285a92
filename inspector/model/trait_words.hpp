#pragma once

// The entries of a build's fingerprint, in words.

#include "inspector/model/verdict.hpp"

namespace forkpoint::analysis {

/// "fused multiply-add and the results of sin and cos". Empty if there are none.
std::string describe_differences(std::span<const BuildDifference> differences);
/// What the tick does, as in "calls sin".
std::string describe_operation(const Operation& operation);
/// How builds are made to agree in it.
std::string_view fix_for_trait(std::string_view trait);

}  // namespace forkpoint::analysis
