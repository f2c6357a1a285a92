/* Two teams of workers carry ore from the mines to their depots, while the players shell each other's. */
#ifndef HARVEST_WORLD_H
#define HARVEST_WORLD_H

#include "samples/blame/common/match.h"

/** Positions count 256 to a cell. */
enum { CELL = 256, CELLS = 48, MAP = CELL * CELLS, WORKERS = 12, MINES = 5, SHELLS = 8, IDLE = -1 };

typedef struct Spot {
    int32_t x, y;
} Spot;

typedef struct Worker {
    uint32_t id;
    Spot at;
    int32_t pace;
    int32_t mine;
    int32_t load;
    int32_t hp;
    int32_t wear;
    int32_t ticket;
    /** The phase of the pickaxe's animation. */
    uint32_t swing;
} Worker;

typedef struct Team {
    Spot cursor;
    Spot depot;
    uint32_t ore;
    uint32_t gold;
    uint32_t threat;
    uint32_t prospects;
    uint32_t fired_at;
} Team;

typedef struct Mine {
    Spot at;
    int32_t ore;
} Mine;

typedef struct Shell {
    Spot target;
    int32_t fuse;
} Shell;

/** All that is saved and loaded. */
typedef struct World {
    int32_t frame;
    uint32_t seed;
    uint32_t random;
    Team teams[PLAYERS];
    Worker workers[WORKERS];
    Mine mines[MINES];
    Shell* shells;
    Shell shell_store[SHELLS];
    uint32_t shells_fired;
    uint32_t craters;
    Spot nugget;
    int32_t wind;
    float price;
} World;

extern World world;
extern Fault fault;

static inline int team_of(const Worker* worker) {
    return (int)(worker->id % PLAYERS);
}

static inline bool is_near(Spot a, Spot b, int32_t cells) {
    const int32_t reach = cells * CELL;
    return a.x - b.x < reach && b.x - a.x < reach && a.y - b.y < reach && b.y - a.y < reach;
}

static inline int32_t clamp(int32_t value, int32_t least, int32_t most) {
    return value < least ? least : value > most ? most : value;
}

static inline int32_t random_below(int32_t bound) {
    world.random = world.random * 1664525U + 1013904223U;
    return (int32_t)(world.random >> 12) % bound;
}

/** Slow work takes turns: once in 64 ticks, after the opening. */
static inline bool is_turn(uint32_t turn) {
    return world.frame >= 64 && ((uint32_t)world.frame + world.seed * 11) % 64 == turn * 6;
}

#endif
