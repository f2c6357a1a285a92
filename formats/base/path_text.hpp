#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

namespace forkpoint::formats {

/// A path as UTF-8, which messages, SQLite and JSON all want.
inline std::string path_text(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

inline std::filesystem::path path_from_text(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

/// Whether the path is `folder` or goes on from it, as they are written.
inline bool lies_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
    const auto rest = std::mismatch(path.begin(), path.end(), folder.begin(), folder.end()).second;
    return rest == folder.end() || rest->empty();
}

}  // namespace forkpoint::formats
