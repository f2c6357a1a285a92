// Desyncs as the game hears of them. evidence_test.cpp has what the tools make of the recordings.

#include <gmock/gmock.h>

#include "tests/core/net/rig/arena.hpp"

namespace forkpoint::rig {
namespace {

using testing::ElementsAre;

void start_with_stray(Arena& arena, std::uint32_t peers, std::size_t culprit, Frame tick) {
    arena.start(peers, [&](std::size_t i) { arena.options.game.stray_draw = i == culprit ? tick : -1; });
}

TEST(Alarm, EveryPeerHearsOnceOfTheFrameThePeersAndTheFields) {
    Arena arena({.latency = 80ms, .jitter = 30ms, .loss = 0.1, .duplication = 0.05, .reordering = 0.05});
    start_with_stray(arena, 3, 1, 200);
    arena.run(900);
    for (const Node& node : arena.nodes) {
        ASSERT_EQ(node.desyncs.size(), 1U);
        const Desync& desync = node.desyncs[0];
        EXPECT_EQ(desync.frame, 201);
        ASSERT_EQ(desync.fields.size(), 1U);
        EXPECT_EQ(desync.fields[0].path, "rng");
        ASSERT_EQ(desync.fields[0].values.size(), desync.peers.size());
        EXPECT_NE(desync.fields[0].values[0], desync.fields[0].values[1]);
        EXPECT_LE(node.mesh->verified_frame(), 200);
        EXPECT_GT(node.session().final_frame(), 800);
    }
    EXPECT_THAT(arena[0].desyncs[0].peers, ElementsAre("A", "B"));
    EXPECT_THAT(arena[1].desyncs[0].peers, ElementsAre("B", "A", "C"));
    EXPECT_EQ(arena[1].desyncs[0].message, "desync: state 201 of B differs from that of A and C, in rng");
    EXPECT_FALSE(arena[0].mesh->peers().at(0).in_sync);
    EXPECT_TRUE(arena[0].mesh->peers().at(1).in_sync);
}

TEST(Alarm, AMismatchOfOneFrameIsCaughtWhereverItFallsBetweenHashes) {
    for (Frame tick = 100; tick < 112; ++tick) {
        Arena arena({.latency = 50ms, .loss = 0.3}, tick);
        arena.start(2, [&](std::size_t i) { arena.options.game.flicker = i == 0 ? tick : -1; });
        arena.run(400);
        for (const Node& node : arena.nodes) {
            ASSERT_EQ(node.desyncs.size(), 1U);
            EXPECT_EQ(node.desyncs[0].frame, tick + 1);
            EXPECT_EQ(node.desyncs[0].fields.at(0).path, "lamp");
            EXPECT_TRUE(node.mesh->peers().at(0).in_sync);
        }
    }
}

TEST(Alarm, AnotherStartingStateIsADesyncInFrameZero) {
    Arena arena;
    arena.start(2, [&](std::size_t i) { arena.options.game.ballast = i; });
    arena.run(60);
    EXPECT_EQ(arena[0].desyncs.at(0).frame, 0);
    EXPECT_EQ(arena[1].mesh->verified_frame(), -1);
}

TEST(Alarm, AJoinersFirstTicksAreCheckedToo) {
    Arena dry_run;
    dry_run.start(2);
    dry_run.join();
    dry_run.run(100);
    const Frame first = dry_run[2].finals.begin()->first;

    Arena arena;
    arena.start(2);
    arena.options.game.flicker = first;
    arena.join();
    arena.run(200);
    ASSERT_EQ(arena[2].finals.begin()->first, first);
    for (const Node& node : arena.nodes) EXPECT_EQ(node.desyncs.at(0).frame, first + 1);
}

TEST(Alarm, WithNoMemoryForEvidenceItStillGivesFrameAndPeers) {
    Arena arena;
    arena.options.mesh.evidence_bytes = 0;
    start_with_stray(arena, 2, 1, 50);
    arena.run(200);
    EXPECT_EQ(arena[0].desyncs.at(0).message, "desync: state 51 of A differs from that of B");
}

TEST(Alarm, APeerThatLeavesAtTheAlarmStillHandsOverLargeEvidence) {
    Arena arena({.latency = 20ms});
    arena.options.game.ballast = 50'000;
    start_with_stray(arena, 2, 1, 50);
    // B has all of A's evidence long before A has B's.
    arena.network.set_conditions("p1", "p0", {.latency = 100ms});
    arena[1].mesh->on_desync([&](const Desync&) { arena[1].mesh->leave(); });
    arena.run(300);
    EXPECT_EQ(arena[1].mesh->state(), MeshState::left);
    EXPECT_EQ(arena[0].desyncs.at(0).fields.size(), 1U);
}

TEST(Resync, TheMajoritysStateWinsAndOnATieTheOldestPeers) {
    struct Case {
        std::uint32_t peers;
        std::size_t culprit;
        std::size_t repaired;
    };
    for (const Case& each : {Case{3, 0, 0}, Case{3, 2, 2}, Case{2, 1, 1}, Case{2, 0, 1}, Case{8, 5, 5}}) {
        SCOPED_TRACE(testing::Message() << each.peers << " peers, culprit " << each.culprit);
        Arena arena({.latency = 60ms, .jitter = 20ms, .loss = 0.1});
        arena.options.mesh.resync = true;
        start_with_stray(arena, each.peers, each.culprit, 100);
        const Node& repaired = arena[each.repaired];
        ASSERT_TRUE(arena.run_until([&] { return repaired.mesh->stats().resyncs > 0; }));
        // The evidence comes before the repair.
        for (const Node& node : arena.nodes) EXPECT_EQ(node.desyncs.at(0).fields.at(0).path, "rng");

        const Frame mended = repaired.notes.back().frame;
        EXPECT_LT(mended, 300);
        arena.run(200);
        EXPECT_EQ(arena.trouble(mended), "");
        for (const Node& node : arena.nodes) {
            EXPECT_EQ(node.mesh->stats().resyncs, &node == &repaired ? 1U : 0U);
            EXPECT_EQ(node.desyncs.size(), 1U);
            for (const PeerInfo& peer : node.mesh->peers()) EXPECT_TRUE(peer.in_sync);
        }
    }
}

TEST(Resync, ASecondDesyncIsFoundAndRepairedToo) {
    Arena arena;
    arena.options.mesh.resync = true;
    arena.start(3, [&](std::size_t i) { arena.options.game.stray_draw = std::array<Frame, 3>{-1, 100, 400}[i]; });
    arena.run(700);
    EXPECT_EQ(arena.trouble(600), "");
    ASSERT_EQ(arena[0].desyncs.size(), 2U);
    EXPECT_EQ(arena[0].desyncs[1].frame, 401);
    EXPECT_THAT(arena[0].desyncs[1].peers, ElementsAre("A", "C"));
}

}  // namespace
}  // namespace forkpoint::rig
