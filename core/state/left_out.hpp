#pragma once

// The members of a raw state that its layout leaves out, as a frame's unmapped bytes hold them.

#include "core/state/layout_node.hpp"

namespace forkpoint::detail {

struct ByteRun {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
};

/// The gaps between a layout's fields, ascending, but for those that alignment alone explains: they are padding.
std::vector<ByteRun> find_left_out(const LayoutNode& root);

/// Unmapped bytes: a mark, the runs, and what `raw` holds in each. Empty if there is no run.
void pack_left_out(std::span<const ByteRun> runs, ByteView raw, Bytes& packed);

struct LeftOut {
    std::vector<ByteRun> runs;
    /// The bytes of the runs, one after another.
    ByteView content;
};

/// Absent for unmapped bytes that do not say where they lay, as those of the first release do not.
std::optional<LeftOut> unpack_left_out(ByteView packed);

}  // namespace forkpoint::detail
