#pragma once

// Paths as one text, the way recordings hold them: "a, b.c, ...".

#include <forkpoint/field_diff.hpp>
#include <span>

namespace forkpoint::detail {

/// How many paths name a write between ticks.
inline constexpr std::size_t most_written_paths = 8;

/// Ends with "..." if there are more than `most`.
std::string join_paths(std::span<const std::string> paths, std::size_t most);
/// The reverse. It takes any text.
std::vector<std::string> split_paths(std::string_view text, std::size_t most);

/// The first few of the fields.
std::string list_paths(const std::vector<FieldDiff>& fields);

}  // namespace forkpoint::detail
