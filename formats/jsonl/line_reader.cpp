#include "formats/jsonl/line_reader.hpp"

#include <fmt/format.h>

#include "formats/path_text.hpp"

namespace forkpoint::formats::jsonl {
namespace {

Error unreadable(const std::filesystem::path& path) {
    return {Code::io,
            fmt::format("{}: cannot read the file: {}", path_text(path), std::generic_category().message(errno))};
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& path) : path_(path), in_(path, std::ios::binary) {
    if (!in_) throw unreadable(path);
    std::error_code ignored;
    size_ = std::filesystem::file_size(path, ignored);
}

bool LineReader::next() {
    while (std::getline(in_, text_)) {
        position_ += text_.size() + 1;
        ++number_;
        if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
        // After a power cut, a file system fills what it had not yet written with zeros.
        if (in_.eof()) text_.erase(text_.find_last_not_of('\0') + 1);
        text_.erase(text_.find_last_not_of(" \t\r") + 1);
        if (!text_.empty()) return true;
    }
    if (in_.bad()) throw unreadable(path_);
    return false;
}

Error at_line(const std::filesystem::path& file, std::int64_t line, const Error& error) {
    return {error.code(), fmt::format("{}, line {}: {}", path_text(file), line, error.what())};
}

}  // namespace forkpoint::formats::jsonl
