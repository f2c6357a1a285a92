#include "core/net/wire/siphash.hpp"

#include <bit>

#include "core/state/extent.hpp"

namespace forkpoint::net {

std::uint64_t siphash(const SipKey& key, ByteView message) {
    std::array<std::uint64_t, 4> v{key[0] ^ 0x736f6d6570736575, key[1] ^ 0x646f72616e646f6d,
                                   key[0] ^ 0x6c7967656e657261, key[1] ^ 0x7465646279746573};
    // A round is two of these halves, each of which leaves v[0] and v[2] exchanged for the other.
    const auto half_round = [&v](int turn_1, int turn_3) {
        v = {v[2] + v[3], std::rotl(v[1], turn_1) ^ (v[0] + v[1]), std::rotl(v[0] + v[1], 32),
             std::rotl(v[3], turn_3) ^ (v[2] + v[3])};
    };
    const auto rounds = [&](int count) {
        for (; count > 0; --count) {
            half_round(13, 16);
            half_round(17, 21);
        }
    };
    const auto absorb = [&](std::uint64_t word) {
        v[3] ^= word;
        rounds(2);
        v[0] ^= word;
    };

    const std::uint64_t length = message.size();
    for (; message.size() >= 8; message = message.subspan(8)) absorb(detail::little_endian(message.first(8)));
    absorb(detail::little_endian(message) | length << 56);
    v[2] ^= 0xff;
    rounds(4);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

}  // namespace forkpoint::net
