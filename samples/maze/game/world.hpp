#pragma once

// Everything that a tick reads and writes. Fireflies gather dew in a hedge maze, and ghosts hunt them.

#include <forkpoint/fields.hpp>
#include <vector>

#include "samples/maze/game/layout.hpp"

namespace maze {

FORKPOINT_FIELDS(Point, x, y)

/// What a player holds in one frame.
struct Input {
    Dir stick = Dir::none;
};
FORKPOINT_FIELDS(Input, stick)

/// A player's piece.
struct Firefly {
    forkpoint::Player id = 0;
    Point at;
    Dir heading = Dir::none;
    std::uint16_t safe = 0;  ///< Frames until a ghost can catch it.
    std::uint32_t score = 0;
};
FORKPOINT_FIELDS(Firefly, id, at, heading, safe, score)

struct Ghost {
    std::uint8_t id = 0;
    Point at;
    Dir heading = Dir::none;
    std::uint16_t asleep = 0;  ///< Frames until it leaves the well.
    std::uint16_t scared = 0;  ///< Frames for which it is the prey.
};
FORKPOINT_FIELDS(Ghost, id, at, heading, asleep, scared)

/// A drop of dew or a moonflower, not yet taken.
struct Treat {
    std::uint16_t id = 0;
    Point at;
    bool moonflower = false;
};
FORKPOINT_FIELDS(Treat, id, at, moonflower)

/// Each element has an `id`, so a diff says `treats[id=212]` is missing, and not that all after it have changed.
struct World {
    std::uint32_t round = 0;
    std::vector<Firefly> fireflies;
    std::vector<Ghost> ghosts;
    std::vector<Treat> treats;
};
FORKPOINT_FIELDS(World, round, fireflies, ghosts, treats)

/// Null if that player is not in the game.
inline const Firefly* firefly_of(const World& world, forkpoint::Player player) {
    for (const Firefly& firefly : world.fireflies) {
        if (firefly.id == player) return &firefly;
    }
    return nullptr;
}

}  // namespace maze
