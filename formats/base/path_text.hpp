#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

namespace forkpoint::formats {

/// A path as UTF-8, which messages, SQLite and JSON all want.
std::string path_text(const std::filesystem::path& path);
/// The only way from text to a path: on Windows, a path's own constructor takes another encoding. There, what is not
/// UTF-8 becomes U+FFFD.
std::filesystem::path path_from_text(std::string_view utf8);

/// With slashes on every system, for a name that is shown or stored and not opened.
inline std::string generic_text(const std::filesystem::path& path) {
    std::string text = path_text(path);
    std::ranges::replace(text, static_cast<char>(std::filesystem::path::preferred_separator), '/');
    return text;
}

/// Whether the path is `folder` or goes on from it, as they are written.
inline bool lies_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
    const auto rest = std::mismatch(path.begin(), path.end(), folder.begin(), folder.end()).second;
    return rest == folder.end() || rest->empty();
}

}  // namespace forkpoint::formats
