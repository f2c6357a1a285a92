/* What one player sees and hears. None of it is saved. */
#ifndef HARVEST_VIEW_H
#define HARVEST_VIEW_H

#include "samples/blame/harvest/world.h"

typedef struct Camera {
    int32_t left, right;
    int32_t shake;
} Camera;

typedef struct Interface {
    bool health_bars;
    /** Where the depot would go, while the player drags it with the mouse. */
    struct {
        bool shown;
        Spot at;
    } preview;
} Interface;

typedef struct Statistics {
    uint64_t frames_drawn;
    uint64_t ticks_run;
    uint64_t loads;
    uint64_t microseconds_in_ticks;
    uint32_t sounds_played;
} Statistics;

extern int local_player;
extern Camera camera;
extern Interface ui;
extern Statistics statistics;

uint64_t microseconds(void);

void start_view(int seat);
/** A number for effects, from a generator of their own. */
int32_t effect_random(int32_t bound);
void add_sparks(Spot at, int32_t count);
void play_sound(int32_t sound);
void draw_game(void);

#endif
