#pragma once

// The benchmark's workload: a large state, as in a strategy game, of which a little changes in every tick.

#include "samples/common/duel.hpp"

namespace swarm {

using samples::Stick;

struct Unit {
    std::uint32_t id = 0;
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t vx = 0;
    std::int32_t vy = 0;
    std::int32_t hp = 0;
    std::uint32_t target = 0;
    std::int32_t cooldown = 0;
};
FORKPOINT_FIELDS(Unit, id, x, y, vx, vy, hp, target, cooldown)

struct Cursor {
    std::int32_t x = 0;
    std::int32_t y = 0;
};
FORKPOINT_FIELDS(Cursor, x, y)

struct World {
    std::vector<Unit> units;
    forkpoint::XorShift rng{0x5EED};
    std::uint32_t next_id = 0;
    std::array<Cursor, 2> cursors;
};
FORKPOINT_FIELDS(World, units, rng, next_id, cursors)

struct Rules {
    /// 128 MB of state.
    static constexpr std::uint64_t max_units = 4'000'000;

    std::uint64_t units = 2000;
    /// The bug: in this tick, player 1's peer takes an extra draw.
    std::optional<forkpoint::Frame> stray_draw;

    forkpoint::Setup setup() const;
    static Rules from(const forkpoint::Setup& setup);
};

/// Throws unless there are from 1 to Rules::max_units.
World new_world(std::uint64_t units);
void simulate(World& world, forkpoint::Frame tick, const std::array<Stick, 2>& sticks);
/// Of all units' fields, in order.
std::uint64_t digest(const World& world);

struct Peer {
    Peer(const Rules& rules, forkpoint::Player seat);

    World world;
    forkpoint::Session<World, Stick> session;
};

}  // namespace swarm
