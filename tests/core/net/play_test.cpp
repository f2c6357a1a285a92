// Play among peers that stay: inputs, hashes, pace and traffic.

#include <gmock/gmock.h>

#include <forkpoint/detail/engine.hpp>

#include "tests/core/net/rig/arena.hpp"
#include "tests/support/rounds.hpp"

namespace forkpoint::rig {
namespace {

using testing::ElementsAre;

/// The inputs that a peer has made, and those that its final frames were confirmed with.
struct InputDiary final : detail::Observer {
    using Entries = std::vector<std::pair<Frame, Bytes>>;

    void on_local_input(Player player, Frame frame, ByteView input) override {
        made[player].emplace_back(frame, Bytes(input.begin(), input.end()));
    }
    void on_final(const detail::FinalView& final) override {
        if (!final.inputs) return;
        for (const detail::PlayerInput& input : detail::PassExpander::inputs(*final.inputs)) {
            confirmed[input.player].emplace_back(final.head.frame - 1, input.data);
        }
    }

    std::map<Player, Entries> made;
    std::map<Player, Entries> confirmed;
};

void expect_play(Arena& arena, Frame frames, int rollbacks) {
    EXPECT_EQ(arena.trouble(), "");
    for (const Node& node : arena.nodes) {
        EXPECT_GE(node.session().final_frame(), frames);
        EXPECT_GE(node.session().stats().rollbacks, rollbacks);
        EXPECT_EQ(node.mesh->stats().desyncs, 0U);
    }
}

TEST(Play, TwoPeersGetTheirSeatsRollBackAndAgree) {
    Arena arena;
    arena.start(2);
    arena.run(600);
    expect_play(arena, 590, 30);
    EXPECT_EQ(arena[0].mesh->name(), "A");
    EXPECT_EQ(arena[1].mesh->name(), "B");
    EXPECT_THAT(arena[1].mesh->local_players(), ElementsAre(1));
    EXPECT_THAT(arena[1].mesh->peers().at(0).players, ElementsAre(0));
}

TEST(Play, AMispredictedFirstInputAt300MsRaisesNoAlarm) {
    Arena arena({.latency = 150ms});
    arena.start(2);
    ASSERT_TRUE(arena.run_until([&] { return arena[0].session().stats().rollbacks > 0; }));
    // The first rollback went all the way back, over frames whose hashes would have differed.
    EXPECT_GE(arena[0].session().stats().last_rollback, 9);
    EXPECT_LE(arena[0].session().final_frame(), 1);
    arena.run(600);
    expect_play(arena, 550, 30);
}

TEST(Play, AStallKeepsTheCorrectionsThatArriveDuringIt) {
    Arena arena({.latency = 100ms});
    arena.options.game.session.prediction_window = 8;
    arena.start(3);
    // Once for each phase of the inputs, so that B's correction comes before, during and after the stall for C.
    for (int round = 0; round < 15; ++round) {
        const std::int64_t stalls = arena[0].session().stats().stalls;
        arena.run_until([&] { return arena[0].session().frame() % 15 == round; });
        arena[2].tap->passes = [](LinkId, ByteView, Delivery) { return false; };
        arena.run(30);
        arena[2].tap->passes = {};
        arena.run(40);
        ASSERT_GT(arena[0].session().stats().stalls, stalls + 10);
    }
    expect_play(arena, 400, 40);
    EXPECT_EQ(arena[0].session().stats().longest_rollback, 8);
}

TEST(Play, EachPlayerHasOneInputAFrameWhateverTheDelaysAndSeats) {
    std::array<InputDiary, 3> diaries;
    Arena arena({.latency = 60ms, .jitter = 20ms, .loss = 0.1, .duplication = 0.1, .reordering = 0.1});
    arena.options.mesh.start_peers = 3;
    for (std::uint32_t i = 0; i < 3; ++i) {
        arena.options.game.session.input_delay = static_cast<int>(2 * i);
        arena.options.mesh.local_players = i == 1 ? 2 : 1;
        Node& node = arena.add();
        detail::engine_of(node.session()).attach(diaries[i]);
        i == 0 ? node.mesh->host() : node.mesh->join("p0");
        arena.run(120);
    }
    for (const int delay : {7, 0, 3, 12, 1}) {
        ASSERT_TRUE(arena[1].session().set_input_delay(1, delay));
        ASSERT_TRUE(arena[2].session().set_input_delay(3, 12 - delay));
        arena.run(100);
    }
    expect_play(arena, 450, 10);

    for (const auto& [player, owner] : std::map<Player, int>{{0, 0}, {1, 1}, {2, 1}, {3, 2}}) {
        const InputDiary::Entries& made = diaries[owner].made.at(player);
        for (std::size_t i = 0; i < made.size(); ++i) ASSERT_EQ(made[i].first, static_cast<Frame>(i));
        for (const InputDiary& diary : diaries) {
            const InputDiary::Entries& confirmed = diary.confirmed.at(player);
            ASSERT_LE(confirmed.size(), made.size());
            EXPECT_TRUE(std::equal(confirmed.begin(), confirmed.end(), made.begin())) << "player " << player;
        }
    }
    // C's first four frames, its input delay, are the game's neutral input and not zeros.
    EXPECT_EQ(diaries[0].confirmed.at(3).at(3).second, Bytes(2, std::byte{0xFF}));
    EXPECT_NE(diaries[0].confirmed.at(3).at(4).second, Bytes(2, std::byte{0xFF}));
}

TEST(Play, ThreeAndFourPeersWithOneBadLinkStayInSync) {
    for (const std::uint32_t peers : {3, 4}) {
        Arena arena({.latency = 10ms});
        arena.network.set_conditions("p1", "p2", {.latency = 100ms, .loss = 0.25});
        arena.network.set_conditions("p2", "p1", {.latency = 100ms, .loss = 0.25});
        arena.start(peers);
        arena.run(1800);
        expect_play(arena, 1700, 100);
    }
}

TEST(Play, EightPeersPlayTenMinutesAt150MsWithJitterAndLoss) {
    Arena arena({.latency = 150ms, .jitter = 40ms, .loss = 0.1, .duplication = 0.01, .reordering = 0.02});
    arena.start(8);
    arena.run(test::rounds(36'000));
    // Ten minutes of the clock, and hardly a frame of it lost to waiting.
    expect_play(arena, test::rounds(35'000), test::rounds(5000));
    for (const Node& node : arena.nodes) EXPECT_THAT(node.events, testing::IsEmpty());
}

TEST(Play, LockstepWorksToo) {
    Arena arena({.latency = 20ms, .loss = 0.05});
    arena.options.game.session.prediction_window = 0;
    arena.options.game.session.input_delay = 4;
    arena.start(3);
    arena.run(600);
    expect_play(arena, 550, 0);
    EXPECT_EQ(arena[0].session().stats().rollbacks, 0);
}

TEST(Play, TheLastFrameOfAMatchIsVerifiedOnBothSidesThoughOneLeavesAtOnce) {
    Arena arena({.latency = 50ms});
    arena.start(2);
    arena.run_until([&] {
        for (Node& node : arena.nodes) {
            node.ticking = node.session().frame() < 200;
            if (node.mesh->verified_frame() == 200) node.mesh->leave();
        }
        // B's claims get through, and A's do not.
        arena[0].tap->passes = [&](LinkId, ByteView, Delivery delivery) {
            return delivery == Delivery::reliable || arena[1].session().final_frame() < 200;
        };
        return arena[0].mesh->state() == MeshState::left && arena[1].mesh->state() == MeshState::left;
    });
    EXPECT_EQ(arena[0].mesh->verified_frame(), 200);
    EXPECT_EQ(arena[1].mesh->verified_frame(), 200);
}

TEST(Traffic, TwoPeersSendAtMost24BytesIn1Point2PacketsAFrame) {
    Arena arena({.latency = 4 * 16667us});
    std::array<double, 2> bytes{};
    std::array<double, 2> packets{};
    for (std::size_t i = 0; i < 2; ++i) {
        arena.add().tap->passes = [&, i](LinkId, ByteView message, Delivery) {
            bytes[i] += static_cast<double>(message.size());
            ++packets[i];
            return true;
        };
    }
    arena[0].mesh->host();
    arena[1].mesh->join("p0");
    arena.run(36'000);
    expect_play(arena, 35'900, 2000);
    for (std::size_t i = 0; i < 2; ++i) {
        const auto frames = static_cast<double>(arena[i].session().frame());
        std::cout << bytes[i] / frames << " bytes in " << packets[i] / frames << " packets a frame\n";
        EXPECT_LE(bytes[i] / frames, 24);
        EXPECT_LE(packets[i] / frames, 1.2);
        EXPECT_EQ(arena[i].mesh->stats().bytes_sent, bytes[i]);
        EXPECT_EQ(arena[i].mesh->stats().packets_sent, packets[i]);
    }
}

TEST(Traffic, PingAndLossAreMeasuredForEachPeer) {
    Arena arena({.latency = 16667us});
    arena.network.set_conditions("p2", "p0", {.latency = 5 * 16667us, .loss = 0.2});
    arena.start(3);
    arena.run(1200);
    const std::vector<PeerInfo> peers = arena[0].mesh->peers();
    EXPECT_NEAR(std::chrono::duration<double>(peers.at(0).ping).count() * 1000, 33, 3);
    EXPECT_NEAR(std::chrono::duration<double>(peers.at(1).ping).count() * 1000, 100, 3);
    EXPECT_EQ(peers[0].loss, 0);
    EXPECT_NEAR(peers[1].loss, 0.2, 0.06);
}

TEST(Pace, ThePeerThatRunsAheadYields) {
    Arena arena;
    arena.start(2);
    arena.run(300);
    const std::uint64_t yielded = arena[1].mesh->stats().ticks_yielded;
    const std::uint64_t yielded_by_laggard = arena[0].mesh->stats().ticks_yielded;
    arena[0].speed = 0;
    arena.run(10);
    arena[0].speed = 1;
    arena.run(20);
    EXPECT_GT(arena[1].mesh->peers().at(0).frames_ahead, 3);
    arena.run(300);
    EXPECT_LE(std::abs(arena[0].session().frame() - arena[1].session().frame()), 1);
    EXPECT_GE(arena[1].mesh->stats().ticks_yielded, yielded + 5);
    EXPECT_EQ(arena[0].mesh->stats().ticks_yielded, yielded_by_laggard);
    EXPECT_EQ(arena[1].session().stats().stalls, 0);
}

TEST(Pace, DriftingClocksNeverRunIntoThePredictionLimit) {
    Arena arena;
    arena.start(3);
    arena[1].speed = 1.02;
    arena[2].speed = 0.98;
    arena.run(7200);
    expect_play(arena, 7000, 400);
    for (const Node& node : arena.nodes) EXPECT_EQ(node.session().stats().stalls, 0);
}

TEST(Pace, PausesOfSecondsOrOfEveryoneForDaysRecover) {
    Arena arena;
    arena.start(3);
    arena.run(100);
    arena[1].speed = 0;
    arena.run(4 * 60);
    arena[1].speed = 1;
    arena.run(100);
    arena.network.advance(24h * 60);
    arena.run(100);
    for (Node& node : arena.nodes) node.ticking = false;
    arena.run(30 * 60);
    for (Node& node : arena.nodes) node.ticking = true;
    arena.run(300);
    expect_play(arena, 580, 30);
    EXPECT_LE(std::abs(arena[0].session().frame() - arena[1].session().frame()), 1);
    EXPECT_LT(arena[0].mesh->peers().at(0).ping, 150ms);
}

}  // namespace
}  // namespace forkpoint::rig
