#pragma once

#include "formats/import/log_files.hpp"
#include "formats/import/open_options.hpp"

namespace forkpoint::formats {

/// The log that is this one file.
LogFiles log_of(LogFile file);

/// The recordings or logs of one match, among the files of the folder or archive `root`. If that `is_alone`, it may
/// hold all the peers. Throws Error if there are none, or if it is not clear which are meant.
std::vector<LogFiles> choose_logs(const std::filesystem::path& root, std::vector<LogFile> files, bool is_alone,
                                  const OpenOptions& options);

}  // namespace forkpoint::formats
