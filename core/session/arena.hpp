#pragma once

#include <forkpoint/detail/pass_log.hpp>

namespace forkpoint::detail {

inline Slice append_to(Bytes& arena, ByteView bytes) {
    const Slice slice{static_cast<std::uint32_t>(arena.size()), static_cast<std::uint32_t>(bytes.size())};
    arena.insert(arena.end(), bytes.begin(), bytes.end());
    return slice;
}

}  // namespace forkpoint::detail
