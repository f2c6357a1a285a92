#pragma once

#include "formats/recording/source.hpp"

namespace forkpoint::formats::recording {

/// The kind of the note that a track gets with its last frames.
inline constexpr std::string_view last_frames_note = "last-frames";

/// The queue files that may be this recording's and that no game is writing: its own, or else those in its folder
/// whose recording is gone, as it may have been renamed.
std::vector<std::filesystem::path> leftovers_near(const std::filesystem::path& recording);

/// Puts what a crash has left in the queue file in place of the track's tail. Returns what is wrong with that file, if
/// it has cost frames.
std::optional<std::string> add_last_frames(const std::filesystem::path& queue_file, StoredTrack& track,
                                           codec::Labels& labels);

}  // namespace forkpoint::formats::recording
