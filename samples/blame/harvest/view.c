#include "samples/blame/harvest/view.h"

#include <stdlib.h>
#include <time.h>

#include "samples/blame/harvest/rules.h"

enum { MAX_SPARKS = 128 };

typedef struct Spark {
    Spot at, speed;
    int32_t life;
} Spark;

typedef struct Quad {
    struct Quad* next;
    Spot corners[4];
    uint32_t colour;
} Quad;

int local_player;
Camera camera;
Interface ui;
Statistics statistics;

static Spark* sparks;
static uint32_t sparks_made;
static uint32_t effect_bits;
static int32_t last_sound;
static Quad* draw_list;

uint64_t microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);                                 /* @clock */
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000; /* @clock */
}

void start_view(int seat) {
    local_player = seat;
    camera = (Camera){.left = seat * MAP / 2, .right = (seat + 1) * MAP / 2};
    sparks = allocate(MAX_SPARKS * sizeof(Spark));
    effect_bits = (uint32_t)microseconds();
}

int32_t effect_random(int32_t bound) {
    effect_bits = effect_bits * 22695477U + 1;
    return (int32_t)(effect_bits >> 12) % bound;
}

void add_sparks(Spot at, int32_t count) {
    while (count-- > 0) sparks[sparks_made++ % MAX_SPARKS] = (Spark){at, {effect_random(65) - 32, -20}, 30};
    camera.shake += 4;
}

void play_sound(int32_t sound) {
    statistics.sounds_played += sound != last_sound;
    last_sound = sound;
}

static void draw_quad(Spot at, int32_t size, uint32_t colour) {
    const int32_t x = at.x - camera.left + effect_random(camera.shake + 1);
    Quad* quad = allocate(sizeof *quad);
    *quad = (Quad){draw_list, {{x, at.y}, {x + size, at.y}, {x + size, at.y + size}, {x, at.y + size}}, colour};
    draw_list = quad;
}

static void draw_health_bar(Worker* worker) {
    if (fault == FAULT_RENDERER_WRITES && worker->hp < 90) worker->hp -= worker->hp % 10; /* @renderer-writes */
    draw_quad(worker->at, worker->hp - worker->hp % 10, 0x00FF00);
}

/** B plays with the mouse and with health bars; A does not. */
static void update_interface(void) {
    const Spot cursor = world.teams[local_player].cursor;
    ui.health_bars = ui.preview.shown = local_player == 1;
    ui.preview.at = (Spot){cursor.x - cursor.x % CELL + CELL / 2, cursor.y};
}

void draw_game(void) {
    update_interface();
    for (int i = 0; i < WORKERS; ++i) {
        draw_quad(world.workers[i].at, CELL + (int32_t)(world.workers[i].swing % 4), 0xC08040);
        if (ui.health_bars) draw_health_bar(&world.workers[i]);
    }
    for (uint32_t i = 0; i < sparks_made && i < MAX_SPARKS; ++i) {
        Spark* spark = &sparks[i];
        if (spark->life == 0) continue;
        --spark->life;
        spark->at = (Spot){spark->at.x + spark->speed.x, spark->at.y + spark->speed.y++};
        draw_quad(spark->at, 16, 0xFFFF00);
    }
    if (ui.preview.shown) draw_quad(ui.preview.at, 2 * CELL, 0x8080FF);
    while (draw_list) {
        Quad* drawn = draw_list;
        draw_list = drawn->next;
        free(drawn);
    }
    camera.shake /= 2;
    ++statistics.frames_drawn;
}
