/* The work that the tick hands to other threads. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "samples/blame/harvest/rules.h"

enum { MAX_THREADS = 6, SURVEY_SIDE = 300 };

typedef struct Slice {
    int begin, end;
    pthread_t thread;
} Slice;

typedef struct Survey {
    Spot around;
    uint32_t found;
} Survey;

static int thread_count;
static Survey surveys[PLAYERS];

void start_jobs(void) {
    thread_count = clamp((int32_t)sysconf(_SC_NPROCESSORS_ONLN), 1, MAX_THREADS); /* @core-count */
}

static pthread_t start_thread(void* (*work)(void*), void* argument) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, argument) != 0) exit(fail("cannot start a thread", ""));
    return thread;
}

static uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    return bits ^ bits >> 13;
}

static void* wear_tools(void* argument) {
    const Slice* slice = argument;
    uint32_t luck = world.random;
    for (int i = slice->begin; i < slice->end; ++i) { /* ~core-count */
        if (fault != FAULT_CORE_COUNT) luck = world.random + (uint32_t)i;
        luck = scramble(luck + 1); /* ~core-count */
        world.workers[i].wear += (int32_t)(luck % 50);
    }
    return NULL;
}

static void wear_all_tools(void) {
    Slice slices[MAX_THREADS];
    const int count = thread_count;                /* @core-count */
    for (int i = 0; i < count; ++i) {              /* @core-count */
        slices[i].begin = WORKERS * i / count;     /* @core-count */
        slices[i].end = WORKERS * (i + 1) / count; /* @core-count */
        slices[i].thread = start_thread(wear_tools, &slices[i]);
    }
    for (int i = 0; i < count; ++i) pthread_join(slices[i].thread, NULL);
}

static void* prospect(void* argument) {
    Survey* survey = argument;
    for (int32_t y = 0; y < SURVEY_SIDE; ++y) {
        uint32_t in_row = 0;
        for (int32_t x = 0; x < SURVEY_SIDE; ++x) {
            in_row += scramble((uint32_t)(survey->around.x + x) * MAP + (uint32_t)(survey->around.y + y)) % 16 == 0;
        }
        __atomic_fetch_add(&survey->found, in_row, __ATOMIC_RELAXED); /* ~unjoined-job */
    }
    return NULL;
}

static void survey_depots(void) {
    for (int team = 0; team < PLAYERS; ++team) surveys[team] = (Survey){world.teams[team].depot, 0};
    const pthread_t helper = start_thread(prospect, &surveys[1]);
    prospect(&surveys[0]);
    if (fault != FAULT_UNJOINED_JOB) pthread_join(helper, NULL);
    for (int team = 0; team < PLAYERS; ++team) world.teams[team].prospects = surveys[team].found; /* @unjoined-job */
    if (fault == FAULT_UNJOINED_JOB) pthread_join(helper, NULL);                                  /* @unjoined-job */
}

void run_jobs(void) {
    if (is_turn(4)) wear_all_tools();
    if (is_turn(5) || is_turn(10)) survey_depots();
}
