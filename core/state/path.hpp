#pragma once

// The steps of a path: `hp`, `["odd name"]`, `[3]`, `[id=17]` and, for the second element with that id, `[id=17#2]`.

#include "core/state/children.hpp"

namespace forkpoint::detail {

std::string member_label(const Child& member);
/// `occurrence` counts the earlier lines of a log with that name, as in `hp#2` and `["odd name"#2]`.
std::string name_label(std::string_view name, std::size_t occurrence = 0);
std::string index_label(std::size_t index);
/// `occurrence` counts the earlier elements with the same key.
std::string key_label(std::string_view key, const Value& value, std::size_t occurrence);

/// Extends the path of a container to that of its child.
void append_label(std::string& path, std::string_view label, Shape container);

/// The paths of the containers that hold a field, from the outermost on, without the root.
std::vector<std::string_view> paths_above(std::string_view path);

/// The path itself; for the root, its name.
inline std::string_view shown_path(std::string_view path) {
    return path.empty() ? root_name : path;
}

/// Whether a pattern matches this very path.
bool matches_exactly(std::span<const std::string> patterns, std::string_view path);

}  // namespace forkpoint::detail
