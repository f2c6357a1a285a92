/* A model of the order in which GGPO calls a game when a peer is lost. recipe.inc is the manual's code. */

#include "cut_link.h"

typedef struct GGPOSession {
    int frame;
    unsigned char* saves[END + 1];
} GGPOSession;
#define GGPO_SUCCEEDED(result) ((result) == 0)

static int ggpo_synchronize_input(GGPOSession* session, void* inputs, int size, int* disconnected) {
    inputs_of(session->frame, inputs);
    /* A spectator is not told. */
    *disconnected = given_up && session->frame >= CUT && seat != SPECTATOR ? 1 << other_player() : 0;
    return size == PLAYERS ? 0 : 1;
}
static void ggpo_advance_frame(GGPOSession* session);

#include "recipe.inc"

static void save(GGPOSession* session) {
    int length = 0;
    int checksum = 0;
    save_game_state(&session->saves[session->frame], &length, &checksum, session->frame);
}

static void ggpo_advance_frame(GGPOSession* session) {
    ++session->frame;
    if (seat == SPECTATOR) {
        forkpoint_observe(recorder, &world, sizeof world);
    } else {
        save(session);
    }
}

int main(int argc, char** argv) {
    static GGPOSession session;
    if (argc < 3) return 2;
    start_recording(argv);
    if (seat != SPECTATOR) {
        save(&session);
        while (session.frame < CUT + WINDOW) run_one_frame(&session);
        /* It goes back to the last tick that it has, and only afterwards sends its event. */
        session.frame = CUT - 1;
        load_game_state(session.saves[session.frame], sizeof world);
    }
    given_up = true;
    while (session.frame < END) run_one_frame(&session);
    stop_recording();
    return 0;
}
