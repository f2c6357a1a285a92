/* What happens on the map by itself. */
#include <stdlib.h>
#include <string.h>

#include "samples/blame/harvest/rules.h"

enum { REGROW_TICKS = 25, SECTOR = 3 * CELL, SECTORS = MAP / SECTOR };

static bool is_time_to_regrow(void) {
    static int ticks_waited;
    if (fault != FAULT_FUNCTION_STATIC) return world.frame % REGROW_TICKS == 0;
    if (++ticks_waited < REGROW_TICKS) return false; /* @function-static */
    ticks_waited = 0;
    return true;
}

static void regrow_mines(void) {
    if (!is_time_to_regrow()) return; /* ~function-static */
    for (int i = 0; i < MINES; ++i) world.mines[i].ore += 20;
}

static void drop_nugget(int32_t x, int32_t y) {
    world.nugget.x = x;
    world.nugget.y = y;
}

static void find_nugget(void) {
    if (fault == FAULT_ARGUMENT_ORDER) {
        drop_nugget(random_below(MAP), random_below(MAP / 2)); /* @argument-order */
    } else {
        const int32_t x = random_below(MAP);
        drop_nugget(x, x / 2);
    }
}

static void turn_wind(void) {
    if (fault == FAULT_RAND) {
        world.wind += rand() % 201 - 100; /* @rand */
    } else {
        world.wind = random_below(21) - 10;
    }
}

/** Grows with the square of the other team's strength in each sector. */
static uint32_t threat_to(int team) {
    uint32_t strength[SECTORS * SECTORS];
    if (fault != FAULT_UNSET_LOCAL) memset(strength, 0, sizeof strength);
    for (int i = 0; i < WORKERS; ++i) {
        const Worker* worker = &world.workers[i];
        const int32_t sector = clamp(worker->at.y / SECTOR * SECTORS + worker->at.x / SECTOR, 0, SECTORS * SECTORS - 1);
        if (team_of(worker) != team) strength[sector] += (uint32_t)worker->hp; /* @unset-local */
    }
    uint32_t danger = 0;
    for (int sector = 0; sector < SECTORS * SECTORS; ++sector) {
        danger += strength[sector] * strength[sector]; /* @unset-local */
    }
    return danger;
}

void update_land(void) {
    regrow_mines();
    if (world.frame % 10 == 0) turn_wind();
    if (is_turn(2)) find_nugget();
    if (is_turn(3)) {
        for (int team = 0; team < PLAYERS; ++team) world.teams[team].threat = threat_to(team);
    }
}
