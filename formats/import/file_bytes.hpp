#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <span>
#include <system_error>
#include <vector>

struct archive;

namespace forkpoint::formats {

/// The content of a file, unpacked if it is gzip. Throws Error, with the file, if it cannot be read.
class FileBytes {
public:
    explicit FileBytes(const std::filesystem::path& path);
    FileBytes(const FileBytes&) = delete;
    FileBytes& operator=(const FileBytes&) = delete;

    /// Fills `buffer` as far as the content goes, and returns how far that is.
    std::size_t read(std::span<char> buffer);
    /// The share of the file that has been read.
    double done() const;

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    std::uintmax_t size_ = 0;
    std::vector<char> block_;
    std::ifstream in_;
    /// Why the system could not read the file, if it could not.
    std::error_code failure_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
    bool empty_ = false;
};

/// The file's name without its folder and without ".gz".
std::filesystem::path content_name(const std::filesystem::path& file);

}  // namespace forkpoint::formats
