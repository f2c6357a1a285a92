#pragma once

// Where an encoded value ends.

#include <forkpoint/detail/schema.hpp>

namespace forkpoint::detail {

inline constexpr std::size_t count_bytes = 4;

/// The little-endian number in up to eight bytes.
inline std::uint64_t little_endian(ByteView bytes) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) value |= std::to_integer<std::uint64_t>(bytes[i]) << (8 * i);
    return value;
}

inline std::uint32_t leading_count(ByteView bytes) {
    return static_cast<std::uint32_t>(little_endian(bytes.first(count_bytes)));
}

/// Whether `bytes` are exactly one value of the schema's root type, within the limits.
Status check_extent(const Schema& schema, ByteView bytes);

/// The size of the value that `bytes` begin with. They must be part of a value that was checked.
std::size_t extent_of(const Schema& schema, TypeId type, ByteView bytes);

}  // namespace forkpoint::detail
