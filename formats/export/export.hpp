#pragma once

#include <limits>

#include "formats/recording/track.hpp"

namespace forkpoint::formats {

inline constexpr FrameRange all_frames{std::numeric_limits<Frame>::min(), std::numeric_limits<Frame>::max()};

/// Writes one track as JSON Lines that import_log turns back into an identical track.
void export_json_lines(const Track& track, const std::filesystem::path& out, FrameRange range = all_frames,
                       const Progress& progress = {});

/// Writes the tracks into a new SQLite database with everything as plain rows; see docs/sql.md.
void export_sqlite(const Tracks& tracks, const std::filesystem::path& out, FrameRange range = all_frames,
                   const Progress& progress = {});

}  // namespace forkpoint::formats
