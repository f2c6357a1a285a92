#pragma once

// The primitives that every codec is made of. docs/format.md specifies them.

#include <algorithm>
#include <bit>
#include <cstring>
#include <forkpoint/types.hpp>

#include "formats/base/error.hpp"

namespace forkpoint::formats::codec {

static_assert(std::endian::native == std::endian::little, "the codecs copy little-endian words as they are");

/// Frame numbers stay within plus or minus this, so that sums and differences of them cannot overflow.
inline constexpr Frame max_frame = Frame{1} << 60;
/// The nearest frame that a file can hold.
constexpr Frame nearest_frame(Frame frame) {
    return std::clamp(frame, -max_frame, max_frame);
}
/// What the entries of one schedule or records block may weigh. A weight stands for memory once decoded.
inline constexpr std::size_t max_block_weight = std::size_t{96} << 20;

[[noreturn]] inline void malformed(const char* what) {
    throw Error(Code::damaged, what);
}

inline Frame checked_frame(Frame frame) {
    if (frame < -max_frame || frame > max_frame) malformed("a frame number is out of range");
    return frame;
}

template <class T>
T load(const std::byte* at) {
    T value;
    std::memcpy(&value, at, sizeof value);
    return value;
}

template <class T>
void store(std::byte* at, T value) {
    std::memcpy(at, &value, sizeof value);
}

inline void put_number(Bytes& out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) out.push_back(static_cast<std::byte>(value | 0x80));
    out.push_back(static_cast<std::byte>(value));
}

/// A difference modulo 2^64, short when it is near zero on either side.
inline void put_difference(Bytes& out, std::uint64_t difference) {
    put_number(out, (difference << 1) ^ (0 - (difference >> 63)));
}

inline void put_raw(Bytes& out, ByteView bytes) {
    out.insert(out.end(), bytes.begin(), bytes.end());
}

inline void put_word(Bytes& out, std::uint64_t value) {
    out.resize(out.size() + sizeof value);
    store(&out[out.size() - sizeof value], value);
}

inline void put_string(Bytes& out, ByteView bytes) {
    put_number(out, bytes.size());
    put_raw(out, bytes);
}

/// Reads untrusted bytes. Whatever does not fit throws Code::damaged.
class Reader {
public:
    explicit Reader(ByteView bytes) : rest_(bytes) {}

    std::size_t remaining() const { return rest_.size(); }

    ByteView raw(std::uint64_t size) {
        if (size > rest_.size()) malformed("a block ends too early");
        const ByteView taken = rest_.first(size);
        rest_ = rest_.subspan(size);
        return taken;
    }

    std::uint64_t number() {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const auto byte = static_cast<std::uint64_t>(raw(1)[0]);
            value |= (byte & 0x7F) << shift;
            if (byte < 0x80) return value;
        }
        malformed("a number in a block is too long");
    }

    std::uint64_t number(std::uint64_t most) {
        const std::uint64_t value = number();
        if (value > most) malformed("a number in a block is out of range");
        return value;
    }

    std::uint32_t number32() { return static_cast<std::uint32_t>(number(0xFFFFFFFF)); }

    std::uint64_t difference() {
        const std::uint64_t folded = number();
        return (folded >> 1) ^ (0 - (folded & 1));
    }

    std::uint64_t word() { return load<std::uint64_t>(raw(8).data()); }
    ByteView string() { return raw(number()); }

    Bytes bytes() {
        const ByteView view = string();
        return {view.begin(), view.end()};
    }

    /// Call before making something of this weight: a few bytes can ask for any number of repeats.
    void weigh(std::size_t weight) {
        if (weight > max_block_weight - weight_) malformed("a block expands beyond the format's limit");
        weight_ += weight;
    }

private:
    ByteView rest_;
    std::size_t weight_ = 0;
};

}  // namespace forkpoint::formats::codec
