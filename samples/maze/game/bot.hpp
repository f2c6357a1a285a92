#pragma once

#include <forkpoint/xorshift.hpp>
#include <optional>

#include "samples/maze/game/world.hpp"

namespace maze {

enum class BotKind : std::uint8_t {
    early,   ///< Heads for dew and away from ghosts, and presses each turn 3 to 15 frames before its junction.
    random,  ///< Holds a random direction for 8 to 32 frames, then picks again.
};

/// Stands in for a person: it looks at its peer's world, guesses included, and yields inputs. It runs outside the
/// tick, so its memory and its generator are no part of the state.
class Bot {
public:
    Bot(BotKind kind, std::uint64_t seed);

    /// Call it once for each frame.
    Input play(const World& world, forkpoint::Player player);

private:
    void press_early(const World& world, const Firefly& firefly);
    void press_at_random();

    BotKind kind_;
    forkpoint::XorShift random_;
    Input held_;
    std::optional<Point> junction_;  ///< The one that the early bot is coming to.
    bool pressed_ = false;           ///< Whether it has made up its mind about that junction.
    int lead_ = 0;                   ///< How many frames before the junction it does so.
    int frames_to_hold_ = 0;
};

}  // namespace maze
