/* rough-game HABIT DIR [PEER]: a game with an unsaved static, which may misbehave once it is traced. With a PEER it
 * plays, into DIR. In a replay it lists its processes in DIR/processes. */
#include <forkpoint/forkpoint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FRAMES = 30, PAYDAY = 20 };

typedef struct World {
    char banner[8];
    uint32_t frame;
    uint32_t gold;
    uint32_t best;
} World;

static World world;
static World staged;
static forkpoint_recorder* recorder;
static const char* habit;
static const char* folder;
static int is_traced;
static uint32_t wage = 3;

static int has_habit(const char* name) {
    return strcmp(habit, name) == 0;
}

static FILE* open_in_folder(const char* name, const char* mode) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, mode);
}

static void list_process(void) {
    FILE* list = open_in_folder("processes", "a");
    fprintf(list, "%d\n", getpid());
    fclose(list);
}

static int has_tracer(void) {
    char status[4096] = {0};
    FILE* file = fopen("/proc/self/status", "r");
    const size_t size = fread(status, 1, sizeof status - 1, file);
    fclose(file);
    return size > 0 && !strstr(status, "TracerPid:\t0\n");
}

static void hang(void) {
    list_process();
    fclose(open_in_folder("hanging", "w"));
    for (;;) pause();
}

static void misbehave(void) {
    if (has_habit("crash")) abort();
    if (has_habit("hang")) hang();
    if (has_habit("cheat")) world.gold += 1000;
    if (!has_habit("fork")) return;
    const pid_t helper = fork();
    if (helper == 0) {
        if (fork() == 0 && setsid() > 0) hang();
        _exit(0);
    }
    waitpid(helper, NULL, 0);
}

/* Only a run that has not been here before has to make room, so the runs store the prize on different paths. */
__attribute__((noinline)) static void book_prize(uint32_t prize) {
    static uint32_t* volatile ledger;
    static uint32_t* volatile next;
    if (next) {
        *next++ = prize;
        *(volatile uint32_t*)&world.gold = prize;
        return;
    }
    *(volatile uint32_t*)&world.gold = prize;
    if (ledger) abort();
    next = ledger = calloc(FRAMES, sizeof prize);
}

static void run_tick(void) {
    if (world.frame >= PAYDAY && has_habit("lottery")) {
        book_prize((uint32_t)rand() % 1000);
        /* With AVX-512 this is one masked store, as wide as the whole world. */
        memset(world.banner, 0, strlen(habit));
    } else if (world.frame >= PAYDAY) {
        if (is_traced) misbehave();
        world.gold += wage;
        wage = 2 * world.frame;
        world.best = *(volatile uint32_t*)&world.gold;
    }
    ++world.frame;
    if (has_habit("staging")) staged = *(volatile World*)&world;
}

static void show(const void* token) {
    char text[64];
    const int length = snprintf(text, sizeof text, "{\"frame\":%u,\"gold\":%u}", world.frame, world.gold);
    const void* state = has_habit("json") ? (const void*)text : has_habit("staging") ? &staged : &world;
    const size_t size = has_habit("json") ? (size_t)length : sizeof world;
    if (token) {
        forkpoint_save(recorder, token, state, size);
    } else {
        forkpoint_observe(recorder, state, size);
    }
}

static void replay(const forkpoint_options* options) {
    static World slots[FORKPOINT_MAX_SLOTS];
    list_process();
    is_traced = has_tracer();
    if (is_traced && has_habit("quit")) exit(7);
    forkpoint_replay_begin(recorder, options);
    for (const forkpoint_step* step; (step = forkpoint_replay_next(recorder));) {
        if (step->action == FORKPOINT_STEP_SAVE) slots[step->slot] = world;
        if (step->action == FORKPOINT_STEP_LOAD) staged = world = slots[step->slot];
        if (step->action == FORKPOINT_STEP_OBSERVE) show(NULL);
        if (step->action == FORKPOINT_STEP_ADVANCE) run_tick();
    }
}

static void play(forkpoint_options options, const char* peer) {
    static World saves[FRAMES + 1];
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s.fprec", folder, peer);
    options.peer = peer;
    options.prediction_window = 4;
    options.offline = 1;
    if (forkpoint_open(path, &options, &recorder) != FORKPOINT_OK) exit(2);
    for (int rolls_back = *peer == 'B'; world.frame < FRAMES;) {
        saves[world.frame] = world;
        show(&saves[world.frame]);
        if (rolls_back && world.frame == PAYDAY + 2) {
            rolls_back = 0;
            staged = world = saves[PAYDAY];
            forkpoint_load(recorder, &saves[PAYDAY]);
        }
        const uint8_t input = 0;
        const forkpoint_tick tick = forkpoint_make_tick(&input, 1, 1);
        forkpoint_advance(recorder, &tick);
        run_tick();
    }
}

int main(int argc, char** argv) {
    static const forkpoint_field fields[] = {{FORKPOINT_MEMBER(World, frame, FORKPOINT_UINT)},
                                             {FORKPOINT_MEMBER(World, gold, FORKPOINT_UINT)},
                                             {FORKPOINT_MEMBER(World, best, FORKPOINT_UINT)},
                                             {0}};
    if (argc < 4) return 2;
    habit = argv[1];
    folder = argv[2];
    forkpoint_options options = forkpoint_make_options();
    options.game = "rough";
    options.json = has_habit("json");
    if (!options.json && !has_habit("raw")) {
        options.layout = fields;
        options.state_size = sizeof world;
    }
    recorder = forkpoint_replay_open(argc, argv);
    if (recorder) {
        replay(&options);
    } else {
        play(options, argv[3]);
    }
    return forkpoint_close(&recorder) == FORKPOINT_OK ? 0 : 2;
}
