#pragma once

#include <forkpoint/types.hpp>

namespace forkpoint::detail {

/// XXH3-64. With seed 0, over a canonical encoding, this is the state hash.
std::uint64_t hash_bytes(ByteView bytes, std::uint64_t seed = 0);

/// hash_bytes of bytes that come in pieces.
class PieceHash {
public:
    PieceHash();
    void add(ByteView piece);
    std::uint64_t value() const;

private:
    /// XXH3's state, whose header games need not have.
    alignas(64) std::byte state_[576];
};

inline ByteView bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

inline std::string_view text_of(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace forkpoint::detail
