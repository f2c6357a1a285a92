#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

namespace forkpoint::formats {

inline constexpr std::string_view sqlite_magic = "SQLite format";

/// Up to so many, by which a file's kind is told. Absent if it cannot be opened.
inline std::optional<std::string> first_bytes(const std::filesystem::path& file, std::size_t count) {
    std::ifstream in(file, std::ios::binary);
    if (!in) return {};
    std::string start(count, '\0');
    start.resize(static_cast<std::size_t>(in.read(start.data(), std::ssize(start)).gcount()));
    return start;
}

}  // namespace forkpoint::formats
