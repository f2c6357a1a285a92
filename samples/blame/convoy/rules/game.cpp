#include "samples/blame/convoy/rules/systems.hpp"

namespace convoy {

Fault fault = NO_FAULT;

Game::Game(Fault bug, std::uint32_t seed, int seat) : view_(seat) {
    fault = bug;
    world_.seed = seed;
    world_.random = seed * 2654435761U;
    world_.shells = fault == FAULT_SHALLOW_POOL ? new std::vector<Shell> : &world_.shell_store;
    for (int player = 0; player < PLAYERS; ++player) {
        world_.companies[player].cursor = world_.companies[player].depot = road_length / 4 + player * road_length / 2;
    }
    for (int id = 0; id < 12; ++id)
        world_.trucks.push_back(std::make_unique<Truck>(id, world_.random_below(road_length)));
    for (const auto make : {make_orders, make_traffic, make_freight, make_office, make_weather, make_jobs}) {
        systems_.push_back(make());
    }
    reset();
}

Game::~Game() {
    if (world_.shells != &world_.shell_store) delete world_.shells;
}

void Game::tick(const Inputs& inputs) {
    for (const auto& system : systems_) system->update(world_, view_, inputs);
    ++world_.frame;
    ++ticks_run_;
}

void Game::reset() {
    for (const auto& system : systems_) system->reset(world_);
}

}  // namespace convoy
