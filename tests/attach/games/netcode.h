/* A rollback loop for one seat, whose other player is three ticks late. */
#include <stdlib.h>

void on_match_start(void);
void on_match_end(void);
void on_save(const void* buffer);
void on_load(const void* buffer);
void on_advance(const Input* inputs);

static Input pressed(int player, int frame) {
    return (Input)(frame < 0 ? 0 : (frame + 9 * player) / (11 + 6 * player) % 4);
}

static int play(void) {
    static Saved saves[120];
    const int local = atoi(getenv("SEAT"));
    new_game();
    on_match_start();
    for (int now = 0; now < 120; ++now) {
        const int wrong = pressed(1 - local, now - 3) != pressed(1 - local, now - 4);
        if (wrong) load_world(&saves[now - 3]);
        if (wrong) on_load(&saves[now - 3]);
        for (int tick = wrong ? now - 3 : now; tick <= now; ++tick) {
            Input inputs[PLAYERS];
            inputs[local] = pressed(local, tick);
            inputs[1 - local] = pressed(1 - local, tick < now - 3 ? tick : now - 3);
            save_world(&saves[tick]);
            on_save(&saves[tick]);
            on_advance(inputs);
            update_world(inputs);
        }
    }
    on_match_end();
    return 0;
}
