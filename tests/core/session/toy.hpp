#pragma once

// A small game that uses every feature of a tick.

#include <gtest/gtest.h>

#include <forkpoint/session.hpp>

namespace forkpoint::toy {

struct Pad {
    std::uint8_t walk = 0;
    bool jump = false;
    /// Nothing ever asks for this.
    std::uint8_t noise = 0;
};
FORKPOINT_FIELDS(Pad, walk, jump, noise)

struct Pawn {
    int x = 0;
    int airtime = 0;
};
FORKPOINT_FIELDS(Pawn, x, airtime)

struct World {
    std::map<Player, Pawn> pawns;
    XorShift rng{7};
};
FORKPOINT_FIELDS(World, pawns, rng)

struct Pose {
    double x = 0;
    std::string action;
    bool operator==(const Pose&) const = default;
};
FORKPOINT_FIELDS(Pose, x, action)

inline void tick(World& world, Tick<Pad>& t) {
    for (const Player player : t.joined()) world.pawns[player].x = static_cast<int>(t.random().below(100));
    for (const Player player : t.left()) world.pawns.erase(player);
    for (auto& [player, pawn] : world.pawns) {
        if (pawn.airtime > 0) {
            --pawn.airtime;
        } else if (t.query(player, &Pad::jump)) {
            pawn.airtime = 2 + static_cast<int>(world.rng.below(5));
            for (int i = 0; i < pawn.airtime / 2; ++i) t.emit("dust", pawn.x / 4);
            t.hints().trail({"pawn", player}, Pose{pawn.x * 1.0, "jump"}, t.time());
            t.hints().trail({"pawn", player}, Pose{pawn.x + 0.5, "land"}, t.time() + 0.2);
        }
        const auto wants = [](const Pad& pad, int way) { return pad.walk == way; };
        if (t.frame() % 3 != 0 || !t.query(player, wants, pawn.x % 3)) continue;
        t.hints().trail({"pawn", player}, Pose{pawn.x * 1.0, "walk"}, t.time());
        ++pawn.x;
        t.hints().trail({"pawn", player}, Pose{pawn.x * 1.0, "stand"}, t.end_time());
    }
    t.trace("pawns", world.pawns);
}

struct Peer {
    explicit Peer(const SessionOptions& options, const Pad& neutral = {}) : session(world, tick, options, neutral) {}
    World world;
    Session<World, Pad> session;
};

/// Runs frames in which the local players do nothing.
template <class W, class Input>
void idle(Session<W, Input>& session, int frames) {
    for (int i = 0; i < frames; ++i) {
        for (const Player player : session.local_players()) ASSERT_TRUE(session.queue_input(player, {}));
        const Status status = session.advance();
        ASSERT_TRUE(status) << status.message();
    }
}

/// Player 0 is local and player 1 remote.
inline SessionOptions two_players(int window = 8) {
    return {.setup = {.game = "toy"}, .players = {0, 1}, .local_players = {0}, .prediction_window = window};
}

}  // namespace forkpoint::toy
