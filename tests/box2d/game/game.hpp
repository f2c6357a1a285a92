#pragma once

// Two players push stacks of crates about, on Box2D. CRATES_FIX is 0 for the bug, 1 for half a fix and 2 for the
// whole one.

#include <box2d/box2d.h>

#include <forkpoint/session.hpp>

#include "samples/common/stick.hpp"

namespace crates {

inline constexpr std::uint32_t player_count = 2;

/// The first bodies are the players, and the rest are crates.
struct Body {
    std::uint32_t id = 0;
    float x = 0;
    float y = 0;
    float angle = 0;
    float vx = 0;
    float vy = 0;
    float spin = 0;
};
FORKPOINT_FIELDS(Body, id, x, y, angle, vx, vy, spin)

#if CRATES_FIX == 2
/// The true fix. The tick builds Box2D's world anew, so what that world used to remember is now in the state.
struct World {
    /// For how many ticks no crate has moved.
    std::uint32_t ticks_at_rest = 0;
    std::vector<Body> bodies;
};
FORKPOINT_FIELDS(World, ticks_at_rest, bodies)
#else
struct World {
    std::vector<Body> bodies;
    /// The bug: it also keeps contacts, their impulses and sleep timers from tick to tick, and no load rewinds those.
    std::unique_ptr<b2World> physics;
};
FORKPOINT_FIELDS(World, bodies, skip(physics))
#endif

/// A player at each end of the room, and stacks in between.
World make_world(std::uint32_t stacks);

void tick(World& world, forkpoint::Tick<samples::Stick>& t);

}  // namespace crates
