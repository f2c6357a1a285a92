#pragma once

// From the files, folders and archives that a user names to the recordings and logs in them.

#include <memory>

#include "formats/import/log_files.hpp"
#include "formats/import/open_options.hpp"

namespace forkpoint::formats {

enum class FileKind : std::uint8_t { recording, json, text };

/// Of a file that is no folder or archive. One that is missing or empty counts as a recording, whose reader has the
/// sentences for that. Throws Error for a pipe or a device.
FileKind kind_of(const std::filesystem::path& file, const OpenOptions& options);

/// Whether the path is a folder or an archive, or leads into one of the latter.
bool is_bundle(const std::filesystem::path& path);

/// A recording is a log of one file here.
struct Input {
    FileKind kind = FileKind::recording;
    LogFiles log;
    /// Keeps what was unpacked.
    std::shared_ptr<const void> owner{};
};

/// A path may lead into an archive, and may have `*` for the number in the names of frames. Throws Error if a folder or
/// archive holds nothing to read, or leaves it open which files are meant.
std::vector<Input> gather(const std::vector<std::filesystem::path>& paths, const OpenOptions& options);

}  // namespace forkpoint::formats
