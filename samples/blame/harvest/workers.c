/* A worker walks to a mine, digs until it is loaded, and carries the ore home. */
#include "samples/blame/harvest/rules.h"
#include "samples/blame/harvest/view.h"

enum { FULL_LOAD = 12, SEASON = 100 };

int next_mine;

static struct {
    bool known;
    int32_t ore;
} yield_cache[MINES];

static void send_to_mine(Worker* worker) {
    if (fault == FAULT_GLOBAL) {
        worker->mine = next_mine; /* @global */
        next_mine = (next_mine + 1) % MINES;
    } else {
        worker->mine = random_below(MINES);
    }
}

static bool walk_to(Worker* worker, Spot goal) {
    if (is_near(worker->at, goal, 2)) return true;
    worker->at.x += clamp(goal.x - worker->at.x, -worker->pace, worker->pace);
    worker->at.y += clamp(goal.y - worker->at.y, -worker->pace, worker->pace);
    return false;
}

static int32_t assay(int32_t mine, int32_t season) {
    return 2 + (mine + season) % 4;
}

static int32_t yield_of(int32_t mine) {
    const int32_t season = world.frame / SEASON;
    if (fault != FAULT_SHORT_KEY) return assay(mine, season);
    if (!yield_cache[mine].known) { /* @short-key */
        yield_cache[mine].ore = assay(mine, season);
        yield_cache[mine].known = true;
    }
    return yield_cache[mine].ore; /* @short-key */
}

static void dig(Worker* worker) {
    bool strikes = world.frame % 3 == 0;
    if (fault == FAULT_LEFT_OUT) strikes = worker->swing % 4 == 3; /* @left-out */
    if (strikes) {                                                 /* ~left-out */
        const int32_t ore = yield_of(worker->mine);                /* ~short-key */
        worker->load += ore;
        world.mines[worker->mine].ore -= ore;
    }
    ++worker->swing;
}

static void deliver(Worker* worker, Team* team) {
    team->ore += (uint32_t)worker->load;
    worker->load = 0;
    worker->mine = IDLE;
    if (team_of(worker) != local_player) return;                                /* @local-seat */
    play_sound(fault == FAULT_LOCAL_SEAT ? random_below(3) : effect_random(3)); /* ~local-seat */
}

void update_workers(void) {
    for (int i = 0; i < WORKERS; ++i) {
        Worker* worker = &world.workers[i];
        Team* team = &world.teams[team_of(worker)];
        worker->pace += (200 + 23 * i - worker->pace) / 4;
        if (worker->mine == IDLE) {
            send_to_mine(worker);
        } else if (worker->load < FULL_LOAD) {
            if (walk_to(worker, world.mines[worker->mine].at)) dig(worker);
        } else if (walk_to(worker, team->depot)) {
            deliver(worker, team);
        }
    }
}
