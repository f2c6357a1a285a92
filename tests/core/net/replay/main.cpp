// The rig's game as a program that the tools can replay. Its stray draw is in tick 200, in the seat of player 1.

#include <forkpoint/replay.hpp>

#include "tests/core/net/rig/game.hpp"

int main(int argc, char** argv) {
    const auto play = [](forkpoint::Replay& replay) {
        const bool strays = replay.local_players() == std::vector<forkpoint::Player>{1};
        replay.run(forkpoint::rig::Game::make({.stray_draw = strays ? 200 : -1})->session());
    };
    return forkpoint::replay_main(argc, argv, play).value_or(2);
}
