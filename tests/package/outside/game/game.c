/* A lockstep game in C. Any argument plants a desync in tick 20. */

#include <forkpoint/forkpoint.h>

typedef struct World {
    int32_t hp;
} World;

int main(int argc, char** argv) {
    const forkpoint_field layout[] = {{FORKPOINT_MEMBER(World, hp, FORKPOINT_INT)}, {0}};
    const uint8_t input = 1;
    const forkpoint_tick tick = forkpoint_make_tick(&input, sizeof input, 1);
    forkpoint_options options = forkpoint_make_options();
    forkpoint_recorder* recorder = NULL;
    World world = {100};
    (void)argv;
    options.layout = layout;
    options.state_size = sizeof world;
    options.prediction_window = 0;
    forkpoint_open("recordings/", &options, &recorder);
    for (int frame = 0; frame < 60; ++frame) {
        forkpoint_observe(recorder, &world, sizeof world);
        forkpoint_advance(recorder, &tick);
        if (argc > 1 && frame == 20) world.hp -= 1;
    }
    return forkpoint_close(&recorder);
}
