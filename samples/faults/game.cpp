#include "samples/faults/game.hpp"

#include <algorithm>
#include <cstring>
#include <forkpoint/digest.hpp>
#include <set>

#include "samples/faults/furnace.hpp"

namespace faults {
namespace {

constexpr std::int32_t arena_size = 256;
constexpr Point magnet_place{128, 128};
constexpr forkpoint::Frame dash_recharge_frames = 24;
constexpr forkpoint::Frame hop_frames = 8;

std::uint8_t button_in_question = 0;

Point moved(Point from, std::int32_t dx, std::int32_t dy) {
    return {(from.x + dx + arena_size) % arena_size, (from.y + dy + arena_size) % arena_size};
}

std::int32_t distance(Point a, Point b) {
    return std::abs(a.x - b.x) + std::abs(a.y - b.y);
}

Point random_place(forkpoint::XorShift& rng) {
    return {static_cast<std::int32_t>(rng.below(arena_size)), static_cast<std::int32_t>(rng.below(arena_size))};
}

Coin& coin_nearest_magnet(World& world) {
    return *std::ranges::min_element(world.coins, {}, [](const Coin& coin) { return distance(coin.at, magnet_place); });
}

World starting_world(const Settings& settings) {
    World world{.rng = forkpoint::XorShift(2 * settings.seed + 0x5EED)};
    for (std::uint32_t id = 0; id < settings.players; ++id) world.pawns.push_back({id, random_place(world.rng)});
    for (std::uint32_t id = 0; id < 5; ++id) world.coins.push_back({id, random_place(world.rng)});
    for (std::uint32_t id = 0; id < drone_count; ++id) world.drones.push_back({id, random_place(world.rng)});
    return world;
}

std::vector<std::unique_ptr<DroneBody>> allocate_bodies() {
    std::vector<std::unique_ptr<DroneBody>> bodies(drone_count);
    for (std::uint32_t id = 0; id < drone_count; ++id) bodies[id] = std::make_unique<DroneBody>(DroneBody{id});
    return bodies;
}

forkpoint::SessionOptions described(forkpoint::SessionOptions options, const Settings& settings,
                                    const Machine& machine) {
    options.setup.game = "fault gallery";
    options.setup.options = settings.options();
    // tuning-file: the peers say which content they loaded, and nobody compares it before the match.
    options.setup.content["tuning"] = "overtime_speed=" + std::to_string(machine.overtime_speed);
    options.guard = true;
    return options;
}

}  // namespace

forkpoint::Frame first_hop_from(forkpoint::Frame tick) {
    return (tick + hop_frames - 1) / hop_frames * hop_frames;
}

Game::Game(const Settings& settings, const Machine& machine, forkpoint::SessionOptions options)
    : settings_(settings),
      machine_(machine),
      local_players_(options.local_players),
      bodies_(allocate_bodies()),
      world_(starting_world(settings)),
      session_(
          world_, [this](World&, Tick& t) { tick(t); }, described(std::move(options), settings, machine)) {
    std::memset(&summary_, machine.garbage, sizeof summary_);
    session_.set_checksum([this](const World&) { return checksum(); });
}

bool Game::is_local(const Pawn& pawn) const {
    return std::ranges::count(local_players_, pawn.id) != 0;
}

void Game::tick(Tick& t) {
    for (Pawn& pawn : world_.pawns) {
        run(t, pawn);
        pawn.shielded = pressed(t, pawn, shield_button);
        fire(t, pawn);
        heal(pawn);
        // debug-key: a cheat that is not an input, so the other peers never hear of it.
        if (machine_.debug_key_down && t.frame() == settings_.tick && is_local(pawn)) pawn.score += 100;
    }
    t.trace("after pawns", world_.pawns);
    fly_shots(t);
    aim_magnet();
    collect_coins(t);
    hop_coin();
    fly_drones();
    t.trace("after drones", world_.drones);
    cool_storm(t);
    t.trace("after storm", world_.storm_cooldown_ms);
    if (t.frame() >= settings_.tick) world_.heat = next_heat(world_.heat, static_cast<float>(1 + t.frame() % 7) / 3);
    t.trace("after furnace", world_.heat);
    ++world_.frame;
    if (after_tick) after_tick(world_);
}

bool Game::pressed(Tick& t, const Pawn& pawn, std::uint8_t button) const {
    if (acts(Fault::impure_query)) {
        // A predicate may not capture, so the button goes through a global. By the time a corrected input makes the
        // session ask again, the global names another button, and a rollback is missed.
        button_in_question = button;
        return t.query(pawn.id, [](const Input& input) { return (input.buttons & button_in_question) != 0; });
    }
    const auto holds = [](const Input& input, std::uint8_t which) { return (input.buttons & which) != 0; };
    return t.query(pawn.id, holds, button);
}

void Game::run(Tick& t, Pawn& pawn) {
    std::int32_t speed = t.frame() >= settings_.tick ? machine_.overtime_speed : 2;
    // unsaved-flag: after a rollback the dash is still "used", so the second pass leaves it out.
    bool& dash_used = acts(Fault::unsaved_flag) ? dash_used_.at(pawn.id) : pawn.dash_used;
    if (t.frame() % dash_recharge_frames == 0) dash_used = false;
    if (!dash_used && pressed(t, pawn, dash_button)) {
        dash_used = true;
        speed = 20;
    }
    const Point stick = t.query(pawn.id, [](const Input& input) { return Point{input.x, input.y}; });
    pawn.at = moved(pawn.at, stick.x * speed, stick.y * speed);
}

void Game::fire(Tick& t, const Pawn& pawn) {
    if (!pressed(t, pawn, fire_button)) return;
    // unsaved-counter: a shot that is fired again after a rollback takes another id.
    std::uint32_t& next_id = acts(Fault::unsaved_counter) ? next_id_ : world_.next_id;
    world_.shots.push_back({next_id++, pawn.id, pawn.at});
    t.emit("shot", pawn.id);
}

void Game::heal(Pawn& pawn) const {
    const auto pad_x = static_cast<std::int32_t>(world_.frame * 8 % arena_size);
    if (std::abs(pawn.at.x - pad_x) > 8) return;
    pawn.hp = std::min(pawn.hp + 1, 100);
    // local-seat: the nudge was meant as feedback for the player at this screen, but it moves the pawn.
    if (acts(Fault::local_seat) && !is_local(pawn)) return;
    pawn.at = moved(pawn.at, 0, 1);
}

void Game::fly_shots(Tick& t) {
    for (Shot& shot : world_.shots) {
        shot.at = moved(shot.at, 6, 0);
        --shot.life;
        throw_sparks(shot);
        for (Pawn& pawn : world_.pawns) {
            if (pawn.id == shot.owner || pawn.shielded || distance(pawn.at, shot.at) > 10) continue;
            pawn.hp -= 10;
            shot.life = 0;
            t.emit("hit", pawn.id);
        }
    }
    std::erase_if(world_.shots, [](const Shot& shot) { return shot.life <= 0; });
}

void Game::throw_sparks(const Shot& shot) {
    const auto sees_it = [&](const Pawn& pawn) { return is_local(pawn) && distance(pawn.at, shot.at) < 24; };
    if (std::ranges::none_of(world_.pawns, sees_it)) return;
    // stray-draw: the effect is skipped out of sight, which is fine until it draws from the world's generator.
    forkpoint::XorShift& rng = acts(Fault::stray_draw) ? world_.rng : cosmetic_rng_;
    [[maybe_unused]] const std::uint64_t spark_angle = rng.below(360);
}

void Game::aim_magnet() {
    Magnet& magnet = world_.magnet;
    if (!magnet.nearest_coin) magnet.nearest_coin = coin_nearest_magnet(world_).at;
    magnet.aim = *magnet.nearest_coin;
}

void Game::collect_coins(Tick& t) {
    for (Pawn& pawn : world_.pawns) {
        for (Coin& coin : world_.coins) {
            if (distance(pawn.at, coin.at) > 14) continue;
            ++pawn.score;
            t.emit("coin", coin.id);
            coin.at = random_place(world_.rng);
            world_.magnet.nearest_coin = coin_nearest_magnet(world_).at;
        }
    }
}

void Game::hop_coin() {
    if (world_.frame % hop_frames != 0) return;
    Coin& coin = coin_nearest_magnet(world_);
    coin.at = moved(coin.at, 3, 1);
    // stale-cache: one update is missed. The veterans are all wrong alike, until somebody joins and works it out anew.
    if (acts(Fault::stale_cache) && world_.frame == first_hop_from(settings_.tick)) return;
    world_.magnet.nearest_coin = coin_nearest_magnet(world_).at;
}

void Game::fly_drones() {
    for (Drone& drone : world_.drones) drone.at = moved(drone.at, 1, static_cast<std::int32_t>(drone.id) - 2);
    if (!acts(Fault::pointer_order)) return;
    // A set of pointers is sorted by address.
    std::set<const DroneBody*> awake;
    for (const auto& body : bodies_) awake.insert(body.get());
    std::vector<Drone> listed;
    listed.reserve(awake.size());
    for (const DroneBody* body : awake) listed.push_back(*std::ranges::find(world_.drones, body->id, &Drone::id));
    world_.drones = std::move(listed);
}

void Game::cool_storm(Tick& t) {
    const auto now = std::chrono::steady_clock::now();
    const auto measured = std::chrono::floor<std::chrono::milliseconds>(now - last_tick_.value_or(now));
    last_tick_ = now;
    // wall-clock: a tick is 16 ms of the game's time, however long it took.
    world_.storm_cooldown_ms -= acts(Fault::wall_clock) ? static_cast<std::int32_t>(measured.count()) : 16;
    if (world_.storm_cooldown_ms > 0) return;
    world_.storm_cooldown_ms += 1000;
    for (Pawn& pawn : world_.pawns) --pawn.hp;
    t.emit("storm");
}

std::uint64_t Game::checksum() {
    summary_.pawns = static_cast<std::uint8_t>(world_.pawns.size());
    summary_.total_score = 0;
    for (const Pawn& pawn : world_.pawns) summary_.total_score += pawn.score;
    forkpoint::Digest digest;
    if (!settings_.acts(Fault::padded_checksum, world_.frame - 1)) {
        return digest.add(summary_.pawns).add(summary_.total_score).value();
    }
    // Three bytes between the two members belong to neither, and hold whatever was there before.
    for (const std::byte byte : std::as_bytes(std::span(&summary_, 1))) digest.add(static_cast<std::uint8_t>(byte));
    return digest.value();
}

void Game::draw() {
    // draw-writes: the animation belongs to the renderer, and is stepped in the world.
    if (!acts(Fault::draw_writes)) return;
    for (Coin& coin : world_.coins) ++coin.spin;
}

}  // namespace faults
