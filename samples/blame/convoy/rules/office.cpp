// The paperwork: loading bays, invoices, route plans, insurance and the price of fuel.

#include <unordered_map>

#include "samples/blame/convoy/rules/systems.hpp"

namespace convoy {

class Invoice {
public:
    Invoice(const Truck& truck, bool is_late) : title_("Haulage"), amount_(10 + truck.cargo()) {
        if (is_late) {
            discount_ = 5;
        } else if (fault != FAULT_UNSET_MEMBER) {
            discount_ = 0;
        }
    }
    std::uint32_t total() const { return amount_ - discount_; }  // @unset-member

private:
    std::string title_;
    std::uint32_t amount_;
    std::uint32_t discount_;
};

struct Stop {
    std::uint32_t position = 0;
    std::uint32_t weight = 0;
    std::uint32_t leg = 0;
};

/// The hits on each stretch of road.
struct Inspection {
    std::array<std::uint32_t, 120> hits;
};

namespace {

class Office final : public System {
public:
    void update(World& world, View& /*view*/, const Inputs& /*inputs*/) override {
        const auto demand = static_cast<double>(world.crates.size());
        world.fuel_price = world.fuel_price * 0.97 + (demand + 1) / 70;  // @rounding-mode
        if (world.is_turn(0)) assign_bays(world);
        if (world.is_turn(1)) bill(world);
        if (world.is_turn(2)) plan_route(world, world.companies[world.frame / 64 % PLAYERS]);
        if (world.is_turn(3)) insure(world);
    }

private:
    static void assign_bays(World& world) {
        int bay = 0;
        if (fault != FAULT_ADDRESS_HASH) {
            for (const auto& truck : world.trucks) truck->queue_at(bay += 1 + truck->cargo());
            return;
        }
        std::unordered_map<Truck*, int> waiting;
        for (const auto& truck : world.trucks) waiting[truck.get()] = truck->cargo();  // @address-hash
        for (const auto& [truck, cargo] : waiting) truck->queue_at(bay += 1 + cargo);  // @address-hash
    }

    void bill(World& world) {
        for (const auto& truck : world.trucks)
            outbox_.push_back(std::make_unique<Invoice>(*truck, truck->armour() < 50));
        for (std::size_t i = 0; i < outbox_.size(); ++i) {
            world.companies[world.trucks[i]->owner()].money += outbox_[i]->total();  // @unset-member
        }
        outbox_.clear();
    }

    void plan_route(const World& world, Company& company) {
        route_ = std::vector<Stop>{{static_cast<std::uint32_t>(company.depot), 0, 40}};
        if (fault != FAULT_FREED_MEMORY) route_.reserve(1 + world.trucks.size());
        const Stop& start = route_.front();
        for (const auto& truck : world.trucks) {
            const auto leg = static_cast<std::uint32_t>(distance(truck->position(), company.depot));
            route_.push_back({static_cast<std::uint32_t>(truck->position()), 1, leg});
        }
        company.mileage += start.leg + route_.back().leg;  // @freed-memory
    }

    static void inspect(const World& world, Inspection& inspection) {
        if (fault != FAULT_UNSET_LOCAL) inspection.hits.fill(0);
        for (const auto& [stretch, hits] : world.potholes) inspection.hits.at(stretch * 10) = hits;
    }

    static void insure(World& world) {
        Inspection inspection;
        inspect(world, inspection);
        std::uint32_t total = 0;
        for (const std::uint32_t hits : inspection.hits) total += hits;  // @unset-local
        for (Company& company : world.companies) company.risk = total;
    }

    std::vector<std::unique_ptr<Invoice>> outbox_;
    std::vector<Stop> route_;
};

}  // namespace

std::unique_ptr<System> make_office() {
    return std::make_unique<Office>();
}

}  // namespace convoy
