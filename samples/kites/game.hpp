#pragma once

// Two players fly kites. In floats, each of the game's rules desyncs some pair of platforms. In fixed point none does.

#include <forkpoint/fixed.hpp>
#include <forkpoint/session.hpp>

#include "samples/common/stick.hpp"

namespace kites {

template <class Number>
struct Kite {
    Number height{};
    Number climb{};
    Number sway{};
    /// It grows for as long as the kite stays up.
    Number bonus{};
    std::int32_t score = 0;
};
using FloatKite = Kite<double>;
using FixedKite = Kite<forkpoint::Fixed>;
FORKPOINT_FIELDS(FloatKite, height, climb, sway, bonus, score)
FORKPOINT_FIELDS(FixedKite, height, climb, sway, bonus, score)

template <class Number>
struct World {
    std::array<Kite<Number>, 2> kites;
};
using FloatWorld = World<double>;
using FixedWorld = World<forkpoint::Fixed>;
FORKPOINT_FIELDS(FloatWorld, kites)
FORKPOINT_FIELDS(FixedWorld, kites)

/// Which rules the match is played with.
struct Rules {
    bool wind = false;
    bool drag = false;
    bool bonus = false;
    /// An ordinary rollback bug, which owes nothing to the platform.
    bool streak = false;
};

void fly(FloatKite& kite, const Rules& rules, samples::Stick stick, forkpoint::Frame frame);
void fly(FixedKite& kite, const Rules& rules, samples::Stick stick, forkpoint::Frame frame);

}  // namespace kites
