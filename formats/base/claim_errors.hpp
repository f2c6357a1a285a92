#pragma once

// Why a file cannot be claimed, in the same words on every system. A `cause` is the system's own error number.

#include <fmt/format.h>

#include "formats/base/error.hpp"
#include "formats/base/path_text.hpp"
#include "formats/base/system_cause.hpp"

namespace forkpoint::formats {

inline Error cannot_write(const std::filesystem::path& path, int cause) {
    if (std::error_code(cause, std::system_category()) == std::errc::file_exists) {
        return {Code::already_exists, path_text(path) + ": the file exists; choose another name, or remove it"};
    }
    return {Code::io, fmt::format("{}: cannot write the file: {}", path_text(path), system_cause(cause))};
}

inline Error cannot_replace(const std::filesystem::path& path, int cause) {
    return {Code::io, fmt::format("{}: cannot replace the file: {}", path_text(path), system_cause(cause))};
}

inline Error still_written(const std::filesystem::path& path) {
    return {Code::already_exists, path_text(path) + ": a running game is recording into it; choose another name"};
}

inline void require_file_name(const std::filesystem::path& path) {
    if (path.empty()) throw Error(Code::invalid_argument, "the recording needs a file name");
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored)) {
        throw Error(Code::invalid_argument, path_text(path) + ": this is not an ordinary file; choose another name");
    }
}

}  // namespace forkpoint::formats
