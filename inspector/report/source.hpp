#pragma once

// The game's source, in the folder that the user gave. Whatever path a recording or a program names, nothing outside
// that folder is read.

#include <chrono>

#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

/// The file's path within the folder. Of an absolute path from a build elsewhere, that is the longest end of it that
/// the folder holds. Absent if there is no such file, if it is hidden, or if `..` or a link leads out of the folder.
std::optional<std::filesystem::path> find_source(const std::filesystem::path& folder, const std::string& file);

/// The lines around one line of a file, with spaces for tabs.
struct SourceExcerpt {
    /// Within the folder.
    std::string file;
    detail::Site site;
    std::uint32_t first_line = 1;
    std::vector<std::string> lines;
    std::chrono::system_clock::time_point modified;
    /// Whether nothing but its name says that this is the file that was meant.
    bool by_name_alone = false;
};

/// Throws formats::Error, with a sentence that names no folder, if find_source() fails or the file is too short.
SourceExcerpt read_source_excerpt(const std::filesystem::path& folder, const detail::Site& site, std::uint32_t reach);

/// What a line of source is held against.
struct SourceWitnesses {
    const Tracks& tracks;
    const Comparison& comparison;
    /// The commands of the games that were run.
    std::span<const std::vector<std::string>> games;
    /// A tick in which to look for a record of the line, besides the guilty one.
    std::optional<Frame> tick;
};

/// Why the excerpt may show another line than the one that ran, or empty.
std::string source_doubt(const SourceExcerpt& excerpt, const SourceWitnesses& witnesses);

}  // namespace forkpoint::analysis
