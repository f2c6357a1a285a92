#pragma once

// A game with netcode of its own. Its callbacks report through Taps, so that one game can test both APIs.

#include <array>
#include <forkpoint/hooks.hpp>
#include <forkpoint/xorshift.hpp>

namespace forkpoint::toy {

struct World {
    std::int32_t frame = 0;
    std::array<std::int32_t, 2> x{};
    std::uint32_t next_id = 0;
    XorShift rng{7};
    /// Differs from peer to peer.
    const void* owner = nullptr;
};
FORKPOINT_FIELDS(World, frame, x, next_id, rng, local(owner))

using Pads = std::array<std::uint8_t, 2>;

class Taps {
public:
    virtual ~Taps() = default;
    virtual void save(const World* buffer, const World& world, Frame label) = 0;
    virtual void load(const World* buffer) = 0;
    virtual void advance(const Pads& pads, ByteView shared, ByteView context) = 0;
    virtual void observe(const World& world) = 0;
};

class CppTaps : public Taps {
public:
    explicit CppTaps(Hooks<World, std::uint8_t>& hooks) : hooks_(hooks) {}
    void save(const World* buffer, const World& world, Frame label) override;
    void load(const World* buffer) override { hooks_.load(buffer); }
    void advance(const Pads& pads, ByteView shared, ByteView context) override {
        hooks_.advance(pads, shared, context);
    }
    void observe(const World& world) override { hooks_.observe(world); }

private:
    Hooks<World, std::uint8_t>& hooks_;
};

enum class Bug : std::uint8_t {
    none,
    unsaved,     ///< From tick `bug_tick` on, ids come from a counter that no load rewinds.
    stray_draw,  ///< In tick `bug_tick`, seat 1 takes an extra draw.
    unseen,      ///< In tick `bug_tick`, a tick that is not displayed moves player 0.
};
inline constexpr Frame bug_tick = 50;

class Game {
public:
    Game(Taps& taps, Player seat, Bug bug = Bug::none);

    static HookOptions options(Player seat, Bug bug, int window);
    /// What the player really pressed.
    static std::uint8_t pad(Player player, Frame frame);

    void save(World& buffer, Frame label);
    void load(const World& buffer);
    void advance(const Pads& pads, bool displayed);
    void observe() { taps_.observe(world); }

    World world;
    const Player seat;
    int loads = 0;

private:
    Taps& taps_;
    Bug bug_;
    std::uint32_t ids_ = 0;
};

}  // namespace forkpoint::toy
