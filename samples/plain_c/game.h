/* Two runners on a ring chase gems. Each can dash, and must then wait before the next dash. */
#ifndef PLAIN_C_GAME_H
#define PLAIN_C_GAME_H

#include <forkpoint/forkpoint.h>
#include <stdbool.h>

enum { PLAYERS = 2, MAX_GEMS = 8 };

/** The bits of an input. */
enum { LEFT = 1, RIGHT = 2, DASH = 4 };
typedef uint8_t Input;

typedef struct Runner {
    const char* sprite;
    int32_t x;
    int32_t dash_ready_at;
    uint16_t score;
} Runner;

typedef struct Gem {
    uint32_t id;
    int32_t x;
} Gem;

/** All that is saved and loaded. */
typedef struct World {
    int32_t frame;
    uint32_t random;
    Runner runners[PLAYERS];
    uint32_t next_gem;
    uint8_t gem_count;
    Gem gems[MAX_GEMS];
} World;

typedef struct Game {
    World world;
    /** The bug: unless `fixed` is set, the tick uses this and not the runner's own, so no rollback rewinds it. */
    int32_t dash_ready_at[PLAYERS];
    bool fixed;
    forkpoint_recorder* recorder;
} Game;

void game_start(Game* game, bool fixed);
/** What this game is, for a recording and for a replay alike. */
forkpoint_options game_options(void);

/* The three callbacks of any rollback game, with their calls to Forkpoint. */
void game_save(Game* game, World* buffer);
void game_load(Game* game, const World* buffer);
void game_advance(Game* game, const Input inputs[PLAYERS]);

#endif
