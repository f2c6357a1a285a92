/* A workload in which everything moves: units that swing about a goal, in floats. */
#pragma once

#include <forkpoint/forkpoint.h>

enum { UNITS = 2000, PLAYERS = 2 };

typedef struct Unit {
    uint32_t id;
    float x, y, vx, vy, heading;
    int32_t hp;
    uint32_t flags;
} Unit;

typedef struct World {
    Unit units[UNITS];
} World;

#ifdef __cplusplus
extern "C" {
#endif

extern const forkpoint_field world_fields[];

void start_units(Unit* units, uint32_t count);
void advance_units(Unit* units, uint32_t count, uint32_t tick, const uint8_t inputs[PLAYERS]);
/** The bug: whose turn it is lies outside the world. */
void blow_gust(World* world);

#ifdef __cplusplus
}
#endif
