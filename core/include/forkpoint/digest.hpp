#pragma once

#include <concepts>
#include <cstdint>

namespace forkpoint {

/// 64-bit FNV-1a over integers written little-endian, for a checksum of the game's own.
class Digest {
public:
    template <std::integral T>
    constexpr Digest& add(T value) {
        for (unsigned byte = 0; byte < sizeof(T); ++byte) {
            value_ = (value_ ^ ((static_cast<std::uint64_t>(value) >> (8 * byte)) & 0xFF)) * 0x100000001b3;
        }
        return *this;
    }

    constexpr std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace forkpoint
