#pragma once

#include "inspector/diagnosis/proof.hpp"

namespace forkpoint::analysis {

/// The proof's two runs in words, by the one thing in which they differ.
Contrast contrast_of(const Proof& proof, const Tracks& tracks);

}  // namespace forkpoint::analysis
