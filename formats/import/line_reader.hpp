#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "formats/base/error.hpp"

namespace forkpoint::formats {

/// The lines of a text file, one at a time. UTF-16 and UTF-32 become UTF-8, and other bytes stay as they are. Throws
/// Error if the file cannot be read or decoded.
class LineReader {
public:
    explicit LineReader(const std::filesystem::path& path);
    ~LineReader();

    /// Goes to the next line that is not blank. False at the end of the file.
    bool next();
    /// Without the line ending and the blanks before it. It lasts until the next line.
    std::string_view text() const { return text_; }
    /// The same from `start` on, for a format that must be Unicode. Throws Error if it is not.
    std::string_view unicode_text(std::size_t start = 0);
    /// From 1, with blank lines counted.
    std::int64_t number() const { return number_; }
    /// Whether the file ends in this line, with no line ending.
    bool is_open() const { return is_open_; }
    /// Whether it has ended so in a line of nothing but blanks.
    bool ends_in_blanks() const { return ends_in_blanks_; }
    /// The share of the file that has been read.
    double done() const;

private:
    class Characters;

    /// Reads on, and keeps what has not been handed out. False at the end of the file.
    bool fill();

    std::filesystem::path path_;
    std::unique_ptr<Characters> characters_;
    std::string buffer_;
    std::size_t next_ = 0;
    std::size_t filled_ = 0;
    char line_end_ = '\n';
    std::string_view text_;
    std::string mended_;
    std::int64_t number_ = 0;
    bool is_open_ = false;
    bool ends_in_blanks_ = false;
};

/// How much of the text is whole characters in UTF-8.
std::size_t utf8_length(std::string_view text);

/// All of a text file, with each line in its place.
std::string read_all_lines(const std::filesystem::path& path);

/// The error with its file and line in front.
Error at_line(const std::filesystem::path& file, std::int64_t line, const Error& error);

}  // namespace forkpoint::formats
