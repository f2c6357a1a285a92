#pragma once

#include "formats/recording/track.hpp"

namespace forkpoint::formats {

/// Writes the tracks into one new recording. With `detail`, states and in-tick records are kept only in those
/// ranges; hashes, inputs and the schedule are kept throughout, so the result can still be diffed and replayed.
/// So are the first state and each adopted one. With `last`, the tracks end at that state, but for the passes that
/// ran ahead of it. `out` must not exist.
void pack(const Tracks& tracks, const std::filesystem::path& out,
          const std::optional<std::vector<FrameRange>>& detail = {}, const Progress& progress = {},
          std::optional<Frame> last = {});

}  // namespace forkpoint::formats
