#include "formats/base/hex_word.hpp"

#include <fmt/format.h>

namespace forkpoint::formats {

std::string hex_word(std::uint64_t value) {
    return fmt::format("{:016x}", value);
}

}  // namespace forkpoint::formats
