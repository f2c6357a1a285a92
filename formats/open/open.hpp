#pragma once

#include "formats/import/open_options.hpp"
#include "formats/recording/track.hpp"

namespace forkpoint::formats {

/// Opens recordings, logs and dumps alike, also in folders and archives, and merges the copies of each timeline. A log
/// may hold several matches: each entry has the tracks of one, as pair_matches sorts them. There is at least one entry.
std::vector<Tracks> open_matches(const std::vector<std::filesystem::path>& files, const OpenOptions& options = {});

/// The tracks of all matches, for a job that compares nothing. Those of later matches are named as in "A (match 2)".
Tracks open_tracks(const std::vector<std::filesystem::path>& files, const OpenOptions& options = {});

/// Whether open_tracks would read the path as a recording, just as it lies there. Throws Error for a pipe or a device.
bool is_plain_recording(const std::filesystem::path& path);

/// Writes what open_tracks would read as the new recording `out`, and returns the warnings. Throws Error, with the
/// line, for anything malformed.
std::vector<std::string> import_log(const std::filesystem::path& path, const std::filesystem::path& out,
                                    const OpenOptions& options = {});

}  // namespace forkpoint::formats
