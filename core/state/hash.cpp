#include <forkpoint/detail/hash.hpp>
#include <new>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace forkpoint::detail {

std::uint64_t hash_bytes(ByteView bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

PieceHash::PieceHash() {
    static_assert(sizeof(XXH3_state_t) <= sizeof state_ && alignof(XXH3_state_t) <= alignof(PieceHash));
    XXH3_64bits_reset(new (state_) XXH3_state_t{});
}

void PieceHash::add(ByteView piece) {
    XXH3_64bits_update(std::launder(reinterpret_cast<XXH3_state_t*>(state_)), piece.data(), piece.size());
}

std::uint64_t PieceHash::value() const {
    return XXH3_64bits_digest(std::launder(reinterpret_cast<const XXH3_state_t*>(state_)));
}

}  // namespace forkpoint::detail
