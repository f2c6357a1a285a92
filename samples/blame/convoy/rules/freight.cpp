// Crates appear on the road. Trucks pick them up, pay tolls on the way, and unload at their depot.

#include <unordered_map>

#include "samples/blame/convoy/rules/systems.hpp"

namespace convoy {

int next_crate_id = 1;

namespace {

constexpr int toll_gates = 4;
constexpr int season_ticks = 100;

/// Deals the weights in turn, so that no player gets a run of heavy ones.
int deal_weight() {
    static std::vector<int> deck;
    if (deck.empty()) deck = {3, 9, 4, 7, 1, 8, 2, 6, 5};  // @function-static
    const int weight = deck.back();                        // @function-static
    deck.pop_back();                                       // ~function-static
    return weight;
}

class Freight final : public System {
public:
    void update(World& world, View& view, const Inputs& /*inputs*/) override {
        for (const auto& truck : world.trucks) {
            Company& company = world.companies[truck->owner()];
            pick_up(world, *truck);
            pay_toll(world, *truck, company);
            if (truck->cargo() > 0 && distance(truck->position(), company.depot) < 200) {
                company.money += truck->unload();
                if (view.is_mine(*truck)) cheer(world, view);  // @local-seat
            }
        }
        if (world.frame % 7 == 0) drop_crate(world);
    }

private:
    static void drop_crate(World& world) {
        Crate crate{.id = world.frame, .position = world.random_below(road_length), .weight = 1 + world.frame % 9};
        if (fault == FAULT_GLOBAL) crate.id = next_crate_id++;             // @global
        if (fault == FAULT_FUNCTION_STATIC) crate.weight = deal_weight();  // ~function-static
        world.crates.push_back(crate);                                     // ~global ~function-static
    }

    static void pick_up(World& world, Truck& truck) {
        for (auto crate = world.crates.begin(); crate != world.crates.end(); ++crate) {
            if (distance(crate->position, truck.position()) > 100) continue;
            truck.load(crate->weight);
            world.crates.erase(crate);
            return;
        }
    }

    static void cheer(World& world, View& view) {
        const int line = fault == FAULT_LOCAL_SEAT ? world.random_below(2) : view.effect_random(2);  // ~local-seat
        view.announce(line == 0 ? "Delivered!" : "Another load is in.");
    }

    void pay_toll(const World& world, const Truck& truck, Company& company) {
        constexpr int stretch = road_length / toll_gates;
        if (truck.position() % stretch >= truck.speed()) return;
        company.tolls_paid += toll_at(truck.position() / stretch, world.frame / season_ticks);  // ~short-key
    }

    int toll_at(int gate, int season) {
        const int key = fault == FAULT_SHORT_KEY ? gate : gate + season * toll_gates;
        const auto cached = toll_cache_.find(key);               // @short-key
        if (cached != toll_cache_.end()) return cached->second;  // @short-key
        return toll_cache_[key] = 2 + gate + 3 * season;         // ~short-key
    }

    std::unordered_map<int, int> toll_cache_;
};

}  // namespace

int Truck::unload() {
    return std::exchange(cargo_, 0);
}

std::unique_ptr<System> make_freight() {
    return std::make_unique<Freight>();
}

}  // namespace convoy
