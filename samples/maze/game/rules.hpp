#pragma once

// The tick, and what it tells the outside: events to announce and hints to draw.

#include <forkpoint/tick.hpp>

#include "samples/maze/game/world.hpp"

namespace maze {

inline constexpr int tick_rate = 60;

struct Rules {
    /// Read whole inputs instead of asking about them. The game is the same; only the rollbacks are more.
    bool raw_input = false;
    /// The planted bug: in this tick an effect takes a number from the stream that the ghosts use.
    std::optional<forkpoint::Frame> stray_draw;
};

/// Turns state N into state N+1. It may run many times for one frame, so it reads and writes nothing else.
void tick(World& world, forkpoint::Tick<Input>& t, const Rules& rules);

namespace event {
inline constexpr const char* dew = "dew";
inline constexpr const char* moonflower = "moonflower";
inline constexpr const char* caught = "caught";      ///< A ghost caught the player.
inline constexpr const char* banished = "banished";  ///< The player caught a scared ghost.
inline constexpr const char* cleared = "cleared";    ///< The player took the last treat of the round.
}  // namespace event

/// The data of every event.
struct Deed {
    forkpoint::Player player = 0;
    Point at;
    std::int32_t points = 0;
};
FORKPOINT_FIELDS(Deed, player, at, points)

enum class Mood : std::uint8_t { normal, safe, asleep, scared, recovering };

/// The hint for a "firefly" or a "ghost". Between ticks x and y are interpolated, and the enums are not.
struct Look {
    float x = 0;
    float y = 0;
    Dir heading = Dir::none;
    Mood mood = Mood::normal;
};
FORKPOINT_FIELDS(Look, x, y, heading, mood)

}  // namespace maze
