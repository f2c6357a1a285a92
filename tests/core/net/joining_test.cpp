// Getting into a match: the handshake, the start, and joining in progress.

#include <gmock/gmock.h>

#include "tests/core/net/rig/arena.hpp"
#include "tests/core/net/rig/lobby.hpp"

namespace forkpoint::rig {
namespace {

using testing::HasSubstr;

/// How a peer ends whose options differ from those of a playing match in this way.
Status refusal_of(const std::function<void(NodeOptions&)>& change, const std::function<void(Node&)>& tamper = {}) {
    Arena arena;
    arena.options.mesh.room_key = "secret";
    arena.start(2);
    change(arena.options);
    Node& stranger = arena.join(1);
    if (tamper) tamper(stranger);
    arena.run(60);
    EXPECT_EQ(stranger.mesh->state(), MeshState::disconnected);
    EXPECT_EQ(stranger.mesh->status().code(), Code::refused);
    EXPECT_EQ(arena[1].mesh->stats().refused, 1U);
    EXPECT_EQ(arena.trouble({0, 1}), "");
    return stranger.mesh->status();
}

TEST(Handshake, ARefusalSaysWhatDiffers) {
    const std::map<std::string, std::function<void(NodeOptions&)>> cases{
        {"the room key is wrong", [](NodeOptions& o) { o.mesh.room_key = "guess"; }},
        {R"(another game: "rig", not "ch?ess")", [](NodeOptions& o) { o.game.session.setup.game = "ch\033ess"; }},
        {"its state has another schema", [](NodeOptions& o) { o.game.other_world = true; }},
        {"its input has another schema", [](NodeOptions& o) { o.game.other_input = true; }},
        {"its tick rate is 60, not 30", [](NodeOptions& o) { o.game.session.tick_rate = 30; }},
        {R"(other content: its "map" is unset, not "1")",
         [](NodeOptions& o) { o.game.session.setup.content["map"] = "1"; }},
        {R"(its option "level" is unset, not "2")",
         [](NodeOptions& o) { o.game.session.setup.options["level"] = "2"; }},
        {"seed is 1, not 2", [](NodeOptions& o) { o.game.session.seed = 2; }}};
    for (const auto& [words, change] : cases) {
        EXPECT_THAT(refusal_of(change).message(),
                    testing::AllOf(HasSubstr("refused by the peer at p1: "), HasSubstr(words)));
    }
}

TEST(Handshake, OptionsMustMatchHoweverLongTheyAreUnlessTheyAreLocal) {
    Arena arena;
    arena.options.mesh.local_options = {"camera"};
    std::map<std::string, std::string>& options = arena.options.game.session.setup.options;
    options = {{"level", "cave"}, {"map", std::string(2 << 20, '.')}};
    arena.start(2, [&](std::size_t i) { options["camera"] = std::to_string(i); });
    const auto refusal = [&] {
        Node& stranger = arena.join(0);
        arena.run(60);
        EXPECT_EQ(stranger.mesh->status().code(), Code::refused);
        return stranger.mesh->status().message();
    };
    options["map"].back() = 'x';
    EXPECT_THAT(refusal(), HasSubstr(R"(its option "map" is "....)"));
    options["level"] = "lake";
    EXPECT_THAT(refusal(), HasSubstr(R"(its option "level" is "cave", not "lake")"));
    options.erase("level");
    EXPECT_THAT(refusal(), HasSubstr(R"(its option "level" is "cave", not unset)"));
    EXPECT_EQ(arena.trouble({0, 1}), "");
}

TEST(Handshake, AnotherProtocolVersionIsRefusedWhateverFollowsIt) {
    const auto speak_version_9 = [](Node& node) {
        node.tap->passes = [&node](LinkId link, ByteView message, Delivery delivery) {
            // The part's header, the message's kind, the version, and something that this version cannot read.
            Bytes hello(message.begin(), message.begin() + 12);
            hello[5] = std::byte{9};
            node.tap->inner->send(link, hello, delivery);
            return false;
        };
    };
    EXPECT_THAT(refusal_of([](NodeOptions&) {}, speak_version_9).message(), HasSubstr("protocol version 3, not 9"));
}

TEST(Handshake, AWrongKeyLearnsNothingOfTheGame) {
    const Status status = refusal_of([](NodeOptions& o) {
        o.mesh.room_key = "guess";
        o.game.session.setup.game = "chess";
    });
    EXPECT_THAT(status.message(), testing::Not(HasSubstr("rig")));
}

TEST(Handshake, ANinthPeerIsToldThatTheMatchIsFull) {
    Arena arena;
    arena.start(8);
    Node& ninth = arena.join(5);
    arena.run(120);
    EXPECT_EQ(ninth.mesh->status().code(), Code::refused);
    EXPECT_THAT(ninth.mesh->status().message(), HasSubstr("the match is full, with 8 peers"));
    EXPECT_EQ(arena.trouble({0, 1, 2, 3, 4, 5, 6, 7}), "");
}

TEST(Start, PeersMayComeUpInAnyOrder) {
    std::array<std::size_t, 3> order{0, 1, 2};
    do {
        // 0 hosts, 1 knows only 0, and 2 knows only 1.
        Arena arena;
        arena.options.mesh.start_peers = 3;
        for (const std::size_t i : order) {
            Node& node = arena.nodes.emplace_back(arena.network.add(Arena::address(i)), arena.options);
            i == 0 ? node.mesh->host() : node.mesh->join(Arena::address(i - 1));
            arena.run(200);
        }
        EXPECT_EQ(arena.trouble(), "") << order[0] << order[1] << order[2];
        for (const Node& node : arena.nodes) EXPECT_TRUE(node.finals.contains(0));
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST(Start, PeersWhoAllEnterARoomAtOnceEndUpInOneMatch) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        std::deque<Lobby> lobbies;
        Arena arena({.latency = 30ms, .jitter = 60ms, .loss = 0.05}, seed);
        arena.options.mesh.start_peers = 5;
        // Someone who has left the room without a word is still on the list.
        std::vector<std::string> listed(seed % 2, "gone");
        for (std::size_t i = 0; i < 5; ++i) {
            listed.push_back(Arena::address(i));
            arena.add().mesh->join(lobbies.emplace_back(listed));
            arena.run(static_cast<int>(seed / 2));
        }
        arena.run_until([&] { return arena.all_playing(); });
        EXPECT_EQ(arena.trouble(), "") << "seed " << seed;
    }
}

TEST(Start, AHostThatGoesBeforeTheStartIsReplaced) {
    Arena arena;
    arena.options.mesh.start_peers = 3;
    arena.add().mesh->host();
    arena.join();
    arena.run(100);
    ASSERT_EQ(arena[1].mesh->state(), MeshState::waiting);
    arena[0].kill();
    arena.run(400);
    arena.join(1);
    arena.join(1);
    EXPECT_EQ(arena.trouble({1, 2, 3}), "");
    EXPECT_EQ(arena[1].mesh->name(), "A");
}

TEST(Start, NoAnswerEndsInATimeoutThatNamesTheAddress) {
    Arena arena;
    Node& node = arena.join(7);
    arena.run(31 * 60);
    EXPECT_EQ(node.mesh->status().code(), Code::timed_out);
    EXPECT_EQ(node.mesh->status().message(), "found no match at p7 within 30 s");
}

TEST(Start, MisuseIsReportedAtOnce) {
    const auto fault_of = [](const NodeOptions& options) {
        Arena arena;
        arena.options = options;
        EXPECT_EQ(arena.add().mesh->state(), MeshState::disconnected);
        return arena[0].mesh->status().message();
    };
    EXPECT_THAT(fault_of({.game = {.session = {.players = {0}}}}), HasSubstr("a session that has no players"));
    EXPECT_THAT(fault_of({.mesh = {.local_players = 0}}), HasSubstr("local_players"));
    EXPECT_THAT(fault_of({.mesh = {.start_peers = 9}}), HasSubstr("start_peers"));
    EXPECT_THAT(fault_of({.mesh = {.timeout = 0ms}}), HasSubstr("timeout"));
}

TEST(LateJoin, AllSeatTheJoinerOnOneFrameWithoutAStall) {
    Arena arena({.latency = 50ms, .jitter = 10ms});
    arena.start(2);
    arena.run(600);
    arena.options.mesh.local_players = 2;
    Node& joiner = arena.join(1);
    arena.run(600);
    EXPECT_EQ(arena.trouble(), "");
    EXPECT_EQ(joiner.mesh->name(), "C");
    EXPECT_GT(joiner.finals.begin()->first, 600);
    EXPECT_GT(joiner.session().stats().rollbacks, 20);
    ASSERT_EQ(arena[0].events.size(), 1U);
    const PeerEvent& event = arena[0].events[0];
    EXPECT_EQ(event.kind, PeerEvent::Kind::joined);
    EXPECT_THAT(event.players, testing::ElementsAre(2, 3));
    EXPECT_EQ(event.message, "C joined at frame " + std::to_string(event.frame));
    EXPECT_EQ(arena[1].events.at(0).frame, event.frame);
    EXPECT_EQ(arena[0].session().stats().stalls + arena[1].session().stats().stalls, 0);
}

TEST(LateJoin, SeveralAtOnceAreLetInOneByOne) {
    Arena arena({.latency = 80ms, .jitter = 30ms, .loss = 0.1});
    arena.start(1);
    arena.run(100);
    for (int i = 0; i < 7; ++i) arena.join();
    arena.run(900);
    EXPECT_EQ(arena.trouble(), "");
}

TEST(LateJoin, GoesThroughAtOnceWhenItMeetsALeave) {
    for (int offset = 0; offset < 40; ++offset) {
        Arena arena;
        arena.start(3);
        Node& joiner = arena.join();
        arena.run(offset);
        arena[1].mesh->leave();
        arena.run(100);
        ASSERT_EQ(arena.trouble({0, 2, 3}), "") << offset;
        EXPECT_EQ(joiner.mesh->name(), "D") << offset;
    }
}

class LargeState : public testing::Test {
protected:
    LargeState() {
        arena.options.game.ballast = 400'000;
        arena.options.mesh.evidence_bytes = 0;
        arena.start(2);
    }
    Arena arena{{.latency = 100ms}};
};

TEST_F(LargeState, ArrivesInParts) {
    // The joiner's own world is empty: all of it has to come from the others.
    arena.options.game.ballast = 0;
    arena.join();
    arena.run(200);
    EXPECT_EQ(arena.trouble(), "");
    EXPECT_GT(arena[2].mesh->stats().bytes_received, 400'000U);
}

TEST_F(LargeState, ComesFromTheNextPeerIfItsSenderDies) {
    // The sender is also the only peer whose address the joiner was given.
    Node& joiner = arena.join(0);
    ASSERT_TRUE(arena.run_until([&] { return joiner.mesh->stats().bytes_received > 50'000; }));
    arena[0].kill();
    ASSERT_TRUE(arena.run_until([&] { return joiner.playing(); })) << joiner.mesh->status().message();
    EXPECT_EQ(arena.trouble({1, 2}), "");
}

TEST_F(LargeState, OverTheLimitIsRefusedWithTheOptionsName) {
    arena.options.mesh.max_transfer_bytes = 100'000;
    Node& joiner = arena.join();
    arena.run(200);
    EXPECT_EQ(joiner.mesh->status().code(), Code::limit);
    EXPECT_THAT(joiner.mesh->status().message(), HasSubstr("max_transfer_bytes"));
    EXPECT_EQ(arena.trouble({0, 1}), "");
}

TEST(LateJoin, APeerThatCannotReachEveryMemberIsToldWhich) {
    Arena arena;
    arena.start(3);
    arena.network.set_conditions("p3", "p2", {.latency = 40ms, .loss = 1});
    Node& joiner = arena.join();
    arena.run(32 * 60);
    EXPECT_THAT(joiner.mesh->status().message(), HasSubstr("cannot reach the match's member at p2"));
    EXPECT_EQ(arena.trouble({0, 1, 2}), "");
    EXPECT_THAT(arena[0].events, testing::IsEmpty());
}

}  // namespace
}  // namespace forkpoint::rig
