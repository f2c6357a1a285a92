#pragma once

#include <forkpoint/fields.hpp>

namespace samples {

struct Stick {
    std::int8_t x = 0;
    std::int8_t y = 0;
    bool operator==(const Stick&) const = default;
};
FORKPOINT_FIELDS(Stick, x, y)

/// Each player turns an eighth of a circle every 15 frames.
inline Stick scripted_stick(forkpoint::Player player, forkpoint::Frame frame) {
    constexpr std::array<Stick, 8> circle = {{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
    return circle[static_cast<std::size_t>(frame / 15 + 5 * player) % circle.size()];
}

}  // namespace samples
