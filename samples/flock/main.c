#include <stdio.h>
#include <stdlib.h>

#include "samples/flock/world.h"

static const char help[] =
    "Records two peers of the flock, in light mode. Each rolls back 4 frames in every 15th.\n"
    "Usage: flock [--full MAX_BYTES] DIR FRAMES [TICK]\n"
    "\n"
    "From TICK on, a gust that no load rewinds blows once a second, and the peers desync.\n"
    "--full records every state, within that budget for each file; 0 is none.\n"
    "\n"
    "Example:\n"
    "  flock match 3600 3000\n"
    "  forkpoint diff match/A.fprec match/B.fprec --game flock\n";

enum { WINDOW = 8, ROLLBACK = 4, ROLLBACK_EVERY = 15, GUST_EVERY = 60 };

typedef struct Game {
    World world;
    uint32_t tick;
} Game;

static Game game;
static unsigned long gusts_from = (unsigned long)-1;
static const char* max_bytes;

static void run_tick(const uint8_t inputs[PLAYERS]) {
    advance_units(game.world.units, UNITS, game.tick, inputs);
    /* It falls into B's rollbacks, and not into A's. */
    if (game.tick >= gusts_from && game.tick % GUST_EVERY == 5) blow_gust(&game.world);
    ++game.tick;
}

static forkpoint_options start_game(const char* first_gust) {
    if (first_gust) gusts_from = strtoul(first_gust, NULL, 10);
    start_units(game.world.units, UNITS);
    game.tick = 0;
    forkpoint_options options = forkpoint_make_options();
    options.game = "flock";
    options.layout = world_fields;
    options.state_size = sizeof(World);
    return options;
}

static int finish(forkpoint_recorder* recorder) {
    if (recorder && forkpoint_close(&recorder) == FORKPOINT_OK) return 0;
    fprintf(stderr, "flock: %s\n", forkpoint_last_error());
    return 2;
}

static Game saves[WINDOW];

static void save(forkpoint_recorder* recorder) {
    saves[game.tick % WINDOW] = game;
    forkpoint_save(recorder, &saves[game.tick % WINDOW], &game.world, sizeof(World));
}

static void play_until(forkpoint_recorder* recorder, uint32_t frame) {
    while (game.tick < frame) {
        const uint8_t inputs[PLAYERS] = {(uint8_t)(game.tick / 15 % 9), (uint8_t)(game.tick / 20 % 9)};
        const forkpoint_tick tick = forkpoint_make_tick(inputs, 1, PLAYERS);
        forkpoint_advance(recorder, &tick);
        run_tick(inputs);
        save(recorder);
    }
}

static int play(uint32_t seat, const char* folder, unsigned long frames, const char* first_gust) {
    const forkpoint_pair rules[] = {{first_gust ? "gusts-from" : NULL, first_gust}, {0}};
    forkpoint_options options = start_game(first_gust);
    options.peer = seat == 0 ? "A" : "B";
    options.options = rules;
    options.local_players = &seat;
    options.local_player_count = 1;
    options.prediction_window = WINDOW;
    options.offline = 1;
    options.light = !max_bytes;
    if (max_bytes) options.max_bytes = strtoull(max_bytes, NULL, 10);
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s.fprec", folder, options.peer);
    forkpoint_recorder* recorder = NULL;
    if (forkpoint_open(path, &options, &recorder) != FORKPOINT_OK) return finish(NULL);

    save(recorder);
    for (uint32_t frame = 1; frame <= frames; ++frame) {
        play_until(recorder, frame);
        if (frame % ROLLBACK_EVERY != (seat == 0 ? 0 : 7)) continue;
        game = saves[(frame - ROLLBACK) % WINDOW];
        forkpoint_load(recorder, &saves[game.tick % WINDOW]);
        play_until(recorder, frame);
    }
    return finish(recorder);
}

static int replay(forkpoint_recorder* recorder) {
    static Game slots[FORKPOINT_MAX_SLOTS];
    forkpoint_options options = start_game(forkpoint_replay_option(recorder, "gusts-from"));
    forkpoint_replay_begin(recorder, &options);
    for (const forkpoint_step* step; (step = forkpoint_replay_next(recorder));) {
        if (step->action == FORKPOINT_STEP_SAVE) {
            slots[step->slot] = game;
        } else if (step->action == FORKPOINT_STEP_LOAD) {
            game = slots[step->slot];
        } else if (step->action == FORKPOINT_STEP_OBSERVE) {
            forkpoint_observe(recorder, &game.world, sizeof(World));
        } else if (step->action == FORKPOINT_STEP_ADVANCE && step->tick->players == PLAYERS &&
                   step->tick->input_size == 1) {
            run_tick(step->tick->inputs);
        } else {
            forkpoint_replay_refuse(recorder, "the recording does not fit the flock");
        }
    }
    return finish(recorder);
}

int main(int argc, char** argv) {
    forkpoint_recorder* recorder = forkpoint_replay_open(argc, argv);
    if (recorder) return replay(recorder);

    if (argc == 2 && strcmp(argv[1], "--help") == 0) return fputs(help, stdout) < 0;
    if (argc == 2 && strcmp(argv[1], "--version") == 0) return printf("flock %s\n", forkpoint_version()) < 0;
    if (argc > 2 && strcmp(argv[1], "--full") == 0) {
        max_bytes = argv[2];
        argc -= 2;
        argv += 2;
    }
    const unsigned long frames = argc == 3 || argc == 4 ? strtoul(argv[2], NULL, 10) : 0;
    if (frames == 0 || frames > INT32_MAX) {
        fputs(help, stderr);
        return 2;
    }
    /* The inputs are scripted, so the peers need not run at the same time. */
    for (uint32_t seat = 0; seat < PLAYERS; ++seat) {
        if (play(seat, argv[1], frames, argv[3]) != 0) return 2;
    }
    return 0;
}
