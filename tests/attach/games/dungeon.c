/* A game of globals and a list on the heap, around the table of docs/scattered.md. */
#include "dungeon.h"

#include <forkpoint/forkpoint.h>
#include <stdlib.h>
#include <unistd.h>

static int level_time;
static Player players[PLAYERS];
static Monster* monsters;
static int turn; /* A save forgets it, unless MENDED is defined. */

#include "regions.inc"

typedef struct Saved {
    int level_time, turn, count, targets[PLAYERS];
    Monster monsters[16];
} Saved;

static void spawn(int id, int hp) {
    Monster* monster = malloc(sizeof *monster + (size_t)getpid() % 64);
    *monster = (Monster){monsters, id, hp, monster};
    monsters = monster;
}

static Monster* monster_with(int id) {
    Monster* monster = monsters;
    while (monster && monster->id != id) monster = monster->next;
    return monster;
}

static void new_game(void) {
    for (int id = 1; id <= 7; ++id) spawn(id, 100);
}

static void update_world(const Input* inputs) {
    if (++level_time % 25 == 0) spawn(100 + level_time, 50);
    for (int player = 0; player < PLAYERS; ++player) {
        if (inputs[player] == 3) players[player].target = monster_with(1 + ++turn % 7);
        if (inputs[player] == 1 && players[player].target) players[player].target->hp -= 1;
    }
}

static void save_world(void* buffer) {
    Saved* saved = buffer;
    *saved = (Saved){level_time, turn};
    for (const Monster* monster = monsters; monster; monster = monster->next)
        saved->monsters[saved->count++] = *monster;
    for (int player = 0; player < PLAYERS; ++player)
        saved->targets[player] = players[player].target ? players[player].target->id : 0;
}

static void load_world(const void* buffer) {
    const Saved* saved = buffer;
    while (monsters) {
        Monster* next = monsters->next;
        free(monsters);
        monsters = next;
    }
    level_time = saved->level_time;
#ifdef MENDED
    turn = saved->turn;
#endif
    for (int i = saved->count; i-- > 0;) spawn(saved->monsters[i].id, saved->monsters[i].hp);
    for (int player = 0; player < PLAYERS; ++player) players[player].target = monster_with(saved->targets[player]);
}

#include "netcode.h"

static forkpoint_recorder* recorder;
static forkpoint_options options;

void on_match_start(void) {
    forkpoint_open("recordings/", &options, &recorder);
}

void on_match_end(void) {
    if (forkpoint_close(&recorder) != FORKPOINT_OK) abort();
}

void on_save(const void* buffer) {
    forkpoint_save(recorder, buffer, NULL, 0);
}

void on_load(const void* buffer) {
    forkpoint_load(recorder, buffer);
}

void on_advance(const Input* inputs) {
    const forkpoint_tick tick = forkpoint_make_tick(inputs, sizeof(Input), PLAYERS);
    forkpoint_advance(recorder, &tick);
}

static void start(forkpoint_recorder* replay) {
    (void)replay;
    new_game();
}

static void advance(const forkpoint_tick* tick) {
    update_world(tick->inputs);
}

int main(int argc, char** argv) {
    options = forkpoint_make_options();
    options.layout = regions;
    const forkpoint_game game = {
        .start = start, .save = save_world, .load = load_world, .advance = advance, .save_size = sizeof(Saved)};
    const int code = forkpoint_replay_main(argc, argv, &options, &game);
    return code >= 0 ? code : play();
}
