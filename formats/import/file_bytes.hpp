#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <span>
#include <system_error>
#include <vector>

struct archive;

namespace forkpoint::formats {

/// What a packed file may unpack to: so many times its own size, or else so many bytes.
inline constexpr std::uint64_t most_unpacked_ratio = 200;
inline constexpr std::uint64_t bytes_always_unpacked = std::uint64_t{256} << 20;
/// The sentence for one that unpacks to more.
std::string unpacks_too_far();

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
    /// How many bytes of the file itself have been read.
    std::uint64_t taken() const;

    std::filesystem::path path_;
    std::uintmax_t size_ = 0;
    std::vector<char> block_;
    std::ifstream in_;
    /// Why the system could not read the file, if it could not.
    std::error_code failure_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
    bool empty_ = false;
    /// A file that is not packed is read past libarchive, which would copy each byte once more.
    bool is_plain_ = false;
    std::uint64_t given_ = 0;
};

/// The file's name without its folder and without ".gz".
std::filesystem::path content_name(const std::filesystem::path& file);
/// The extension of that in lower case, with its dot.
std::string content_extension(const std::filesystem::path& file);
std::string in_lower_case(std::string text);

}  // namespace forkpoint::formats
