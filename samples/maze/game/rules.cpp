#include "samples/maze/game/rules.hpp"

#include <algorithm>
#include <limits>

namespace maze {
namespace {

using Tick = forkpoint::Tick<Input>;

constexpr int ghost_count = 4;
constexpr int reach = 5;  // Steps between a ghost and a firefly that touch.

// In frames.
constexpr std::uint16_t safe_time = 180;
constexpr std::uint16_t dazed_time = 45;  // The first part of the safe time, spent sitting still.
constexpr std::uint16_t scared_time = 360;
constexpr std::uint16_t recovery_time = 90;  // The last part of the scared time.
constexpr std::uint16_t nap_time = 90;

void count_down(std::uint16_t& frames) {
    if (frames > 0) --frames;
}

/// Changes a score, and lets the outside know. An event is heard once, however often its tick runs.
void award(Firefly& firefly, Tick& t, const char* type, int points, Tick::Where where = Tick::Where::current()) {
    firefly.score = static_cast<std::uint32_t>(std::max<std::int64_t>(0, std::int64_t{firefly.score} + points));
    t.emit(type, Deed{firefly.id, firefly.at, points}, where);
}

/// Leaves both ends of this tick's step as hints. The start is worked out from the end, so that a walk through the
/// tunnel is not drawn as a dash across the maze.
void leave_trail(Tick& t, const forkpoint::Entity& who, Point at, Dir heading, bool stepped, Mood mood) {
    const Point step = step_of(stepped ? heading : Dir::none);
    t.hints().trail(who, Look{static_cast<float>(at.x - step.x), static_cast<float>(at.y - step.y), heading, mood},
                    t.time());
    t.hints().trail(who, Look{static_cast<float>(at.x), static_cast<float>(at.y), heading, mood}, t.end_time());
}

// Players

void seat_players(World& world, Tick& t) {
    for (const forkpoint::Player player : t.left()) {
        std::erase_if(world.fireflies, [&](const Firefly& firefly) { return firefly.id == player; });
    }
    for (const forkpoint::Player player : t.joined()) {
        world.fireflies.push_back({.id = player, .at = start_of(player), .safe = safe_time});
    }
}

/// Asks only what could change the outcome: nothing about the way ahead, or about a way that a hedge blocks. So when
/// a remote player presses a turn on the way to a junction, our wrong guess changes no answer and costs no rollback.
void steer_by_queries(Firefly& firefly, Tick& t) {
    for (const Dir dir : directions) {
        if (dir == firefly.heading || !is_open(firefly.at, dir)) continue;
        const auto holds = [](const Input& input, Dir way) { return input.stick == way; };
        if (t.query(firefly.id, holds, dir)) {
            firefly.heading = dir;
            return;
        }
    }
}

/// The same rule as most games would write it. Every wrong guess is a rollback.
void steer_by_raw_input(Firefly& firefly, Tick& t) {
    const Dir stick = t.input(firefly.id).stick;
    if (is_open(firefly.at, stick)) firefly.heading = stick;
}

void fly(Firefly& firefly, Tick& t, const Rules& rules) {
    count_down(firefly.safe);
    if (firefly.safe <= safe_time - dazed_time) {
        rules.raw_input ? steer_by_raw_input(firefly, t) : steer_by_queries(firefly, t);
    }
    const bool steps = is_open(firefly.at, firefly.heading);
    if (steps) firefly.at = moved(firefly.at, firefly.heading);
    leave_trail(t, {"firefly", firefly.id}, firefly.at, firefly.heading, steps,
                firefly.safe > 0 ? Mood::safe : Mood::normal);
}

void gather(World& world, Firefly& firefly, Tick& t) {
    const auto treat = std::ranges::find(world.treats, firefly.at, &Treat::at);
    if (treat == world.treats.end()) return;
    if (treat->moonflower) {
        award(firefly, t, event::moonflower, 50);
        for (Ghost& ghost : world.ghosts) ghost.scared = scared_time;
    } else {
        award(firefly, t, event::dew, 10);
    }
    world.treats.erase(treat);
    if (world.treats.empty()) award(firefly, t, event::cleared, 250);
}

// Ghosts

int distance_to_prey(const World& world, Point from) {
    int nearest = std::numeric_limits<int>::max();
    for (const Firefly& firefly : world.fireflies) {
        if (firefly.safe == 0) nearest = std::min(nearest, distance(from, firefly.at));
    }
    return nearest;
}

/// A ghost never turns back. At a fork it hunts or wanders: the first ghost mostly hunts, and the last mostly wanders.
Dir choose_way(const World& world, const Ghost& ghost, Tick& t) {
    std::array<Dir, directions.size()> ways{};
    std::size_t count = 0;
    for (const Dir dir : directions) {
        if (dir != opposite(ghost.heading) && is_open(ghost.at, dir)) ways[count++] = dir;
    }
    if (count <= 1) return ways[0];

    const bool wanders = ghost.scared > 0 || t.random().below(ghost_count + 2) <= ghost.id;
    if (wanders) return ways[t.random().below(count)];
    return std::ranges::min(std::span(ways).first(count), {},
                            [&](Dir dir) { return distance_to_prey(world, moved(ghost.at, dir, tile)); });
}

Mood mood_of(const Ghost& ghost) {
    if (ghost.asleep > 0) return Mood::asleep;
    if (ghost.scared > recovery_time) return Mood::scared;
    return ghost.scared > 0 ? Mood::recovering : Mood::normal;
}

void haunt(const World& world, Ghost& ghost, Tick& t) {
    count_down(ghost.asleep);
    count_down(ghost.scared);
    // Sitting out some frames makes ghosts slower than players, with whole numbers only.
    const bool steps = ghost.asleep == 0 && t.frame() % (ghost.scared > 0 ? 2 : 5) != 0;
    if (steps) {
        if (mid_tile(ghost.at)) ghost.heading = choose_way(world, ghost, t);
        ghost.at = moved(ghost.at, ghost.heading);
    }
    leave_trail(t, {"ghost", ghost.id}, ghost.at, ghost.heading, steps, mood_of(ghost));
}

void meet(Firefly& firefly, Ghost& ghost, Tick& t) {
    if (ghost.asleep > 0 || distance(firefly.at, ghost.at) >= reach) return;
    if (ghost.scared > 0) {
        award(firefly, t, event::banished, 200);
        ghost = {.id = ghost.id, .at = well(), .asleep = 2 * nap_time};
    } else if (firefly.safe == 0) {
        award(firefly, t, event::caught, -100);
        firefly = {.id = firefly.id, .at = start_of(firefly.id), .safe = safe_time, .score = firefly.score};
    }
}

// Rounds

void begin_round(World& world) {
    ++world.round;
    world.ghosts.clear();
    for (std::uint8_t id = 0; id < ghost_count; ++id) {
        world.ghosts.push_back({.id = id, .at = well(), .asleep = static_cast<std::uint16_t>(id * nap_time / 2)});
    }
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const Tile kind = tile_at(column, row);
            if (kind != Tile::dew && kind != Tile::moonflower) continue;
            const auto id = static_cast<std::uint16_t>(row * columns + column);
            world.treats.push_back({id, middle_of(column, row), kind == Tile::moonflower});
        }
    }
}

/// Wrong on purpose: an effect that one peer alone shows must have a generator of its own.
void sparkle(Tick& t) {
    const auto x = static_cast<float>(t.random().below(std::uint64_t{columns} * tile));
    t.hints().trail("sparkle", Look{.x = x}, t.time());
}

}  // namespace

void tick(World& world, Tick& t, const Rules& rules) {
    if (world.treats.empty()) begin_round(world);
    seat_players(world, t);

    for (Firefly& firefly : world.fireflies) {
        fly(firefly, t, rules);
        gather(world, firefly, t);
    }
    t.trace("fireflies moved", world.fireflies);
    if (rules.stray_draw == t.frame()) sparkle(t);

    for (Ghost& ghost : world.ghosts) {
        haunt(world, ghost, t);
        for (Firefly& firefly : world.fireflies) meet(firefly, ghost, t);
    }
}

}  // namespace maze
