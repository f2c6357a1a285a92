#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

struct archive;
struct archive_entry;

namespace forkpoint::formats {

/// libarchive gives names in the thread's character set, and none at all where that is ASCII and they are not. While
/// this lives, that set is UTF-8.
class ArchiveNames {
public:
    ArchiveNames();
    ~ArchiveNames();
    ArchiveNames(const ArchiveNames&) = delete;
    ArchiveNames& operator=(const ArchiveNames&) = delete;

    /// Returns libarchive's status.
    static int open(archive& reader, const std::filesystem::path& file, std::size_t block_bytes);
    static std::optional<std::string> name_of(archive_entry& entry);

private:
    struct Before;
    std::unique_ptr<Before> before_;
};

}  // namespace forkpoint::formats
