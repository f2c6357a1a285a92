#pragma once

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

}  // namespace forkpoint::formats
