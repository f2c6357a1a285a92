#pragma once

// Two players chase a coin around a small field. The rules are those of the rollback tutorial of plaza, a Rust
// netcode library, whose published checksums and rollback counts the tests hold us to.

#include <forkpoint/fixed.hpp>

#include "samples/common/duel.hpp"

namespace coin_chase {

using samples::Stick;

struct World {
    std::array<forkpoint::Point, 2> players;
    forkpoint::Point coin;
    std::array<std::uint32_t, 2> scores{};
    forkpoint::XorShift rng;
};
FORKPOINT_FIELDS(World, players, coin, scores, rng)

struct Rules {
    std::uint64_t seed = 0x5EED;
    /// The bug: in this tick, a sparkle on player 1's screen draws from the world's generator.
    std::optional<forkpoint::Frame> stray_draw;

    forkpoint::Setup setup() const;
    static Rules from(const forkpoint::Setup& setup);
};

World new_world(std::uint64_t seed);
void simulate(World& world, const std::array<Stick, 2>& sticks);
/// What the peer in this seat adds to a tick. It should leave the world alone, and does not.
void add_effects(World& world, const Rules& rules, forkpoint::Player seat, forkpoint::Frame tick);
/// The game's own checksum. Like many a real one it leaves the generator out, so it notices late.
std::uint64_t checksum(const World& world);

/// One peer: the world and the session that runs it.
struct Peer {
    Peer(const Rules& rules, forkpoint::Player seat);

    World world;
    forkpoint::Session<World, Stick> session;
};

}  // namespace coin_chase
