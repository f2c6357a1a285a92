#pragma once

#include <filesystem>
#include <vector>

#include "formats/base/error.hpp"

namespace forkpoint::formats {

/// Zip, 7z, tar, tar.gz, or a recording under gzip.
bool is_archive(const std::filesystem::path& file);

struct ArchiveEntry {
    /// As the archive has it, with its folders. It is only for showing.
    std::string name;
    /// Where it lies now. Empty if it could not be unpacked.
    std::filesystem::path file;
    std::string failure{};
};

struct Unpacked {
    std::vector<ArchiveEntry> entries;
    /// Why the rest of the archive could not be read. Empty if all of it was.
    std::string failure;
};

/// How many bytes an archive may unpack to, together with the archives in it; how many files; and how deep they may
/// lie.
std::uint64_t unpacking_budget(const std::filesystem::path& archive);
inline constexpr int deepest_archive = 4;
inline constexpr std::size_t most_archive_entries = 200'000;

/// Writes the ordinary files of an archive below `folder`, whatever their names say. Files that shared a folder still
/// do, and it keeps its name. Each byte is taken from `budget`. An archive with a name that leaves its folder gives no
/// entry. Throws Error only to cancel, or if `folder` cannot be written to.
Unpacked unpack(const std::filesystem::path& archive, const std::filesystem::path& folder, std::uint64_t& budget,
                const Progress& progress = {});

}  // namespace forkpoint::formats
