#pragma once

// Telling by their names which files of a folder are the frames of one peer.

#include "formats/import/log_files.hpp"
#include "formats/import/open_options.hpp"

namespace forkpoint::formats {

/// Whether a file of this name could be a log or a dump at all, and is no picture, program or litter.
bool may_be_a_log(const std::filesystem::path& name);
/// Whether the name claims it to be a recording or JSON Lines.
bool is_named_as_tracks(const std::filesystem::path& name);

/// Takes the files that are frames out of `files`, which all lie in one folder. Where the folder is known to be
/// `of_one_peer`, any numbered files are. Elsewhere `1.log` and `2.log` are rather two peers. Each log is shown as its
/// files' names with `*` for the number, and is named after the folder if it is the only one. Throws Error if two files
/// of a peer have one number.
std::vector<LogFiles> take_frame_files(std::vector<LogFile>& files, bool of_one_peer, const OpenOptions& options);

}  // namespace forkpoint::formats
