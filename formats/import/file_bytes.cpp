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
    is_plain_ = archive_filter_count(archive_.get()) == 1;
    if (!is_plain_) return;
    in_.clear();
    in_.seekg(0);
}

std::size_t FileBytes::read(std::span<char> buffer) {
    if (empty_) return 0;
    const la_ssize_t count = is_plain_ ? in_.read(buffer.data(), std::ssize(buffer)).gcount()
                                       : archive_read_data(archive_.get(), buffer.data(), buffer.size());
    if (in_.bad() && !failure_) failure_ = {errno, std::generic_category()};
    if (count < 0 || failure_) fail();
    given_ += static_cast<std::uint64_t>(count);
    if (given_ > std::max(bytes_always_unpacked, most_unpacked_ratio * taken()))
        throw Error(Code::limit, path_text(path_) + ": " + unpacks_too_far());
    return static_cast<std::size_t>(count);
}

std::uint64_t FileBytes::taken() const {
    return is_plain_ ? given_ : static_cast<std::uint64_t>(archive_filter_bytes(archive_.get(), -1));
}

double FileBytes::done() const {
    return std::min(1.0, static_cast<double>(taken()) / static_cast<double>(size_ + 1));
}

void FileBytes::fail() const {
    if (failure_) {
        throw Error(Code::io, fmt::format("{}: cannot read the file: {}", path_text(path_), failure_.message()));
    }
    const char* cause = archive_error_string(archive_.get());
    throw Error(Code::damaged,
                fmt::format("{}: cannot unpack the file: {}", path_text(path_), cause ? cause : "it breaks off"));
}

std::string unpacks_too_far() {
    return fmt::format(
        "it unpacks to more than {} times its size and more than {} MiB; if that is right, unpack it yourself",
        most_unpacked_ratio, bytes_always_unpacked >> 20);
}

std::filesystem::path content_name(const std::filesystem::path& file) {
    return in_lower_case(path_text(file.extension())) == ".gz" ? file.stem() : file.filename();
}

std::string content_extension(const std::filesystem::path& file) {
    return in_lower_case(path_text(content_name(file).extension()));
}

std::string in_lower_case(std::string text) {
    for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return text;
}

}  // namespace forkpoint::formats
