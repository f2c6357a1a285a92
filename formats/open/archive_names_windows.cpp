#include <archive.h>
#include <archive_entry.h>

#include "formats/base/path_text.hpp"
#include "formats/open/archive_names.hpp"

namespace forkpoint::formats {

// Here libarchive keeps names as UTF-16, whatever the locale.
struct ArchiveNames::Before {};

ArchiveNames::ArchiveNames() = default;
ArchiveNames::~ArchiveNames() = default;

int ArchiveNames::open(archive& reader, const std::filesystem::path& file, std::size_t block_bytes) {
    return archive_read_open_filename_w(&reader, file.c_str(), block_bytes);
}

std::optional<std::string> ArchiveNames::name_of(archive_entry& entry) {
    const wchar_t* name = archive_entry_pathname_w(&entry);
    return name ? std::optional(path_text(name)) : std::nullopt;
}

}  // namespace forkpoint::formats
