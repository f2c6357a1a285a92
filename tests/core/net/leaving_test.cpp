#include <gmock/gmock.h>

#include "tests/core/net/rig/arena.hpp"

namespace forkpoint::rig {
namespace {

using testing::HasSubstr;
using Farewell = PeerEvent::Kind;

/// Checks that all but the leaver play on in agreement, and gives the one frame on which they all saw it go.
Frame agreed_departure(Arena& arena, std::size_t leaver, Farewell kind) {
    std::vector<std::size_t> rest;
    for (std::size_t i = 0; i < arena.nodes.size(); ++i) {
        if (i != leaver) rest.push_back(i);
    }
    const auto heard = [&](std::size_t i) { return !arena[i].events.empty(); };
    EXPECT_TRUE(arena.run_until([&] { return std::all_of(rest.begin(), rest.end(), heard); }));
    arena.run(100);
    EXPECT_EQ(arena.trouble(rest), "");

    const Frame frame = arena[rest[0]].events.at(0).frame;
    for (const std::size_t i : rest) {
        EXPECT_EQ(arena[i].events.size(), 1U);
        EXPECT_EQ(arena[i].events.at(0).kind, kind);
        EXPECT_EQ(arena[i].events[0].frame, frame);
        EXPECT_EQ(arena[i].events[0].peer, std::string(1, static_cast<char>('A' + leaver)));
        EXPECT_EQ(arena[i].session().players().size(), rest.size());
        const auto recorded = [&](const detail::Note& note) { return note.kind == "leave" && note.frame == frame; };
        EXPECT_EQ(std::count_if(arena[i].notes.begin(), arena[i].notes.end(), recorded), 1);
    }
    return frame;
}

TEST(Leaving, APoliteLeaverTakesEveryInputItMadeIntoTheMatch) {
    for (std::size_t leaver = 0; leaver < 3; ++leaver) {
        Arena arena({.latency = 60ms, .jitter = 20ms, .loss = 0.2});
        arena.start(3);
        arena.run(200);
        arena[leaver].mesh->leave();
        EXPECT_EQ(arena[leaver].mesh->state(), MeshState::leaving);
        EXPECT_EQ(agreed_departure(arena, leaver, Farewell::left), arena[leaver].session().frame());
        EXPECT_EQ(arena[leaver].mesh->state(), MeshState::left);
        EXPECT_EQ(disagreement(arena[leaver], arena[(leaver + 1) % 3]), "");
    }
}

TEST(Leaving, DestroyingTheMeshSaysGoodbye) {
    Arena arena;
    arena.start(2);
    arena.run(100);
    arena[0].mesh.reset();
    EXPECT_EQ(agreed_departure(arena, 0, Farewell::left), arena[0].session().frame());
}

TEST(Leaving, AtFrameZero) {
    for (const Farewell kind : {Farewell::left, Farewell::timed_out}) {
        Arena arena;
        arena.options.mesh.start_peers = 3;
        arena.add().mesh->host();
        arena[0].ticking = false;
        arena.join();
        arena.run(60);
        arena.join();
        ASSERT_TRUE(arena.run_until([&] { return arena[0].playing(); }));
        kind == Farewell::left ? arena[0].mesh->leave() : arena[0].kill();
        EXPECT_EQ(agreed_departure(arena, 0, kind), 0);
    }
}

TEST(Leaving, AKilledPeersLastInputsAreRelayedSoThatNoFinalFrameIsRevoked) {
    // From all holding the same inputs, to one survivor being a whole prediction window behind.
    for (const int lag : {0, 1, 5, 15, 16, 17, 40}) {
        for (const auto& [victim, informed] : {std::pair(0U, 3U), std::pair(2U, 0U), std::pair(3U, 1U)}) {
            SCOPED_TRACE(testing::Message() << "lag " << lag << ", victim " << victim);
            Arena arena({.latency = 30ms});
            arena.start(4);
            arena.run(100);
            const Frame cut_at = arena[victim].session().frame();
            arena[victim].tap->passes = [&tap = *arena[victim].tap, to = Arena::address(informed)](
                                            LinkId link, ByteView, Delivery) { return tap.address_of(link) == to; };
            arena.run(lag);
            const Frame reached = arena[victim].session().frame();
            arena[victim].kill();
            arena.run(60);
            // One survivor has made frames final with inputs that the others have never seen.
            const Frame final = arena[informed].session().final_frame();
            EXPECT_GE(final, cut_at + std::min(lag, 14));
            EXPECT_EQ(arena[victim == 2 ? 1 : 2].session().final_frame(), cut_at);

            const Frame frame = agreed_departure(arena, victim, Farewell::timed_out);
            EXPECT_GE(frame, std::max(final, reached));
            EXPECT_EQ(disagreement(arena[victim], arena[informed]), "");
        }
    }
}

TEST(Leaving, ALeaderThatDiesHalfWayThroughAnAnnouncementSplitsNothing) {
    for (int messages = 0; messages <= 7; ++messages) {
        Arena arena;
        arena.start(5);
        arena.run(60);
        arena[4].mesh->leave();
        // A report to each of the three others, and then the decision to each.
        int left = messages;
        arena[0].tap->passes = [&](LinkId, ByteView, Delivery delivery) {
            return (delivery == Delivery::reliable ? left-- : left) > 0;
        };
        arena.run(30);
        arena[0].kill();
        arena.run(400);
        ASSERT_EQ(arena.trouble({1, 2, 3}), "") << messages;
        EXPECT_EQ(arena[1].events.size(), 2U);
    }
}

TEST(Leaving, ASilentPeerStallsTheOthersForTheTimeoutOnlyAndIsToldWhenItWakes) {
    Arena arena;
    arena.start(3);
    arena.run(100);
    arena[1].speed = 0;
    std::size_t longest = 0;
    arena[0].tap->passes = [&](LinkId, ByteView message, Delivery delivery) {
        if (delivery == Delivery::unreliable) longest = std::max(longest, message.size());
        return true;
    };
    agreed_departure(arena, 1, Farewell::timed_out);
    EXPECT_LT(arena[0].session().stats().stalls, 6 * 60);
    EXPECT_LT(longest, 64U);

    const Frame final = arena[1].session().final_frame();
    arena[1].speed = 1;
    arena.run(2);
    EXPECT_EQ(arena[1].mesh->status().code(), Code::timed_out);
    EXPECT_THAT(arena[1].mesh->status().message(), HasSubstr("this peer was silent for too long"));
    EXPECT_TRUE(arena[1].session().settle());
    EXPECT_EQ(arena[1].session().final_frame(), final);
}

TEST(Leaving, APeerThatAnswersButNeverTicksIsTooFarBehind) {
    for (const std::size_t laggard : {0, 2}) {
        Arena arena;
        arena.start(3);
        arena.run(100);
        arena[laggard].ticking = false;
        agreed_departure(arena, laggard, Farewell::too_far_behind);
        EXPECT_THAT(arena[laggard].mesh->status().message(), HasSubstr("this peer was too far behind"));
    }
}

TEST(Leaving, OneBrokenLinkCostsOnePeer) {
    Arena arena;
    arena.start(4);
    arena.run(100);
    arena.network.set_conditions("p1", "p2", {.latency = 40ms, .loss = 1});
    arena.network.set_conditions("p2", "p1", {.latency = 40ms, .loss = 1});
    agreed_departure(arena, 2, Farewell::timed_out);
    EXPECT_EQ(arena[2].mesh->state(), MeshState::disconnected);
}

TEST(Partition, AShortOneCostsNobody) {
    Arena arena;
    arena.start(4);
    arena.network.partition({"p0", "p3"});
    arena.run(4 * 60);
    arena.network.heal();
    EXPECT_EQ(arena.trouble(), "");
}

TEST(Partition, TheSmallerSideIsDisconnectedUnlessItAsksToCarryOn) {
    for (const bool carry_on : {false, true}) {
        Arena arena;
        arena.options.mesh.carry_on_in_minority = carry_on;
        arena.start(5);
        arena.run(100);
        arena.network.partition({"p0", "p3"});
        arena.run(10 * 60);
        arena.network.heal();
        EXPECT_EQ(arena.trouble({1, 2, 4}), "");
        if (carry_on) {
            EXPECT_EQ(arena.trouble({0, 3}), "");
        } else {
            EXPECT_THAT(arena[0].mesh->status().message(), HasSubstr("lost contact with most of the match (B, C, E)"));
            EXPECT_EQ(arena[3].mesh->state(), MeshState::disconnected);
        }
    }
}

}  // namespace
}  // namespace forkpoint::rig
