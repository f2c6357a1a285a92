#pragma once

#include <cstdint>
#include <string>

namespace forkpoint::formats {

/// Sixteen hex digits, as hashes and checksums are shown.
std::string hex_word(std::uint64_t value);

}  // namespace forkpoint::formats
