#pragma once

#include <filesystem>
#include <fstream>

#include "formats/error.hpp"

namespace forkpoint::formats::jsonl {

/// The lines of a file that are not blank, one at a time. Throws Error if the file cannot be read.
class LineReader {
public:
    explicit LineReader(const std::filesystem::path& path);

    /// False at the end of the file.
    bool next();
    /// Without the line ending or a byte-order mark.
    const std::string& text() const { return text_; }
    /// From 1, with blank lines counted.
    std::int64_t number() const { return number_; }
    /// The share of the file that has been read.
    double done() const { return static_cast<double>(position_) / static_cast<double>(size_ + 1); }

private:
    std::filesystem::path path_;
    std::ifstream in_;
    std::string text_;
    std::int64_t number_ = 0;
    std::uintmax_t position_ = 0;
    std::uintmax_t size_ = 0;
};

/// The error with its file and line in front.
Error at_line(const std::filesystem::path& file, std::int64_t line, const Error& error);

}  // namespace forkpoint::formats::jsonl
