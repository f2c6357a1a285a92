#include <forkpoint/detail/hash.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace forkpoint::detail {

std::uint64_t hash_bytes(ByteView bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace forkpoint::detail
