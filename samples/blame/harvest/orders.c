/* What the players do: move the cursor, fire shells at it, and move the depot to it. */
#include "samples/blame/harvest/rules.h"
#include "samples/blame/harvest/view.h"

enum { CURSOR_SPEED = 150, FUSE = 20, BLAST_CELLS = 9 };

static void fire(Team* team) {
    world.shells[world.shells_fired++ % SHELLS] = (Shell){team->cursor, FUSE};
    uint32_t now = (uint32_t)world.frame * 16;
    if (fault == FAULT_CLOCK) now = (uint32_t)(microseconds() / 1000); /* @clock */
    team->fired_at = now;
}

static void build_depot(Team* team) {
    Spot site = team->cursor;
    if (fault == FAULT_PREVIEW && ui.preview.shown) site = ui.preview.at; /* @preview */
    team->depot = site;                                                   /* @preview */
}

void obey(Team* team, Input input) {
    const int32_t dx = !!(input & RIGHT) - !!(input & LEFT);
    const int32_t dy = !!(input & DOWN) - !!(input & UP);
    team->cursor.x = clamp(team->cursor.x + dx * CURSOR_SPEED, 0, MAP - 1);
    team->cursor.y = clamp(team->cursor.y + dy * CURSOR_SPEED, 0, MAP - 1);
    if (input & FIRE) fire(team);
    if (input & BUILD) build_depot(team);
}

static void explode(Spot at) {
    ++world.craters;
    for (int i = 0; i < WORKERS; ++i) {
        Worker* worker = &world.workers[i];
        if (is_near(worker->at, at, BLAST_CELLS)) worker->hp = clamp(worker->hp - 7, 1, 100);
    }
    if (at.x < camera.left || at.x >= camera.right) return;                           /* @camera */
    add_sparks(at, 4 + (fault == FAULT_CAMERA ? random_below(8) : effect_random(8))); /* ~camera */
}

void update_shells(void) {
    for (int i = 0; i < SHELLS; ++i) {
        Shell* shell = &world.shells[i];
        if (shell->fuse > 0 && --shell->fuse == 0) explode(shell->target); /* @shallow-pool */
    }
}
