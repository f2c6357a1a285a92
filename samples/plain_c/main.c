#include <stdio.h>
#include <stdlib.h>

#include "samples/plain_c/netcode.h"

static const char help[] =
    "A game in plain C with its own rollback loop, and one variable that it forgets to save.\n"
    "Usage: plain-c --out DIR [OPTIONS]\n"
    "\n"
    "  --out DIR    Record two peers into DIR/A.fprec and DIR/B.fprec\n"
    "  --frames N   How many ticks to play (default 600)\n"
    "  --fixed      Save the variable, so that the peers agree\n"
    "  --force      Replace existing recordings\n"
    "  --version    Show the version\n"
    "  --help       Show this text\n"
    "\n"
    "Example:\n"
    "  plain-c --out match\n"
    "  forkpoint diff match/A.fprec match/B.fprec --game plain-c\n";

enum { MAX_FRAMES = 100000000, GO_ON = -1 };

typedef struct Arguments {
    const char* out;
    long frames;
    bool fixed;
    bool force;
} Arguments;

static int fail(const char* message, const char* detail) {
    fprintf(stderr, "plain-c: %s%s\n", message, detail);
    return 2;
}

/** Returns GO_ON, or the exit code if the program is done. */
static int parse_arguments(int argc, char** argv, Arguments* arguments) {
    for (int i = 1; i < argc; ++i) {
        const char* flag = argv[i];
        if (strcmp(flag, "--help") == 0 || strcmp(flag, "-h") == 0) return fputs(help, stdout) < 0;
        if (strcmp(flag, "--version") == 0) return printf("plain-c %s\n", forkpoint_version()) < 0;
        if (strcmp(flag, "--fixed") == 0) {
            arguments->fixed = true;
        } else if (strcmp(flag, "--force") == 0) {
            arguments->force = true;
        } else if (strcmp(flag, "--out") == 0 && i + 1 < argc) {
            arguments->out = argv[++i];
        } else if (strcmp(flag, "--frames") == 0 && i + 1 < argc) {
            char* end = NULL;
            arguments->frames = strtol(argv[++i], &end, 10);
            if (*end || arguments->frames < 1 || arguments->frames > MAX_FRAMES) {
                return fail("--frames needs a number from 1 to 100000000, not ", argv[i]);
            }
        } else {
            return fail("see --help; this option is unknown or lacks its value: ", flag);
        }
    }
    return arguments->out && *arguments->out ? GO_ON : fail("say where to record with --out DIR; see --help", "");
}

/** Each player turns round every 70 frames, and dashes in a rhythm of its own. The bug shows only when the rhythms
 * meet, and one player's press rolls the other's dash back. */
static Input scripted_input(int player, long frame) {
    const long time = frame + 31 * player;
    const long beat = time % (97 - 16 * player);
    return (Input)((time / 70 % 2 ? LEFT : RIGHT) | (beat >= 60 && beat < 79 ? DASH : 0));
}

static int start_peer(Peer* peer, uint32_t seat, const Arguments* arguments) {
    peer->seat = (int)seat;
    game_start(&peer->game, arguments->fixed);

    const forkpoint_pair rules[] = {{"fixed", arguments->fixed ? "yes" : "no"}, {0}};
    forkpoint_options options = game_options();
    options.peer = seat == 0 ? "A" : "B";
    options.options = rules;
    options.local_players = &seat;
    options.local_player_count = 1;
    options.prediction_window = LATENCY;
    options.offline = 1; /* This match is not played in real time. */
    options.overwrite = arguments->force;

    char path[FILENAME_MAX];
    if (snprintf(path, sizeof path, "%s/%s.fprec", arguments->out, options.peer) >= FILENAME_MAX) {
        return fail("the folder's name is too long", "");
    }
    const forkpoint_result opened = forkpoint_open(path, &options, &peer->game.recorder);
    if (opened == FORKPOINT_ALREADY_EXISTS)
        return fail(path, ": the file exists; choose another folder, or pass --force");
    return opened == FORKPOINT_OK ? 0 : fail(forkpoint_last_error(), "");
}

static int play(Peer* peer, uint32_t seat, const Arguments* arguments) {
    if (start_peer(peer, seat, arguments) != 0) return 2;
    for (long frame = 0; frame < arguments->frames; ++frame) {
        if (frame >= LATENCY) peer_receive(peer, scripted_input(1 - peer->seat, frame - LATENCY));
        peer_step(peer, scripted_input(peer->seat, frame));
    }
    if (forkpoint_close(&peer->game.recorder) != FORKPOINT_OK) return fail(forkpoint_last_error(), "");
    const Runner* runners = peer->game.world.runners;
    const char name = seat == 0 ? 'A' : 'B';
    printf("%s/%c.fprec: %ld frames, %d rollbacks, scores %d and %d\n", arguments->out, name, arguments->frames,
           peer->rollbacks, runners[0].score, runners[1].score);
    return 0;
}

static Game replayed;

static void start_replay(forkpoint_recorder* replay) {
    const char* fixed = forkpoint_replay_option(replay, "fixed");
    game_start(&replayed, fixed && strcmp(fixed, "yes") == 0);
    replayed.recorder = replay;
}

static void save_replay(void* buffer) {
    game_save(&replayed, buffer);
}

static void load_replay(const void* buffer) {
    game_load(&replayed, buffer);
}

static void advance_replay(const forkpoint_tick* tick) {
    game_advance(&replayed, tick->inputs);
}

int main(int argc, char** argv) {
    const forkpoint_options options = game_options();
    const forkpoint_game game = {.start = start_replay,
                                 .save = save_replay,
                                 .load = load_replay,
                                 .advance = advance_replay,
                                 .state = &replayed.world,
                                 .players = PLAYERS,
                                 .input_size = sizeof(Input)};
    const int replay_code = forkpoint_replay_main(argc, argv, &options, &game);
    if (replay_code >= 0) return replay_code;

    Arguments arguments = {.frames = 600};
    const int code = parse_arguments(argc, argv, &arguments);
    if (code != GO_ON) return code;

    /* The inputs are scripted, so the peers need not run at the same time. */
    static Peer peers[PLAYERS];
    for (uint32_t seat = 0; seat < PLAYERS; ++seat) {
        if (play(&peers[seat], seat, &arguments) != 0) return 2;
    }
    return 0;
}
