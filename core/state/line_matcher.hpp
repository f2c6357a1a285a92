#pragma once

// Which lines of two logs belong together: equal ones, and those that say the same thing with other values.

#include <string_view>

#include "core/state/rows.hpp"

namespace forkpoint::detail {

struct OutlineLine {
    /// With its indentation.
    std::string_view text;
    /// The hash of the text.
    std::uint64_t token = 0;
    /// Positions among the lines: of its heading or Rows::none, and of the first line after its block.
    std::uint32_t parent = Rows::none;
    std::uint32_t end = 0;
    /// As in Blocks.
    std::uint32_t occurrence = 0;
    bool is_literal = false;
};
using OutlineLines = std::vector<OutlineLine>;

/// A row for each line and its partners, in the order of the lines.
Rows match_lines(std::span<const OutlineLines> sides);

}  // namespace forkpoint::detail
