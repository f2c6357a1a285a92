// What the players do: move the cursor, fire the mortar at it, and move the depot to it.

#include <chrono>

#include "samples/blame/convoy/rules/systems.hpp"

namespace convoy {
namespace {

class Orders final : public System {
public:
    void update(World& world, View& view, const Inputs& inputs) override {
        fly_shells(world, view);
        for (int player = 0; player < PLAYERS; ++player) {
            Company& company = world.companies[player];
            const int step = ((inputs[player] & RIGHT) ? 170 : 0) - ((inputs[player] & LEFT) ? 170 : 0);
            company.cursor = (company.cursor + step + road_length) % road_length;
            if (inputs[player] & FIRE) fire(world, company);
            if (inputs[player] & BUILD) build_depot(company, view);
        }
    }

private:
    static void fire(World& world, Company& company) {
        world.shells->push_back({company.cursor, 20});  // ~shallow-pool
        std::chrono::milliseconds now(world.frame * 16);
        if (fault == FAULT_CLOCK) {
            const auto uptime = std::chrono::steady_clock::now().time_since_epoch();  // @clock
            now = std::chrono::duration_cast<std::chrono::milliseconds>(uptime);      // ~clock
        }
        company.reloaded_at = now.count() + 500;
    }

    static void build_depot(Company& company, const View& view) {
        int site = company.cursor;
        if (fault == FAULT_PREVIEW) site = view.preview.value_or(site);  // @preview
        company.depot = site;                                            // @preview
    }

    static void fly_shells(World& world, View& view) {
        for (Shell& shell : *world.shells) {                                // @shallow-pool
            if (--shell.lands_in == 0) explode(world, view, shell.target);  // @shallow-pool
        }
        std::erase_if(*world.shells, [](const Shell& shell) { return shell.lands_in <= 0; });  // ~shallow-pool
    }

    static void explode(World& world, View& view, int position) {
        ++world.potholes[position / 1000];
        for (const auto& truck : world.trucks) {
            if (distance(truck->position(), position) < 1500) truck->damage(7);
        }
        if (!view.camera.sees(position)) return;                                                         // @camera
        view.add_dust(position, fault == FAULT_CAMERA ? world.random_below(9) : view.effect_random(9));  // ~camera
    }
};

}  // namespace

void Truck::damage(int points) {
    armour_ = std::max(armour_ - points, 1);
}

std::unique_ptr<System> make_orders() {
    return std::make_unique<Orders>();
}

}  // namespace convoy
