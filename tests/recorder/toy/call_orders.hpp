#pragma once

// The orders in which GGPO and GekkoNet call a game's save, load and advance. Each plays one peer to frame `frames`.
// At most `library_window` ticks, run-ahead aside, stand on a guess of the other player's input.

#include "tests/recorder/toy/game.hpp"

namespace forkpoint::toy {

inline constexpr int library_window = 8;

/// Saves state 0 more than once, then every state, each into a buffer at a new address.
void play_ggpo(Game& game, Frame frames);
/// Every `distance` frames, goes back that far and plays them again.
void play_ggpo_sync_test(Game& game, Frame frames, int distance);

struct GekkoOptions {
    int run_ahead = 0;
    bool limited_saving = false;
};

/// Labels a save with the tick just run, from -1, but a run-ahead save with the next one.
void play_gekko(Game& game, Frame frames, GekkoOptions options);
/// Never saves state 0, and goes back before every tick.
void play_gekko_stress(Game& game, Frame frames, int distance);
/// Has only confirmed inputs, and never saves.
void play_spectator(Game& game, Frame frames);

}  // namespace forkpoint::toy
