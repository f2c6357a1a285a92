#pragma once

#include "formats/recording/source.hpp"

namespace forkpoint::formats::recording {

/// Puts what a crash has left in the queue file in place of the track's tail. Returns what is wrong with that file, if
/// it has cost frames.
std::optional<std::string> add_last_frames(const std::filesystem::path& queue_file, StoredTrack& track,
                                           codec::Labels& labels);

}  // namespace forkpoint::formats::recording
