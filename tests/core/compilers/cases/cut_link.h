/* A healthy game of two players whose link is cut, for the recipes of docs/own-netcode.md to record. */

#include <forkpoint/forkpoint.h>
#include <stdbool.h>
#include <stdlib.h>

/* The last tick for which the other player's input arrives is CUT - 1. */
enum { PLAYERS = 2, SPECTATOR = 2, WINDOW = 8, CUT = 100, END = 200 };

typedef uint8_t Input;
typedef struct World {
    uint32_t history;
} World;

static World world;
static forkpoint_recorder* recorder;
/* A player's number, or SPECTATOR, who watches player 0. */
static int seat;
/* Whether the library has given up on the other player. */
static bool given_up;

static uint32_t checksum_of(const World* state) {
    return state->history;
}

static void update_world(const Input* inputs, int disconnected) {
    (void)disconnected;
    world.history = world.history * 31 + inputs[0] * 7U + inputs[1];
}

static int other_player(void) {
    return seat == 1 ? 0 : 1;
}

/* After the cut the library repeats the last input as its guess, and once it has given up it invents zeros. */
static void inputs_of(int tick, Input* inputs) {
    for (int player = 0; player < PLAYERS; ++player) {
        const bool missing = player == other_player() && tick >= CUT;
        inputs[player] = (Input)(missing && given_up ? 0 : 1 + ((missing ? CUT - 1 : tick) + player) % 200);
    }
}

static void stop_recording(void) {
    if (recorder && forkpoint_close(&recorder) != FORKPOINT_OK) exit(3);
}

/* The arguments are the file and the seat. */
static void start_recording(char** argv) {
    seat = atoi(argv[2]);
    forkpoint_options options = forkpoint_make_options();
    options.prediction_window = seat == SPECTATOR ? 0 : WINDOW;
    options.offline = 1;
    if (forkpoint_open(argv[1], &options, &recorder) != FORKPOINT_OK) exit(2);
    forkpoint_observe(recorder, &world, sizeof world);
}
