#pragma once

#include <forkpoint/types.hpp>

namespace forkpoint::formats::codec {

/// What a block holds, and how it is laid out. Numbers are never reused.
enum class Codec : std::uint8_t { heads = 1, schedule = 2, records = 3, states = 4 };
/// Added to the codec of a block of records that has only their events, and of states that has at most the first.
inline constexpr int thinned_codec = 2;

constexpr bool can_be_thinned(Codec which) {
    return which >= Codec::records;
}

/// The largest content of a block: room for two states of the largest size.
inline constexpr std::size_t max_block_bytes = std::size_t{288} << 20;

/// A block as it is stored: one or more zstd frames, and the size of their content.
struct Packed {
    std::size_t size = 0;
    Bytes data;

    /// Catches up with `content`, which has only grown since the last call. Only the new part is compressed.
    void extend(ByteView content);
};

Packed compress(ByteView content);
/// Throws Code::damaged unless the data expand to exactly the stated size, within max_block_bytes.
Bytes expand(const Packed& block);

}  // namespace forkpoint::formats::codec
