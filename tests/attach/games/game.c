/* A game around the README's glue. Its padding and its pointers differ in every process. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "world.h"

typedef World Saved;
static World world;

#ifdef MENDED
#define STREAK world.streak
#else
static int streak;
#define STREAK streak
#endif

static void new_game(void) {
    memset(&world, 0, sizeof world);
    memset(&world.phase + 1, getpid(), 3);
    world.renderer = malloc(1 + getpid() % 4096);
    for (int i = 0; i < 3; ++i) {
        Unit* unit = &world.units[i];
        memset(&unit->id + 1, getpid(), 7);
        unit->id = (uint8_t)(i + 1);
        unit->sprite = (const char*)world.renderer + getpid();
        unit->target = &world.units[(i + 1) % 3];
    }
}

static void update_world(const Input* inputs) {
    for (int player = 0; player < PLAYERS; ++player) {
        Unit* unit = &world.units[player];
        unit->at.x += (float)inputs[player];
        unit->ammo += inputs[player];
        world.tiles[2][inputs[player] % 4] += 1;
        if (inputs[player] == 3) unit->mood = ++STREAK % 7 < 3 ? ANGRY : CALM; /* The guilty line. */
    }
}

static void save_world(void* buffer) {
    memcpy(buffer, &world, sizeof world);
}

static void load_world(const void* buffer) {
    memcpy(&world, buffer, sizeof world);
}

#include "netcode.h"

/* This comes last. */
#include "glue.inc"
