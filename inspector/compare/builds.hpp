#pragma once

// What the fingerprints of the peers' builds say about a desync.

#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

/// Whether both tracks state a function of the C library, with different results.
bool differ_in_math(const detail::TrackInfo& a, const detail::TrackInfo& b);

/// Whether the peers that disagree also differ in their fingerprints.
bool fingerprints_differ(const Comparison& comparison, const Tracks& tracks);

/// Sets the verdict's build differences and their findings anew. There are some only if the cause is `build-differs` or
/// undetermined.
void name_build_differences(Comparison& comparison, const Tracks& tracks, const std::optional<TracedTick>& traced = {});

}  // namespace forkpoint::analysis
