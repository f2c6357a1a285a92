#include "samples/plain_c/replay.h"

#include <stdio.h>

#include "samples/plain_c/game.h"

static void do_step(Game* game, const forkpoint_step* step) {
    static World slots[FORKPOINT_MAX_SLOTS];
    switch (step->action) {
        case FORKPOINT_STEP_SAVE: game_save(game, &slots[step->slot]); break;
        case FORKPOINT_STEP_LOAD: game_load(game, &slots[step->slot]); break;
        case FORKPOINT_STEP_OBSERVE: forkpoint_observe(game->recorder, &game->world, sizeof game->world); break;
        case FORKPOINT_STEP_ADVANCE:
            if (step->tick->players == PLAYERS && step->tick->input_size == sizeof(Input)) {
                game_advance(game, step->tick->inputs);
            } else {
                forkpoint_replay_refuse(game->recorder, "the recorded inputs are not this game's");
            }
            break;
        default: forkpoint_replay_refuse(game->recorder, "this game cannot do such a step");
    }
}

int run_replay(forkpoint_recorder* replay) {
    const char* fixed = forkpoint_replay_option(replay, "fixed");
    Game game;
    game_start(&game, fixed && strcmp(fixed, "yes") == 0);
    game.recorder = replay;

    const forkpoint_options options = game_options();
    forkpoint_replay_begin(replay, &options);
    for (const forkpoint_step* step; (step = forkpoint_replay_next(replay));) do_step(&game, step);

    if (forkpoint_close(&replay) == FORKPOINT_OK) return 0;
    fprintf(stderr, "plain-c: %s\n", forkpoint_last_error());
    return 2;
}
