#pragma once

#include <cstdint>
#include <string_view>

namespace forkpoint::detail {

/// A thread's rounding direction, and whether it flushes denormal numbers to zero.
struct FloatMode {
    static constexpr std::size_t count = 8;

    /// The calling thread's. It only reads a register.
    static FloatMode current();
    /// Such as "round to nearest, denormals kept".
    std::string_view text() const;
    bool operator==(const FloatMode&) const = default;

    std::uint8_t number = 0;
};

}  // namespace forkpoint::detail
