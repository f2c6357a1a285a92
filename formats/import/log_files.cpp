#include "formats/import/log_files.hpp"

#include <algorithm>
#include <charconv>

namespace forkpoint::formats {

std::optional<FrameNumber> FrameNumber::read(std::string_view text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    FrameNumber number{.is_hex = text.starts_with("0x") || text.starts_with("0X")};
    if (number.is_hex) text.remove_prefix(2);
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number.digits, 16);
    if (error != std::errc() || end != text.data() + text.size() || number.digits >> 60 != 0) return {};
    number.is_hex = number.is_hex || std::ranges::any_of(text, [](char c) { return c > '9'; });
    return number;
}

Frame FrameNumber::value(bool as_hex) const {
    if (as_hex) return static_cast<Frame>(digits);
    Frame value = 0;
    Frame weight = 1;
    for (std::uint64_t rest = digits; rest != 0; rest >>= 4, weight *= 10)
        value += weight * static_cast<Frame>(rest & 15);
    return value;
}

}  // namespace forkpoint::formats
