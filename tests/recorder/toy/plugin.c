/* A game in a shared library, which a launcher loads. Each value of PLUGIN_STEP is another build of it. */
#include <forkpoint/forkpoint.h>

__attribute__((visibility("default"))) int plugin_play(const char* path) {
    const int state = PLUGIN_STEP;
    const forkpoint_options options = forkpoint_make_options();
    forkpoint_recorder* recorder = NULL;
    forkpoint_open(path, &options, &recorder);
    forkpoint_observe(recorder, &state, sizeof state);
    return forkpoint_close(&recorder);
}
