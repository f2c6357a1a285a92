#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace forkpoint {

/// Frame N is the world before tick N. Frame 0 is the start.
using Frame = std::int64_t;

/// A player's number. Numbers need not be consecutive.
using Player = std::uint32_t;

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

/// The library's version, as "major.minor.patch".
std::string_view version();

/// The name of one value of an integer.
struct Enumerator {
    std::string name;
    /// The integer's bits, with its sign extended.
    std::int64_t value = 0;
};

}  // namespace forkpoint
