#pragma once

// Two companies' trucks drive round a ring road, pick up crates and take them to their depots, under mortar fire.

#include <algorithm>
#include <array>
#include <forkpoint/fields.hpp>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "samples/blame/common/match.h"

namespace convoy {

inline constexpr int road_length = 12'000;

/// The shorter way round.
inline int distance(int a, int b) {
    const int ahead = (a - b + road_length) % road_length;
    return ahead < road_length / 2 ? ahead : road_length - ahead;
}

class Truck {
public:
    Truck() = default;
    Truck(int id, int position) : id_(id), position_(position) {}

    int id() const { return id_; }
    int owner() const { return id_ & 1; }
    int position() const { return position_; }
    int speed() const { return speed_; }
    int cargo() const { return cargo_; }
    int armour() const { return armour_; }
    int smoke() const { return smoke_; }

    void drive(int throttle);
    void match_speed(Truck& other);
    void load(int weight) { cargo_ += weight; }
    int unload();
    void damage(int points);
    void queue_at(int bay) { bay_ = bay; }

private:
    std::int32_t id_ = 0;
    std::int32_t position_ = 0;
    std::int32_t speed_ = 0;
    std::int32_t cargo_ = 0;
    std::int32_t armour_ = 100;
    std::int32_t bay_ = 0;
    /// How thick the exhaust is drawn.
    std::int32_t smoke_ = 0;

    FORKPOINT_MEMBERS(Truck, id_, position_, speed_, cargo_, armour_, bay_, skip(smoke_))
};

struct Crate {
    std::int32_t id = 0;
    std::int32_t position = 0;
    std::int32_t weight = 0;
};
FORKPOINT_FIELDS(Crate, id, position, weight)

struct Shell {
    std::int32_t target = 0;
    std::int32_t lands_in = 0;
};
FORKPOINT_FIELDS(Shell, target, lands_in)

struct Company {
    std::int32_t cursor = 0;
    std::int32_t depot = 0;
    std::uint32_t money = 0;
    std::uint32_t tolls_paid = 0;
    std::uint32_t mileage = 0;
    std::uint32_t risk = 0;
    std::int64_t reloaded_at = 0;
};
FORKPOINT_FIELDS(Company, cursor, depot, money, tolls_paid, mileage, risk, reloaded_at)

struct Storm {
    std::int32_t position = 0;
    std::int32_t width = 0;
};
FORKPOINT_FIELDS(Storm, position, width)

struct World {
    std::int32_t frame = 0;
    std::uint32_t seed = 0;
    std::uint32_t random = 0;
    std::array<Company, PLAYERS> companies;
    std::vector<std::unique_ptr<Truck>> trucks;
    std::vector<Crate> crates;
    std::vector<Shell> shell_store;
    std::vector<Shell>* shells = nullptr;
    /// Hits, by stretch of road.
    std::map<std::int32_t, std::int32_t> potholes;
    Storm storm;
    std::int32_t wind = 0;
    std::int32_t upkeep = 0;
    std::int32_t forecast = 0;
    double fuel_price = 1.5;

    int random_below(int bound) {
        random = random * 1664525U + 1013904223U;
        return static_cast<int>(random >> 12) % bound;
    }
    /// Slow work takes turns: once in 64 ticks, after the opening.
    bool is_turn(std::uint32_t turn) const { return frame >= 64 && (frame + seed * 11) % 64 == turn * 6; }
};
FORKPOINT_FIELDS(World, frame, seed, random, companies, trucks, crates, shell_store, local(shells), potholes, storm,
                 wind, upkeep, forecast, fuel_price)

}  // namespace convoy
