#include "samples/plain_c/game.h"

enum { RING = 240, DASH_LENGTH = 12, DASH_WAIT = 20, REACH = 4, GEM_INTERVAL = 25 };

static const forkpoint_field runner_fields[] = {
    {FORKPOINT_MEMBER(Runner, sprite, FORKPOINT_LOCAL)},
    {FORKPOINT_MEMBER(Runner, x, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(Runner, dash_ready_at, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(Runner, score, FORKPOINT_UINT)},
    {0},
};

static const forkpoint_field gem_fields[] = {
    {FORKPOINT_MEMBER(Gem, id, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(Gem, x, FORKPOINT_INT)},
    {0},
};

static const forkpoint_field world_fields[] = {
    {FORKPOINT_MEMBER(World, frame, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(World, random, FORKPOINT_UINT)},
    {FORKPOINT_ARRAY(World, runners, FORKPOINT_STRUCT), .fields = runner_fields},
    {FORKPOINT_MEMBER(World, next_gem, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(World, gem_count, FORKPOINT_UINT)},
    {FORKPOINT_ARRAY(World, gems, FORKPOINT_STRUCT), .fields = gem_fields, .live_count = "gem_count"},
    {0},
};

forkpoint_options game_options(void) {
    forkpoint_options options = forkpoint_make_options();
    options.game = "plain-c";
    options.tick_rate = 60;
    options.layout = world_fields;
    options.state_size = sizeof(World);
    options.loadable = 0; /* A runner's sprite is a pointer. */
    return options;
}

void game_start(Game* game, bool fixed) {
    *game = (Game){.fixed = fixed};
    game->world.random = 0x5EED;
    game->world.runners[0] = (Runner){.sprite = "fox"};
    game->world.runners[1] = (Runner){.sprite = "hare", .x = RING / 2};
}

static uint32_t random_below(Game* game, uint32_t bound) {
    game->world.random = game->world.random * 1664525U + 1013904223U;
    const uint32_t value = (game->world.random >> 16) % bound;
    forkpoint_draw(game->recorder, value, bound, FORKPOINT_HERE);
    return value;
}

static void run(Game* game, int player, Input input) {
    Runner* runner = &game->world.runners[player];
    int32_t* dash_ready_at = game->fixed ? &runner->dash_ready_at : &game->dash_ready_at[player];
    int32_t step = ((input & RIGHT) != 0) - ((input & LEFT) != 0);
    if ((input & DASH) && game->world.frame >= *dash_ready_at) {
        step *= DASH_LENGTH;
        *dash_ready_at = game->world.frame + DASH_WAIT;
    }
    runner->x = (runner->x + step + RING) % RING;
    forkpoint_trace(game->recorder, "after running", &runner->x, sizeof runner->x, FORKPOINT_HERE);
}

static void collect(Game* game, Runner* runner) {
    World* world = &game->world;
    for (int i = world->gem_count - 1; i >= 0; --i) {
        const int32_t ahead = (world->gems[i].x - runner->x + RING) % RING;
        if (ahead > REACH && ahead < RING - REACH) continue;
        forkpoint_event(game->recorder, "gem", &world->gems[i].id, sizeof world->gems[i].id, FORKPOINT_HERE);
        ++runner->score;
        world->gems[i] = world->gems[--world->gem_count];
    }
}

void game_save(Game* game, World* buffer) {
    *buffer = game->world;
    forkpoint_save(game->recorder, buffer, buffer, sizeof *buffer);
}

void game_load(Game* game, const World* buffer) {
    game->world = *buffer;
    forkpoint_load(game->recorder, buffer);
}

void game_advance(Game* game, const Input inputs[PLAYERS]) {
    const forkpoint_tick tick = forkpoint_make_tick(inputs, sizeof(Input), PLAYERS);
    World* world = &game->world;
    forkpoint_guard(game->recorder, world, sizeof *world);
    forkpoint_advance(game->recorder, &tick);

    for (int player = 0; player < PLAYERS; ++player) {
        run(game, player, inputs[player]);
        collect(game, &world->runners[player]);
    }
    if (world->frame % GEM_INTERVAL == 0 && world->gem_count < MAX_GEMS) {
        world->gems[world->gem_count++] = (Gem){world->next_gem++, (int32_t)random_below(game, RING)};
    }
    ++world->frame;
    forkpoint_guard(game->recorder, world, sizeof *world);
}
