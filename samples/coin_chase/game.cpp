#include "samples/coin_chase/game.hpp"

#include <forkpoint/digest.hpp>

#include "samples/common/support.hpp"

namespace coin_chase {
namespace {

using forkpoint::Fixed;

constexpr Fixed field_size = Fixed::from_int(8);
constexpr Fixed speed = Fixed::ratio(1, 4);
constexpr Fixed reach_squared = Fixed::from_int(2);

void place_coin(World& world) {
    world.coin.x = Fixed::from_int(static_cast<std::int32_t>(world.rng.below(9)));
    world.coin.y = Fixed::from_int(static_cast<std::int32_t>(world.rng.below(9)));
}

Fixed moved(Fixed from, int stick) {
    return std::clamp(from + speed * Fixed::from_int(stick), Fixed{}, field_size);
}

/// Which of four sparkle pictures to show.
std::uint64_t pick_sparkle(World& world) {
    return world.rng.below(4);  // The bug: an effect must use a generator of its own.
}

}  // namespace

forkpoint::Setup Rules::setup() const {
    forkpoint::Setup setup{.game = "coin chase", .options = {{"seed", std::to_string(seed)}}};
    if (stray_draw) setup.options["stray-draw"] = std::to_string(*stray_draw);
    return setup;
}

Rules Rules::from(const forkpoint::Setup& setup) {
    return {samples::number_option(setup, "seed").value_or(Rules{}.seed), samples::number_option(setup, "stray-draw")};
}

World new_world(std::uint64_t seed) {
    World world{.players = {{{}, {field_size, field_size}}}, .rng = forkpoint::XorShift(seed)};
    place_coin(world);
    return world;
}

void simulate(World& world, const std::array<Stick, 2>& sticks) {
    for (std::size_t player = 0; player < sticks.size(); ++player) {
        forkpoint::Point& position = world.players[player];
        position = {moved(position.x, sticks[player].x), moved(position.y, sticks[player].y)};
        if (distance_squared(position, world.coin) <= reach_squared) {
            ++world.scores[player];
            place_coin(world);
        }
    }
}

void add_effects(World& world, const Rules& rules, forkpoint::Player seat, forkpoint::Frame tick) {
    if (seat == 1 && tick == rules.stray_draw) pick_sparkle(world);
}

std::uint64_t checksum(const World& world) {
    forkpoint::Digest digest;
    for (const forkpoint::Point& point : {world.players[0], world.players[1], world.coin}) {
        digest.add(point.x.raw()).add(point.y.raw());
    }
    return digest.add(world.scores[0]).add(world.scores[1]).value();
}

Peer::Peer(const Rules& rules, forkpoint::Player seat)
    : world(new_world(rules.seed)),
      session(
          world,
          [rules, seat](World& w, forkpoint::Tick<Stick>& tick) {
              simulate(w, {tick.input(0), tick.input(1)});
              add_effects(w, rules, seat, tick.frame());
          },
          samples::duel_options(rules.setup(), seat)) {
    session.set_checksum(checksum);
}

}  // namespace coin_chase
