#include <archive.h>
#include <archive_entry.h>

#include <clocale>

#include "formats/open/archive_names.hpp"

namespace forkpoint::formats {

struct ArchiveNames::Before {
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    locale_t locale = uselocale(utf8);
};

ArchiveNames::ArchiveNames() : before_(std::make_unique<Before>()) {}

ArchiveNames::~ArchiveNames() {
    uselocale(before_->locale);
    if (before_->utf8) freelocale(before_->utf8);
}

int ArchiveNames::open(archive& reader, const std::filesystem::path& file, std::size_t block_bytes) {
    return archive_read_open_filename(&reader, file.c_str(), block_bytes);
}

std::optional<std::string> ArchiveNames::name_of(archive_entry& entry) {
    const char* name = archive_entry_pathname(&entry);
    return name ? std::optional<std::string>(name) : std::nullopt;
}

}  // namespace forkpoint::formats
