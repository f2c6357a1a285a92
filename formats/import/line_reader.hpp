#pragma once

#include <filesystem>
#include <memory>

#include "formats/base/error.hpp"

namespace forkpoint::formats {

/// The lines of a text file in UTF-8, one at a time. Throws Error if the file cannot be read or decoded.
class LineReader {
public:
    explicit LineReader(const std::filesystem::path& path);
    ~LineReader();

    /// Goes to the next line that is not blank. False at the end of the file.
    bool next();
    /// Without the line ending.
    const std::string& text() const { return text_; }
    /// From 1, with blank lines counted.
    std::int64_t number() const { return number_; }
    /// The share of the file that has been read.
    double done() const;

private:
    class Characters;

    std::filesystem::path path_;
    std::unique_ptr<Characters> characters_;
    std::string text_;
    std::int64_t number_ = 0;
};

/// All of a text file, with each line in its place.
std::string read_all_lines(const std::filesystem::path& path);

/// The error with its file and line in front.
Error at_line(const std::filesystem::path& file, std::int64_t line, const Error& error);

}  // namespace forkpoint::formats
