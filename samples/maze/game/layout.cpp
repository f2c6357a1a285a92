#include "samples/maze/game/layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <forkpoint/digest.hpp>
#include <string_view>

namespace maze {
namespace {

// '#' hedge, '.' dew, '*' moonflower, 'W' the ghosts' well, and a digit where that player starts.
constexpr std::array<std::string_view, rows> plan{
    "###########################",  //
    "#*....#..2.......3..#....*#",  //
    "#.###.#.#####.#####.#.###.#",  //
    "#...#.....#.....#.....#...#",  //
    "###.#.###.#.###.#.###.#.###",  //
    "#..6....#.........#....7..#",  //
    "#.#####.###.###.###.#####.#",  //
    "#.....#.............#.....#",  //
    "###.#.#.###.###.###.#.#.###",  //
    "   .#.....#  W  #.....#.   ",  //
    "###.#####.#.###.#.#####.###",  //
    "#..4....#.........#....5..#",  //
    "#.###.#.###.###.###.#.###.#",  //
    "#...#.#.............#.#...#",  //
    "###.#.###.###.###.###.#.###",  //
    "#.......#...#.#...#.......#",  //
    "#.#####.###.#.#.###.#####.#",  //
    "#*.......0.......1.......*#",  //
    "###########################",
};

Point place_of(char mark) {
    for (int row = 0; row < rows; ++row) {
        const std::size_t column = plan[row].find(mark);
        if (column != std::string_view::npos) return middle_of(static_cast<int>(column), row);
    }
    return {};
}

}  // namespace

Tile tile_at(int column, int row) {
    if (column < 0 || column >= columns || row < 0 || row >= rows) return Tile::hedge;
    switch (plan[row][column]) {
        case '#': return Tile::hedge;
        case '.': return Tile::dew;
        case '*': return Tile::moonflower;
        default: return Tile::path;
    }
}

Point middle_of(int column, int row) {
    return {static_cast<std::int16_t>(column * tile), static_cast<std::int16_t>(row * tile)};
}

Point start_of(forkpoint::Player player) {
    return place_of(static_cast<char>('0' + player % max_players));
}

Point well() {
    return place_of('W');
}

Dir opposite(Dir dir) {
    switch (dir) {
        case Dir::up: return Dir::down;
        case Dir::right: return Dir::left;
        case Dir::down: return Dir::up;
        case Dir::left: return Dir::right;
        default: return Dir::none;
    }
}

Point step_of(Dir dir) {
    switch (dir) {
        case Dir::up: return {0, -1};
        case Dir::right: return {1, 0};
        case Dir::down: return {0, 1};
        case Dir::left: return {-1, 0};
        default: return {};
    }
}

Point moved(Point from, Dir dir, int steps) {
    constexpr int width = columns * tile;
    const Point step = step_of(dir);
    return {static_cast<std::int16_t>((from.x + step.x * steps + width) % width),
            static_cast<std::int16_t>(from.y + step.y * steps)};
}

bool mid_tile(Point at) {
    return at.x % tile == 0 && at.y % tile == 0;
}

bool is_open(Point at, Dir dir) {
    if (at.x % tile != 0) return dir == Dir::left || dir == Dir::right;
    if (at.y % tile != 0) return dir == Dir::up || dir == Dir::down;
    const Point next = moved(at, dir, tile);
    return next != at && tile_at(next.x / tile, next.y / tile) != Tile::hedge;
}

int distance(Point a, Point b) {
    const int across = std::abs(a.x - b.x);
    return std::min(across, std::abs(columns * tile - across)) + std::abs(a.y - b.y);
}

std::string layout_digest() {
    forkpoint::Digest digest;
    for (const std::string_view row : plan) {
        for (const char mark : row) digest.add(mark);
    }
    return std::to_string(digest.value());
}

}  // namespace maze
