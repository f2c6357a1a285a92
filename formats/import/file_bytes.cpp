#include "formats/import/file_bytes.hpp"

#include <archive.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "formats/base/error.hpp"
#include "formats/base/path_text.hpp"

namespace forkpoint::formats {

FileBytes::FileBytes(const std::filesystem::path& path)
    : path_(path),
      block_(std::size_t{1} << 16),
      in_(path, std::ios::binary),
      archive_(archive_read_new(), archive_read_free) {
    if (!in_) {
        failure_ = {errno, std::generic_category()};
        fail();
    }
    if (!archive_) throw std::bad_alloc();
    std::error_code ignored;
    size_ = std::filesystem::file_size(path, ignored);

    // The stream opens a path of any spelling on any system, which libarchive's own calls do not.
    const auto next_block = [](archive*, void* self, const void** block) -> la_ssize_t {
        FileBytes& file = *static_cast<FileBytes*>(self);
        *block = file.block_.data();
        file.in_.read(file.block_.data(), std::ssize(file.block_));
        if (!file.in_.bad()) return file.in_.gcount();
        file.failure_ = {errno, std::generic_category()};
        return ARCHIVE_FATAL;
    };
    archive_read_support_filter_gzip(archive_.get());
    archive_read_support_format_empty(archive_.get());
    archive_read_support_format_raw(archive_.get());
    if (archive_read_open(archive_.get(), this, nullptr, next_block, nullptr) != ARCHIVE_OK) fail();
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    // A gzip file that breaks off in its first block looks empty too, but leaves an error behind.
    if (status < ARCHIVE_OK || (status == ARCHIVE_EOF && archive_errno(archive_.get()) != 0)) fail();
    empty_ = status == ARCHIVE_EOF;
}

std::size_t FileBytes::read(std::span<char> buffer) {
    if (empty_) return 0;
    const la_ssize_t count = archive_read_data(archive_.get(), buffer.data(), buffer.size());
    if (count < 0) fail();
    return static_cast<std::size_t>(count);
}

double FileBytes::done() const {
    return std::min(1.0,
                    static_cast<double>(archive_filter_bytes(archive_.get(), -1)) / static_cast<double>(size_ + 1));
}

void FileBytes::fail() const {
    if (failure_) {
        throw Error(Code::io, fmt::format("{}: cannot read the file: {}", path_text(path_), failure_.message()));
    }
    const char* cause = archive_error_string(archive_.get());
    throw Error(Code::damaged,
                fmt::format("{}: cannot unpack the file: {}", path_text(path_), cause ? cause : "it breaks off"));
}

std::filesystem::path content_name(const std::filesystem::path& file) {
    return file.extension() == ".gz" ? file.stem() : file.filename();
}

}  // namespace forkpoint::formats
