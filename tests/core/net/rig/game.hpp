#pragma once

// A game in which every input, and every join and leave, leaves a lasting trace in the state.

#include <forkpoint/session_base.hpp>

namespace forkpoint::rig {

struct GameOptions {
    SessionOptions session{.setup = {.game = "rig"}, .prediction_window = 16};
    /// The tick in which this peer alone takes a random number, and the one whose mistake the next tick undoes.
    Frame stray_draw = -1;
    Frame flicker = -1;
    /// Bytes that only make the state larger.
    std::size_t ballast = 0;
    /// Builds the game with another type of world, or of input.
    bool other_world = false;
    bool other_input = false;
};

class Game {
public:
    static std::unique_ptr<Game> make(const GameOptions& options);
    virtual ~Game() = default;

    virtual SessionBase& session() = 0;
    /// Queues two bytes that change every 15 frames, and never are the neutral input.
    virtual Status queue_input(Player player) = 0;
};

/// Where the stray draw is taken, as "file:line".
std::string stray_draw_site();

}  // namespace forkpoint::rig
