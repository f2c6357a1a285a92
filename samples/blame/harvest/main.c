/* All of the game's calls to Forkpoint: save, load and advance, and the replay loop. */
#include <fenv.h>
#include <stdio.h>

#include "samples/blame/common/machine.h"
#include "samples/blame/common/netcode.h"
#include "samples/blame/harvest/layout.h"
#include "samples/blame/harvest/rules.h"
#include "samples/blame/harvest/view.h"

static forkpoint_recorder* recorder;
static World saves[FORKPOINT_MAX_SLOTS];

static void on_save(void* match, int slot) {
    (void)match;
    saves[slot] = world;
    forkpoint_save(recorder, &saves[slot], &world, sizeof world);
}

static void on_load(void* match, int slot) {
    (void)match;
    load_game(&saves[slot]);
    forkpoint_load(recorder, &saves[slot]);
}

static void on_advance(void* match, const Input inputs[PLAYERS]) {
    (void)match;
    if (fault != FAULT_ROUNDING_MODE) fesetround(FE_TONEAREST);
    const forkpoint_tick tick = forkpoint_make_tick(inputs, sizeof(Input), PLAYERS);
    forkpoint_advance(recorder, &tick);
    update_game(inputs);
}

static void on_draw(void* match, int frame) {
    draw_game();
    present(match, frame);
}

static bool on_welcome(void* match, int slot) {
    return send_state(match, &saves[slot], sizeof(World));
}

static int close_recorder(void) {
    return forkpoint_close(&recorder) == FORKPOINT_OK ? 0 : fail(forkpoint_last_error(), "");
}

static int play(Match* match) {
    sit_in_lobby(match);
    start_game(match->seed, match->seat);
    if (first_frame(match) > 0) {
        World received;
        const size_t size = receive_state(match, &received, sizeof received);
        if (size != sizeof received) return size == 0 ? 2 : fail("the state that A has left is another game's", "");
        adopt_game(&received);
    }

    char seed[16];
    snprintf(seed, sizeof seed, "%u", match->seed);
    const forkpoint_pair rules[] = {{"seed", seed}, {0}};
    const uint32_t seat = (uint32_t)match->seat;
    forkpoint_options options = game_options();
    options.peer = peer_name(match);
    options.options = rules;
    options.local_players = &seat;
    options.local_player_count = 1;
    options.prediction_window = MAX_LAG;
    options.first_frame = first_frame(match);
    options.offline = 1; /* This match is not played in real time. */
    options.overwrite = match->force;
    const forkpoint_result opened = forkpoint_open(recording_path(match), &options, &recorder);
    if (opened == FORKPOINT_ALREADY_EXISTS) return fail(recording_path(match), " exists; pass --force to replace it");
    if (opened != FORKPOINT_OK) return fail(forkpoint_last_error(), "");

    const Callbacks callbacks = {match, on_save, on_load, on_advance, on_draw, on_welcome};
    const int rollbacks = play_match(match, &callbacks);
    if (rollbacks >= 0) forkpoint_confirm(recorder, match->frames);
    if (close_recorder() != 0 || rollbacks < 0) return 2;
    printf("%s: %d frames, %d rollbacks, gold %u and %u\n", recording_path(match), match->frames, rollbacks,
           world.teams[0].gold, world.teams[1].gold);
    return 0;
}

static void do_step(const forkpoint_step* step) {
    if (step->action == FORKPOINT_STEP_SAVE) {
        on_save(NULL, (int)step->slot);
    } else if (step->action == FORKPOINT_STEP_LOAD) {
        on_load(NULL, (int)step->slot);
    } else if (step->action == FORKPOINT_STEP_OBSERVE) {
        forkpoint_observe(recorder, &world, sizeof world);
    } else if (step->action == FORKPOINT_STEP_ADVANCE && step->tick->players == PLAYERS &&
               step->tick->input_size == sizeof(Input)) {
        on_advance(NULL, step->tick->inputs);
    } else if (step->action == FORKPOINT_STEP_ADOPT && step->state_size == sizeof world) {
        adopt_game(step->state);
    } else {
        forkpoint_replay_refuse(recorder, "the recording does not fit this game");
    }
}

static int replay(void) {
    uint32_t seed = 0;
    if (!read_number(forkpoint_replay_option(recorder, "seed"), UINT32_MAX, &seed)) {
        forkpoint_replay_refuse(recorder, "the recording has no seed");
        return close_recorder();
    }
    start_game(seed, forkpoint_replay_is_local(recorder, 1));
    const forkpoint_options options = game_options();
    forkpoint_replay_begin(recorder, &options);
    for (const forkpoint_step* step; (step = forkpoint_replay_next(recorder));) do_step(step);
    return close_recorder();
}

int main(int argc, char** argv) {
    const Program program = {"harvest", "A game in plain C with its own netcode, and bugs that no checkpoint is near.",
                             forkpoint_version(), false};
    Match match;
    const int code = read_command_line(&program, argc, argv, &match);
    if (code != GO_ON) return code;
    fault = match.fault;
    recorder = forkpoint_replay_open(argc, argv);
    return recorder ? replay() : play(&match);
}
