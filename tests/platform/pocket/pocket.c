/* pocket FILE [stay]: records 100 frames. With `stay` it then says so, and waits to be killed.
 * pocket --helper FILE [ARGUMENT...]: first starts a process that does that. With `hang` it then waits too.
 * pocket --crash: writes through a null pointer. */

#include <forkpoint/forkpoint.h>
#include <stdio.h>

#if defined(_WIN32)
#include <process.h>
#include <windows.h>
#else
#include <time.h>
#include <unistd.h>
#endif

static uint32_t world = 1;

static void advance(const forkpoint_tick* tick) {
    world = world * 31 + *(const uint8_t*)tick->inputs;
}

static void nap(void) {
#if defined(_WIN32)
    Sleep(10);
#else
    const struct timespec moment = {0, 10000000};
    nanosleep(&moment, NULL);
#endif
}

static void stay(void) {
    for (int naps = 0; naps < 60000; ++naps) nap();
}

static forkpoint_options make_options(void) {
    forkpoint_options options = forkpoint_make_options();
    options.game = "pocket";
    options.prediction_window = 0;
    options.overwrite = 1;
    return options;
}

static int fail(void) {
    puts(forkpoint_last_error());
    return 2;
}

static int play(const char* file, int stays) {
    const forkpoint_options options = make_options();
    forkpoint_recorder* recorder = NULL;
    if (forkpoint_open(file, &options, &recorder) != FORKPOINT_OK) return fail();
    forkpoint_observe(recorder, &world, sizeof world);
    for (uint8_t input = 0; input < 100; ++input) {
        const forkpoint_tick tick = forkpoint_make_tick(&input, 1, 1);
        forkpoint_advance(recorder, &tick);
        advance(&tick);
        forkpoint_observe(recorder, &world, sizeof world);
    }
    if (stays) {
        puts("played");
        fflush(stdout);
        stay();
    }
    return forkpoint_close(&recorder) == FORKPOINT_OK ? 0 : fail();
}

/* Returns once the helper is recording. */
static void start_helper(const char* program, const char* file) {
#if defined(_WIN32)
    _spawnl(_P_NOWAIT, program, "pocket", file, "stay", NULL);
#else
    (void)program;
    if (fork() == 0) _exit(play(file, 1));
#endif
    char queue[1024];
    snprintf(queue, sizeof queue, "%s-queue", file);
    FILE* made = NULL;
    while (!(made = fopen(queue, "rb"))) nap();
    fclose(made);
}

int main(int argc, char** argv) {
    if (argc > 2 && strcmp(argv[1], "--helper") == 0) start_helper(argv[0], argv[2]);
    if (argc > 1 && strcmp(argv[1], "--crash") == 0) *(volatile int*)argv[argc] = 0;
    if (argc > 3 && strcmp(argv[3], "hang") == 0) stay();
    const forkpoint_options options = make_options();
    const forkpoint_game game = {.advance = advance, .state = &world, .state_size = sizeof world};
    const int replayed = forkpoint_replay_main(argc, argv, &options, &game);
    if (replayed >= 0) return replayed;
    return argc > 1 ? play(argv[1], argc > 2) : 2;
}
