/* A game in C with its own rollback loop, a renderer and a placement preview. Words choose how it calls the recorder,
 * and what goes wrong on peer B.
 *
 *     town FILE SEAT TICK [WORD...]
 *
 * guard        makes the guard calls
 * saves-first  saves at the start of a frame, after the last one was drawn, and not straight after the tick
 * heap         keeps its world on the heap
 * packs        shows a static copy of its world, which the interface uses too
 * lockstep     never rolls back
 * animates     the renderer writes to a local member in every frame
 * keeps-pose   a load leaves that member as it is
 * highlights   the renderer writes to a compared member in every frame, which each tick resets
 * shakes       the renderer moves a worker before TICK
 * previews     the interface shows a preview from just before TICK on, and the tick reads it
 * forgets      from TICK on, the tick uses a counter that no load restores
 */
#include <forkpoint/forkpoint.h>
#include <stdlib.h>

enum { PLAYERS = 2, WORKERS = 4, HISTORY = 8, DEPTH = 3, ROLLBACK_EVERY = 10, FRAMES = 80 };

typedef struct Worker {
    uint32_t id;
    int32_t x;
    uint8_t highlighted;
    uint32_t pose;
} Worker;

typedef struct World {
    int32_t frame;
    Worker workers[WORKERS];
} World;

static const forkpoint_field worker_fields[] = {
    {FORKPOINT_MEMBER(Worker, id, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(Worker, x, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(Worker, highlighted, FORKPOINT_BOOL)},
    {FORKPOINT_MEMBER(Worker, pose, FORKPOINT_LOCAL)},
    {0},
};
static const forkpoint_field world_fields[] = {
    {FORKPOINT_MEMBER(World, frame, FORKPOINT_INT)},
    {FORKPOINT_ARRAY(World, workers, FORKPOINT_STRUCT), .fields = worker_fields},
    {0},
};

static char** words;
static forkpoint_recorder* recorder;
static World static_world;
static World* world = &static_world;
static World packed;
static World saves[FORKPOINT_MAX_SLOTS];
static long odd_tick;
static int forgets;
static int32_t unsaved_count;
static int preview_is_shown;

static int has(const char* word) {
    for (char** each = words; *each; ++each) {
        if (strcmp(*each, word) == 0) return 1;
    }
    return 0;
}

static forkpoint_options start_game(void) {
    if (has("heap")) world = calloc(1, sizeof *world);
    if (!world) abort();
    for (uint32_t id = 0; id < WORKERS; ++id) world->workers[id].id = id;
    forkpoint_options options = forkpoint_make_options();
    options.game = "town";
    options.layout = world_fields;
    options.state_size = sizeof(World);
    return options;
}

static void update_world(const uint8_t inputs[PLAYERS]) {
    for (int i = 0; i < WORKERS; ++i) {
        Worker* worker = &world->workers[i];
        worker->highlighted = 0;
        if (!preview_is_shown || i != 2) worker->x += 1 + inputs[i % PLAYERS];
    }
    if (forgets && world->frame >= odd_tick) world->workers[1].x += ++unsaved_count;
    ++world->frame;
}

static void save(void) {
    World* buffer = &saves[world->frame % HISTORY];
    *buffer = packed = *world;
    forkpoint_save(recorder, buffer, has("packs") ? &packed : world, sizeof *world);
}

static void step(void) {
    const uint8_t inputs[PLAYERS] = {(uint8_t)(world->frame / 7), (uint8_t)(world->frame / 11)};
    const forkpoint_tick tick = forkpoint_make_tick(inputs, 1, PLAYERS);
    if (has("saves-first")) save();
    if (has("guard")) forkpoint_guard(recorder, world, sizeof *world);
    forkpoint_advance(recorder, &tick);
    update_world(inputs);
    if (has("guard")) forkpoint_guard(recorder, world, sizeof *world);
    if (!has("saves-first")) save();
}

static void roll_back(void) {
    const World* buffer = &saves[(world->frame - DEPTH) % HISTORY];
    const uint32_t pose = world->workers[0].pose;
    *world = *buffer;
    if (has("keeps-pose")) world->workers[0].pose = pose;
    forkpoint_load(recorder, buffer);
    for (int i = 0; i < DEPTH; ++i) step();
}

static void draw(void) {
    if (has("animates")) ++world->workers[0].pose;
    if (has("highlights")) world->workers[world->frame % WORKERS].highlighted = 1;
    if (world->frame != odd_tick) return;
    if (has("shakes")) ++world->workers[2].x;
    preview_is_shown = has("previews");
    if (preview_is_shown) packed.workers[2].x = -1;
}

static int play(const char* file, uint32_t seat, const char* tick) {
    const forkpoint_pair rules[] = {{"tick", tick}, {"forgets", forgets ? "yes" : "no"}, {0}};
    forkpoint_options options = start_game();
    options.options = rules;
    options.local_players = &seat;
    options.local_player_count = 1;
    options.prediction_window = DEPTH;
    options.offline = options.overwrite = 1;
    if (forkpoint_open(file, &options, &recorder) != FORKPOINT_OK) return 2;
    if (!has("saves-first")) save();
    while (world->frame < FRAMES) {
        step();
        if (seat == 0) continue;
        draw();
        if (world->frame % ROLLBACK_EVERY == 0 && !has("lockstep")) roll_back();
    }
    return forkpoint_close(&recorder) == FORKPOINT_OK ? 0 : 2;
}

static int replay(void) {
    const char* tick = forkpoint_replay_option(recorder, "tick");
    const char* rule = forkpoint_replay_option(recorder, "forgets");
    odd_tick = tick ? strtol(tick, NULL, 10) : 0;
    forgets = rule && strcmp(rule, "yes") == 0;
    const forkpoint_options options = start_game();
    forkpoint_replay_begin(recorder, &options);
    for (const forkpoint_step* next; (next = forkpoint_replay_next(recorder));) {
        if (next->action == FORKPOINT_STEP_SAVE) {
            saves[next->slot] = *world;
        } else if (next->action == FORKPOINT_STEP_LOAD) {
            *world = saves[next->slot];
        } else if (next->action == FORKPOINT_STEP_OBSERVE) {
            forkpoint_observe(recorder, world, sizeof *world);
        } else if (next->action == FORKPOINT_STEP_ADVANCE && next->tick->players == PLAYERS &&
                   next->tick->input_size == 1) {
            update_world(next->tick->inputs);
        } else {
            forkpoint_replay_refuse(recorder, "this game cannot do such a step");
        }
    }
    return forkpoint_close(&recorder) == FORKPOINT_OK ? 0 : 2;
}

int main(int argc, char** argv) {
    words = argv;
    recorder = forkpoint_replay_open(argc, argv);
    if (recorder) return replay();
    if (argc < 4) return 2;
    odd_tick = strtol(argv[3], NULL, 10);
    forgets = has("forgets");
    return play(argv[1], strcmp(argv[2], "0") != 0, argv[3]);
}
