#pragma once

#include "formats/recording/track.hpp"

namespace forkpoint::formats {

/// What a pack leaves out. The inputs, the schedule, the events, the first state and each adopted one always stay, so
/// the result can be replayed.
struct PackCuts {
    /// If given, states and in-tick records are kept only in these ranges.
    std::optional<std::vector<FrameRange>> detail{};
    /// Before this frame, hashes and checksums are kept for one frame in 256, and the tables for queries are empty.
    Frame brief_before = INT64_MIN;
    /// The tracks end at this state, but for the passes that ran ahead of it.
    Frame last = INT64_MAX;
};

/// Writes the tracks into one new recording. `out` must not exist.
void pack(const Tracks& tracks, const std::filesystem::path& out, const PackCuts& cuts = {},
          const Progress& progress = {});

}  // namespace forkpoint::formats
