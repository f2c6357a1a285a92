#include "samples/maze/game/bot.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace maze {
namespace {

struct Junction {
    Point at;
    int frames_away = 0;
};

/// The next place where the firefly can turn, or has to.
Junction next_junction(const Firefly& firefly) {
    const auto can_turn = [&](Point at) {
        return std::ranges::any_of(directions, [&](Dir dir) {
            return dir != firefly.heading && dir != opposite(firefly.heading) && is_open(at, dir);
        });
    };
    Junction next{firefly.at};
    for (; is_open(next.at, firefly.heading) && !can_turn(next.at); ++next.frames_away) {
        next.at = moved(next.at, firefly.heading);
    }
    return next;
}

/// The tiles to walk to the nearest treat, for one who leaves `junction` that way and does not come back through it.
int tiles_to_treat(const World& world, Point junction, Dir way) {
    const auto index = [](Point at) {
        return static_cast<unsigned>(at.y / tile * columns + at.x / tile) % (columns * rows);
    };
    std::array<bool, std::size_t{columns} * rows> has_treat{};
    std::array<bool, std::size_t{columns} * rows> seen{};
    for (const Treat& treat : world.treats) has_treat[index(treat.at)] = true;
    seen[index(junction)] = true;

    std::vector<std::pair<Point, int>> queue{{moved(junction, way, tile), 1}};
    for (std::size_t i = 0; i < queue.size(); ++i) {
        const auto [at, tiles] = queue[i];
        if (has_treat[index(at)]) return tiles;
        if (std::exchange(seen[index(at)], true)) continue;
        for (const Dir dir : directions) {
            if (is_open(at, dir)) queue.emplace_back(moved(at, dir, tile), tiles + 1);
        }
    }
    return columns * rows;
}

/// In tiles of detour that it is worth. Negative where there is a scared ghost to catch.
int danger_at(const World& world, Point at) {
    int danger = 0;
    for (const Ghost& ghost : world.ghosts) {
        const int nearness = std::max(0, 5 * tile - distance(at, ghost.at));
        if (ghost.asleep == 0) danger += ghost.scared > 60 ? -nearness : 2 * nearness;
    }
    return danger;
}

}  // namespace

// Neighbouring seeds would start XorShift on nearly the same numbers, or on the very same.
Bot::Bot(BotKind kind, std::uint64_t seed) : kind_(kind), random_(forkpoint::hash(seed)) {}

Input Bot::play(const World& world, forkpoint::Player player) {
    if (kind_ == BotKind::random) {
        press_at_random();
    } else if (const Firefly* firefly = firefly_of(world, player)) {
        press_early(world, *firefly);
    }
    return held_;
}

void Bot::press_early(const World& world, const Firefly& firefly) {
    const Junction next = next_junction(firefly);
    if (next.at != junction_) {
        junction_ = next.at;
        pressed_ = false;
        lead_ = 3 + static_cast<int>(random_.below(13));
    }
    const bool stuck = next.frames_away == 0 && !is_open(next.at, held_.stick);
    if ((pressed_ && !stuck) || next.frames_away > lead_) return;

    pressed_ = true;
    int lowest = std::numeric_limits<int>::max();
    for (const Dir dir : directions) {
        if (dir == opposite(firefly.heading) || !is_open(next.at, dir)) continue;
        const int cost = tiles_to_treat(world, next.at, dir) + danger_at(world, moved(next.at, dir, 2 * tile)) +
                         static_cast<int>(random_.below(2));
        if (cost < lowest) {
            lowest = cost;
            held_.stick = dir;
        }
    }
}

void Bot::press_at_random() {
    if (--frames_to_hold_ > 0) return;
    held_.stick = directions[random_.below(directions.size())];
    frames_to_hold_ = 8 + static_cast<int>(random_.below(25));
}

}  // namespace maze
