#pragma once

#include <chrono>
#include <forkpoint/session.hpp>

#include "samples/faults/settings.hpp"
#include "samples/faults/world.hpp"

namespace faults {

inline constexpr std::size_t drone_count = 6;

/// The engine's object behind a drone.
struct DroneBody {
    std::uint32_t id = 0;
    std::array<std::byte, 196> mesh{};
};

/// The first tick from `tick` on in which a coin hops.
forkpoint::Frame first_hop_from(forkpoint::Frame tick);

/// One peer's game. Each rule in game.cpp has its right form and, beside it, the fault.
class Game {
public:
    Game(const Settings& settings, const Machine& machine, forkpoint::SessionOptions options);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    forkpoint::Session<World, Input>& session() { return session_; }
    /// Between ticks, on a peer that has a window.
    void draw();

    /// Sees the live world after every pass.
    std::function<void(const World&)> after_tick;

private:
    using Tick = forkpoint::Tick<Input>;

    bool acts(Fault fault) const { return settings_.acts(fault, world_.frame); }
    bool is_local(const Pawn& pawn) const;

    void tick(Tick& t);
    bool pressed(Tick& t, const Pawn& pawn, std::uint8_t button) const;
    void run(Tick& t, Pawn& pawn);
    void fire(Tick& t, const Pawn& pawn);
    void heal(Pawn& pawn) const;
    void fly_shots(Tick& t);
    void throw_sparks(const Shot& shot);
    void aim_magnet();
    void collect_coins(Tick& t);
    void hop_coin();
    void fly_drones();
    void cool_storm(Tick& t);
    std::uint64_t checksum();

    Settings settings_;
    Machine machine_;
    std::vector<forkpoint::Player> local_players_;
    std::vector<std::unique_ptr<DroneBody>> bodies_;
    World world_;
    forkpoint::Session<World, Input> session_;

    // None of this is in the world, so no rollback rewinds it.
    forkpoint::XorShift cosmetic_rng_;
    std::array<bool, max_players> dash_used_{};
    std::uint32_t next_id_ = 1000;
    std::optional<std::chrono::steady_clock::time_point> last_tick_;
    struct Summary {
        std::uint8_t pawns;
        std::int32_t total_score;
    } summary_;
};

}  // namespace faults
