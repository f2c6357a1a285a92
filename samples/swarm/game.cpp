#include "samples/swarm/game.hpp"

#include <forkpoint/digest.hpp>
#include <stdexcept>

#include "samples/common/support.hpp"

namespace swarm {
namespace {

/// The field wraps around.
constexpr std::int32_t field_size = 1 << 20;

Unit& spawn(World& world) {
    Unit unit{.id = world.next_id++, .hp = 100};
    unit.x = static_cast<std::int32_t>(world.rng.below(field_size));
    unit.y = static_cast<std::int32_t>(world.rng.below(field_size));
    return world.units.emplace_back(unit);
}

void steer(World& world, Unit& unit) {
    unit.vx = unit.vy = 0;
    if (world.rng.below(4) != 0) return;
    unit.vx = static_cast<std::int32_t>(world.rng.below(513)) - 256;
    unit.vy = static_cast<std::int32_t>(world.rng.below(513)) - 256;
}

}  // namespace

forkpoint::Setup Rules::setup() const {
    forkpoint::Setup setup{.game = "swarm", .options = {{"units", std::to_string(units)}}};
    if (stray_draw) setup.options["stray-draw"] = std::to_string(*stray_draw);
    return setup;
}

Rules Rules::from(const forkpoint::Setup& setup) {
    return {samples::number_option(setup, "units").value_or(Rules{}.units),
            samples::number_option(setup, "stray-draw")};
}

World new_world(std::uint64_t units) {
    if (units < 1 || units > Rules::max_units) {
        throw std::runtime_error("a swarm has from 1 to " + std::to_string(Rules::max_units) + " units");
    }
    World world;
    while (world.units.size() < units) steer(world, spawn(world));
    return world;
}

void simulate(World& world, forkpoint::Frame tick, const std::array<Stick, 2>& sticks) {
    for (std::size_t player = 0; player < sticks.size(); ++player) {
        world.cursors[player].x += sticks[player].x;
        world.cursors[player].y += sticks[player].y;
    }
    for (Unit& unit : world.units) {
        unit.x = (unit.x + unit.vx) & (field_size - 1);
        unit.y = (unit.y + unit.vy) & (field_size - 1);
        unit.cooldown -= unit.cooldown != 0 ? 1 : 0;
    }
    const std::size_t count = world.units.size();
    for (std::size_t order = 0; order < count / 200; ++order) {
        Unit& unit = world.units[world.rng.below(count)];
        steer(world, unit);
        unit.target = world.units[world.rng.below(count)].id;
        unit.hp -= static_cast<std::int32_t>(world.rng.below(5));
        unit.cooldown = 30;
    }
    if (tick % 10 == 9) {
        world.units.erase(world.units.begin() + static_cast<std::ptrdiff_t>(world.rng.below(count)));
        spawn(world);
    }
}

std::uint64_t digest(const World& world) {
    forkpoint::Digest digest;
    for (const Unit& u : world.units) {
        digest.add(u.id).add(u.x).add(u.y).add(u.vx).add(u.vy).add(u.hp).add(u.target).add(u.cooldown);
    }
    return digest.value();
}

Peer::Peer(const Rules& rules, forkpoint::Player seat)
    : world(new_world(rules.units)),
      session(
          world,
          [rules, seat](World& w, forkpoint::Tick<Stick>& tick) {
              simulate(w, tick.frame(), {tick.input(0), tick.input(1)});
              if (seat == 1 && tick.frame() == rules.stray_draw) w.rng.below(360);  // The bug: a muzzle flash's angle.
          },
          samples::duel_options(rules.setup(), seat)) {}

}  // namespace swarm
