#include <algorithm>

#include "samples/kites/game.hpp"

namespace kites {
namespace {

using forkpoint::Fixed;

/// Two parabolas, which stay within 0.06 of the sine.
Fixed sine(Fixed angle) {
    constexpr std::int32_t half_turn = Fixed::ratio(355, 113).raw();
    const std::int32_t turned = (angle.raw() % (2 * half_turn) + 2 * half_turn) % (2 * half_turn);
    const Fixed share = Fixed::ratio(turned % half_turn, half_turn);
    const Fixed arch = Fixed::from_int(4) * share * (Fixed::from_int(1) - share);
    return turned < half_turn ? arch : -arch;
}

}  // namespace

void fly(FixedKite& kite, const Rules& rules, samples::Stick stick, forkpoint::Frame frame) {
    constexpr Fixed largest_bonus = Fixed::from_int(1'000'000);
    const Fixed pull = Fixed::ratio(stick.y, 8);
    kite.climb = rules.drag ? kite.climb * Fixed::ratio(97, 100) + pull : pull;
    kite.height += kite.climb;
    if (rules.wind) kite.sway = sine(Fixed::ratio(static_cast<std::int32_t>(frame), 7) + kite.height);
    if (rules.bonus) {
        if (frame % 8 == 0) kite.bonus = std::min(kite.bonus + kite.bonus + Fixed::from_int(1), largest_bonus);
        kite.score = kite.bonus.to_int();
    }
}

}  // namespace kites
