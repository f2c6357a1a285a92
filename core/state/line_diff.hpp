#pragma once

// The part of the diff that is for lines of logs. Of `sides`, those count that are such lines.

#include "core/state/diff.hpp"

namespace forkpoint::detail {

/// Adds the differences to `result`. A line that some sides lack is one, together with the lines below it.
void diff_lines(std::span<const Value> sides, const std::string& path, const DiffOptions& options, StateDiff& result);

/// As align_children.
std::vector<AlignedChild> align_blocks(std::span<const Value> sides, const std::string& path,
                                       const DiffOptions& options);

}  // namespace forkpoint::detail
