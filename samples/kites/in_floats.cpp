#include <cmath>

#include "samples/kites/game.hpp"

namespace kites {

void fly(FloatKite& kite, const Rules& rules, samples::Stick stick, forkpoint::Frame frame) {
    const double pull = stick.y / 8.0;
    if (rules.drag) {
        kite.climb = kite.climb * 0.97 + pull;  // ARM rounds this once, and x86 twice.
    } else {
        kite.climb = pull;
    }
    kite.height += kite.climb;
    if (rules.wind) {
        const double gust = static_cast<double>(frame) / 7 + kite.height;
        kite.sway = std::sin(gust);  // Each C library has a last bit of its own.
    }
    if (rules.bonus) {
        if (frame % 8 == 0) kite.bonus += kite.bonus + 1;
        kite.score = static_cast<std::int32_t>(kite.bonus);  // Beyond the range, x86 gives the least and ARM the most.
    }
}

}  // namespace kites
