#include "samples/flock/world.h"

static const forkpoint_field unit_fields[] = {
    {FORKPOINT_MEMBER(Unit, id, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(Unit, x, FORKPOINT_FLOAT)},
    {FORKPOINT_MEMBER(Unit, y, FORKPOINT_FLOAT)},
    {FORKPOINT_MEMBER(Unit, vx, FORKPOINT_FLOAT)},
    {FORKPOINT_MEMBER(Unit, vy, FORKPOINT_FLOAT)},
    {FORKPOINT_MEMBER(Unit, heading, FORKPOINT_FLOAT)},
    {FORKPOINT_MEMBER(Unit, hp, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(Unit, flags, FORKPOINT_UINT)},
    {0},
};

const forkpoint_field world_fields[] = {{FORKPOINT_ARRAY(World, units, FORKPOINT_STRUCT), .fields = unit_fields}, {0}};

static uint32_t gusts;

void start_units(Unit* units, uint32_t count) {
    gusts = 0;
    for (uint32_t i = 0; i < count; ++i) {
        units[i] = (Unit){.id = i, .x = (float)(37 * i % 1000), .y = (float)(91 * i % 1000), .hp = 1000};
    }
}

void advance_units(Unit* units, uint32_t count, uint32_t tick, const uint8_t inputs[PLAYERS]) {
    const float goal_x = (float)(100 * (tick / 120 % 7) + inputs[0]);
    const float goal_y = (float)(100 * (tick / 120 % 5) + inputs[1]);
    for (Unit* unit = units; unit != units + count; ++unit) {
        const float pull = 0.0005f + 0.00001f * (float)(unit->id % 97);
        unit->vx = 0.999f * unit->vx + pull * (goal_x - unit->x);
        unit->vy = 0.999f * unit->vy + pull * (goal_y - unit->y);
        unit->x += unit->vx;
        unit->y += unit->vy;
        unit->heading += 0.01f * (unit->vx - unit->vy);
        if ((unit->id + tick) % 500 == 0) --unit->hp;
    }
}

void blow_gust(World* world) {
    world->units[gusts++ % UNITS].vx += 1;
}
