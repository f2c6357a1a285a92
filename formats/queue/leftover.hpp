#pragma once

#include <filesystem>

#include "formats/queue/frame_sink.hpp"

namespace forkpoint::detail {

/// Gives `sink` the frames from `first` on that a game has left in its queue file, as far as they are sound. Returns
/// what is wrong with the file, if that has cost frames. Throws formats::Error if it is of no use at all, and then what
/// `sink` got must be dropped.
std::optional<std::string> read_leftover(const std::filesystem::path& file, const TrackInfo& track, Frame first,
                                         FrameSink& sink);

}  // namespace forkpoint::detail
