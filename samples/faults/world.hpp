#pragma once

// A small arena: pawns run, dash, shoot and collect coins, among drones, a magnet, a storm and a furnace.

#include <forkpoint/fields.hpp>
#include <forkpoint/xorshift.hpp>

namespace faults {

inline constexpr std::uint8_t dash_button = 1;
inline constexpr std::uint8_t shield_button = 2;
inline constexpr std::uint8_t fire_button = 4;

struct Input {
    std::int8_t x = 0;
    std::int8_t y = 0;
    std::uint8_t buttons = 0;
};
FORKPOINT_FIELDS(Input, x, y, buttons)

struct Point {
    std::int32_t x = 0;
    std::int32_t y = 0;
};
FORKPOINT_FIELDS(Point, x, y)

struct Pawn {
    std::uint32_t id = 0;
    Point at;
    std::int32_t hp = 100;
    std::int32_t score = 0;
    bool shielded = false;
    bool dash_used = false;
};
FORKPOINT_FIELDS(Pawn, id, at, hp, score, shielded, dash_used)

struct Coin {
    std::uint32_t id = 0;
    Point at;
    std::int32_t spin = 0;
};
FORKPOINT_FIELDS(Coin, id, at, spin)

struct Shot {
    std::uint32_t id = 0;
    std::uint32_t owner = 0;
    Point at;
    std::int32_t life = 12;
};
FORKPOINT_FIELDS(Shot, id, owner, at, life)

struct Drone {
    std::uint32_t id = 0;
    Point at;
};
FORKPOINT_FIELDS(Drone, id, at)

struct Magnet {
    Point aim;
    /// A cache. It follows from the coins, so it is rewound with them but not sent to a peer that joins.
    std::optional<Point> nearest_coin;
};
FORKPOINT_FIELDS(Magnet, aim, local(nearest_coin))

struct World {
    forkpoint::Frame frame = 0;
    std::vector<Pawn> pawns;
    std::vector<Coin> coins;
    std::vector<Shot> shots;
    std::vector<Drone> drones;
    Magnet magnet;
    std::int32_t storm_cooldown_ms = 1000;
    float heat = 20;
    std::uint32_t next_id = 1;
    forkpoint::XorShift rng;
};
FORKPOINT_FIELDS(World, frame, pawns, coins, shots, drones, magnet, storm_cooldown_ms, heat, next_id, rng)

}  // namespace faults
