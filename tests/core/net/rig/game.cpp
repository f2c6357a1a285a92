#include "tests/core/net/rig/game.hpp"

#include <forkpoint/session.hpp>

namespace forkpoint::rig {
namespace {

struct Pad {
    std::uint8_t stick = 0;
    std::uint8_t buttons = 0;
};
FORKPOINT_FIELDS(Pad, stick, buttons)

struct OtherPad {
    Pad pad;
    operator const Pad&() const { return pad; }
};
FORKPOINT_FIELDS(OtherPad, pad)

struct World {
    std::uint64_t history = 0;
    XorShift rng{7};
    bool lamp = false;
    Bytes ballast;
};
FORKPOINT_FIELDS(World, history, rng, lamp, ballast)

struct OtherWorld {
    World world;
    operator World&() { return world; }
};
FORKPOINT_FIELDS(OtherWorld, world)

constexpr int stray_draw_line = __LINE__ + 2;
void draw_sparkle(World& world) {
    world.rng.below(9);
}

template <class W, class Input>
class TypedGame final : public Game {
public:
    explicit TypedGame(const GameOptions& options)
        : options_(options),
          session_(
              world_, [this](W& world, Tick<Input>& t) { tick(world, t); }, options.session, Input{Pad{0xFF, 0xFF}}) {
        static_cast<World&>(world_).ballast.resize(options.ballast, std::byte{1});
    }

    SessionBase& session() override { return session_; }

    Status queue_input(Player player) override {
        const Frame phase = (session_.frame() + Frame{4} * player) / 15;
        return session_.queue_input(
            player, Input{Pad{static_cast<std::uint8_t>(phase % 200), static_cast<std::uint8_t>(player)}});
    }

private:
    void tick(World& world, Tick<Input>& t) const {
        for (const Player player : t.players()) {
            const Pad& pad = t.input(player);
            world.history = world.history * 1000003 + (player << 16 | pad.stick << 8 | pad.buttons);
        }
        world.history += world.rng.below(100);
        if (t.frame() == options_.stray_draw) draw_sparkle(world);
        world.lamp = t.frame() == options_.flicker;
    }

    GameOptions options_;
    W world_;
    Session<W, Input> session_;
};

}  // namespace

std::unique_ptr<Game> Game::make(const GameOptions& options) {
    if (options.other_world) return std::make_unique<TypedGame<OtherWorld, Pad>>(options);
    if (options.other_input) return std::make_unique<TypedGame<World, OtherPad>>(options);
    return std::make_unique<TypedGame<World, Pad>>(options);
}

std::string stray_draw_site() {
    return "tests/core/net/rig/game.cpp:" + std::to_string(stray_draw_line);
}

}  // namespace forkpoint::rig
