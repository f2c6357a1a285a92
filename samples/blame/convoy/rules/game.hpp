#pragma once

#include "samples/blame/convoy/rules/view.hpp"

namespace convoy {

using Inputs = std::array<Input, PLAYERS>;

/// One part of the rules.
class System {
public:
    virtual ~System() = default;
    virtual void update(World& world, View& view, const Inputs& inputs) = 0;
    /// The world has been replaced.
    virtual void reset(World& /*world*/) {}
};

class Game {
public:
    Game(Fault bug, std::uint32_t seed, int seat);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game();

    void tick(const Inputs& inputs);
    /// Call it after a load.
    void reset();

    World& world() { return world_; }
    View& view() { return view_; }

private:
    World world_;
    View view_;
    std::vector<std::unique_ptr<System>> systems_;
    std::uint64_t ticks_run_ = 0;
};

}  // namespace convoy
