/* A game with an allocator of its own, in which a timer lies that no typed pointer leads to. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { PLAYERS = 2, ARENA = 4096 };
typedef uint16_t Input;
typedef struct World {
    int light;
} World;
typedef struct Saved {
    World world;
    char arena[ARENA];
} Saved;

static World world;
static char* arena;
static int* room;
static void* thinker;
static int flashes; /* A save forgets it. */

static void new_game(void) {
    arena = calloc(1, ARENA);
    room = (int*)(arena + 64);
    *(int**)(thinker = arena + 128) = room;
#ifdef UNSET
    if (getenv("SEAT")) free(memset(malloc(64), *getenv("SEAT"), 64)); /* The menu has left this behind. */
    world.light = ((const int*)malloc(64))[8];
#endif
}

static void update_world(const Input* inputs) {
    int* timer = (int*)thinker + 4;
    if (*timer > 0 && --*timer == 0) **(int**)thinker += 1;
    if (*timer == 0 && inputs[0] + inputs[1] >= 3) *timer = 9 + ++flashes % 5;
    world.light = *room;
}

static void save_world(void* buffer) {
    ((Saved*)buffer)->world = world;
    memcpy(((Saved*)buffer)->arena, arena, ARENA);
}

static void load_world(const void* buffer) {
    world = ((const Saved*)buffer)->world;
    memcpy(arena, ((const Saved*)buffer)->arena, ARENA);
}

#include "netcode.h"

/* This comes last. */
#include "glue.inc"
