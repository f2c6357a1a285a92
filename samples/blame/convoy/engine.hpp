#pragma once

#include <atomic>
#include <thread>

#include "samples/blame/convoy/rules/game.hpp"

namespace convoy {

/// Mixes silence on a thread of its own, in a replay too.
class Audio {
public:
    Audio();
    ~Audio();

private:
    std::atomic<bool> stopping_ = false;
    std::vector<std::int16_t> buffer_;
    std::uint64_t samples_mixed_ = 0;
    std::thread thread_;
};

/// Draws a frame, and lets the player use the interface.
void draw(Game& game, const Match& match, int frame);

/// Undoes whatever the driver has done to the floating-point mode.
void prepare_for_ticks(const Match& match);

}  // namespace convoy
