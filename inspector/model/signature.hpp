#pragma once

#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

/// A short name for the bug, from the best evidence that there is. It holds no frame, peer, entity or folder, so that
/// the matches which hit one bug have one signature. Empty if the tracks have not diverged.
std::string signature_of(const Comparison& comparison);

/// A sentence on the bug that holds for every match with the comparison's signature.
std::string describe_bug(const Comparison& comparison);

}  // namespace forkpoint::analysis
