#include <stdlib.h>
#include <string.h>

#include "samples/blame/harvest/rules.h"
#include "samples/blame/harvest/view.h"

World world;
Fault fault;

void* allocate(size_t size) {
    void* block = malloc(size);
    if (!block) exit(fail("out of memory", ""));
    return block;
}

static Spot random_spot(void) {
    const int32_t x = random_below(MAP);
    return (Spot){x, random_below(MAP)};
}

void start_game(uint32_t seed, int seat) {
    world = (World){.seed = seed, .random = seed * 2654435761U, .price = 10, .shells = world.shell_store};
    if (fault == FAULT_SHALLOW_POOL)
        world.shells = memset(allocate(sizeof world.shell_store), 0, sizeof world.shell_store);
    for (int i = 0; i < MINES; ++i) world.mines[i] = (Mine){random_spot(), 500};
    for (int i = 0; i < PLAYERS; ++i) {
        const Spot home = {MAP / 3 * (i + 1), MAP / 2};
        world.teams[i] = (Team){.cursor = home, .depot = home};
    }
    for (uint32_t i = 0; i < WORKERS; ++i) {
        world.workers[i] = (Worker){.id = i, .at = random_spot(), .mine = IDLE, .hp = 100, .swing = i};
    }
    start_view(seat);
    start_jobs();
    open_accounts();
    rebuild_contacts();
}

void load_game(const World* saved) {
    world = *saved;
    rebuild_contacts();
    ++statistics.loads;
}

void adopt_game(const void* state) {
    Shell* shells = world.shells;
    memcpy(&world, state, sizeof world);
    world.shells = shells;
    for (int i = 0; i < WORKERS; ++i) {
        world.workers[i].swing = 0;
        world.workers[i].mine = clamp(world.workers[i].mine, IDLE, MINES - 1);
    }
    rebuild_contacts();
}

void update_game(const Input inputs[PLAYERS]) {
    const uint64_t began = microseconds();
    for (int player = 0; player < PLAYERS; ++player) obey(&world.teams[player], inputs[player]);
    update_shells();
    solve_contacts();
    update_workers();
    update_contacts();
    update_land();
    update_market();
    run_jobs();
    ++world.frame;
    ++statistics.ticks_run;
    statistics.microseconds_in_ticks += microseconds() - began;
}
