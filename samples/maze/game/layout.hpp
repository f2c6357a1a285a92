#pragma once

// The maze itself. It never changes, so it is content and no part of the state.

#include <array>
#include <cstdint>
#include <forkpoint/types.hpp>
#include <string>

namespace maze {

inline constexpr int columns = 27;
inline constexpr int rows = 19;
/// Positions count steps. A player takes one step a frame, and so crosses a tile in 8 frames.
inline constexpr int tile = 8;
/// There is a starting place and a colour for this many.
inline constexpr int max_players = 8;

enum class Dir : std::uint8_t { none, up, right, down, left };
inline constexpr std::array<Dir, 4> directions{Dir::up, Dir::right, Dir::down, Dir::left};

/// In steps. The middle of column c and row r is (c * tile, r * tile).
struct Point {
    std::int16_t x = 0;
    std::int16_t y = 0;
    bool operator==(const Point&) const = default;
};

enum class Tile : std::uint8_t { hedge, path, dew, moonflower };

/// Everything outside the maze is hedge.
Tile tile_at(int column, int row);
Point middle_of(int column, int row);
Point start_of(forkpoint::Player player);
/// Where the ghosts come from.
Point well();

Dir opposite(Dir dir);
/// One step that way, as an offset.
Point step_of(Dir dir);
/// `steps` further on. Whoever walks out of one side of the maze comes in at the other.
Point moved(Point from, Dir dir, int steps = 1);
bool mid_tile(Point at);
/// Whether a step that way is possible. Between two tiles, it is only along the path.
bool is_open(Point at, Dir dir);
/// The steps between two places, if there were no hedges.
int distance(Point a, Point b);

/// Peers whose mazes differ must not play together.
std::string layout_digest();

}  // namespace maze
