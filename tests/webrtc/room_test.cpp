// Meeting: trackers, lobbies, keys, and what a failure says.

#include <forkpoint/scout.hpp>

#include "tests/core/net/rig/node.hpp"
#include "tests/webrtc/rig.hpp"

namespace forkpoint::test {
namespace {

class WebRtcRoom : public WebRtc {
protected:
    WebRtcRoom() { options_.mesh.timeout = options_.mesh.stall_timeout = options_.mesh.join_timeout = 60s; }

    rig::Node& enter(std::unique_ptr<WebRtcTransport> transport) {
        Rendezvous& room = transport->room();
        rig::Node& node = nodes_.emplace_back(std::move(transport), options_);
        node.mesh->join(room);
        return node;
    }

    bool play_until(const std::function<bool()>& condition) {
        return eventually(condition, [this] { std::ranges::for_each(nodes_, &rig::Node::step); });
    }

    bool verified_to(Frame frame) {
        return play_until([&] {
            return std::ranges::all_of(nodes_, [&](const rig::Node& node) {
                return node.mesh->state() == MeshState::left || node.mesh->verified_frame() >= frame;
            });
        });
    }

    std::string failure_of(rig::Node& node) {
        EXPECT_TRUE(play_until([&] { return node.mesh->state() == MeshState::disconnected; }));
        return node.mesh->status().message();
    }

    /// What a station's room has against its trackers, once it has something.
    std::string complaint(const WebRtcOptions& options) {
        Station& station = add(options);
        EXPECT_TRUE(until([&] { return !station->room().status(); }));
        return station->room().status().message();
    }

    rig::NodeOptions options_;
    std::deque<rig::Node> nodes_;
};

TEST_F(WebRtcRoom, InALobbyPeersJoinLateRepairADesyncAndLeave) {
    options_.mesh.resync = true;
    options_.game.ballast = 300'000;
    options_.mesh.evidence_bytes = 100 << 20;
    options_.game.session.seed = 77;
    options_.game.session.setup.options["level"] = "cave";
    rig::Node& first = enter(open());
    enter(open());
    ASSERT_TRUE(verified_to(10));

    std::unique_ptr<WebRtcTransport> transport = open();
    Scout scout(*transport, rig::GameOptions().session, options_.mesh);
    scout.ask(transport->room());
    ASSERT_TRUE(play_until([&] { return scout.poll(); }));
    EXPECT_EQ(scout.options().seed, 77U);
    EXPECT_EQ(scout.options().setup.options.at("level"), "cave");

    options_.game.session = scout.options();
    for (rig::Node& node : nodes_) node.ticking = false;
    const Frame fault = options_.game.stray_draw = first.session().frame() + 200;
    rig::Node& late = enter(std::move(transport));
    ASSERT_TRUE(play_until([&] { return late.playing(); })) << late.mesh->status().message();
    for (rig::Node& node : nodes_) node.ticking = true;
    ASSERT_TRUE(verified_to(fault + 10));
    EXPECT_EQ(first.desyncs.at(0).frame, fault + 1);
    EXPECT_THAT(first.desyncs.at(0).fields, testing::Not(testing::IsEmpty()));
    EXPECT_EQ(late.mesh->stats().resyncs, 1U);

    first.mesh->leave();
    ASSERT_TRUE(play_until([&] { return first.mesh->state() == MeshState::left && !late.events.empty(); }));
    EXPECT_EQ(late.events.back().kind, PeerEvent::Kind::left);
    EXPECT_TRUE(verified_to(late.events.back().frame + 20));
}

TEST_F(WebRtcRoom, OneLivingTrackerInCommonIsEnoughAndItLearnsNoAddress) {
    const std::string dead = Tracker().url();
    Tracker strict({"--strict"});
    const Tracker other;
    options_.mesh.start_peers = 3;
    enter(open({.trackers = {dead, strict.url()}}));
    enter(open({.trackers = {other.url(), strict.url()}}));
    enter(open({.trackers = {strict.url(), other.url()}}));
    ASSERT_TRUE(play_until([&] {
        has_printed(strict.process, "");
        return nodes_[0].mesh->verified_frame() > 10 && nodes_[0].mesh->peers().size() == 2;
    }));

    EXPECT_THAT(strict.process.out(), testing::AllOf(HasSubstr("\"offers\""), HasSubstr("\"answer\"")));
    for (const char* secret : {"127.0.0.1", "candidate", "fingerprint", "our room"}) {
        EXPECT_THAT(strict.process.out(), testing::Not(HasSubstr(secret)));
    }
}

TEST_F(WebRtcRoom, PeersMeetAtATrackerThatComesUpAfterThem) {
    const std::string port = Tracker().port;
    const WebRtcOptions options{.trackers = {"ws://127.0.0.1:" + port + "/password"}};
    EXPECT_THAT(complaint(options),
                testing::AllOf(testing::StartsWith("the tracker at ws://127.0.0.1:" + port + " cannot"),
                               testing::Not(HasSubstr("password"))));
    Station& second = add(options);
    const Tracker tracker({"--port", port});
    dial(second);
    EXPECT_TRUE(second.first(TransportEvent::Kind::connected));
    EXPECT_TRUE(stations_[0]->room().status());
}

TEST_F(WebRtcRoom, AScoutWaitsForAHostThatIsLoadingItsLevel) {
    const Tracker tracker;
    std::unique_ptr<WebRtcTransport> host = open({.trackers = {tracker.url()}});
    options_.game.session.seed = 77;
    Scout first(*host, options_.game.session, options_.mesh);
    first.ask(host->room());
    ASSERT_TRUE(play_until([&] { return first.poll(); }));

    const std::unique_ptr<WebRtcTransport> guest = open({.trackers = {tracker.url()}});
    Scout second(*guest, rig::GameOptions().session, options_.mesh);
    second.ask(guest->room());
    const auto loaded = std::chrono::steady_clock::now() + 3s;
    play_until([&] { return second.poll() || std::chrono::steady_clock::now() > loaded; });
    enter(std::move(host));
    ASSERT_TRUE(play_until([&] { return second.poll(); }));
    EXPECT_EQ(second.options().seed, 77U);
}

TEST_F(WebRtcRoom, ANewcomerFindsTheMatchAtATrackerThatHasJustComeBack) {
    std::optional<Tracker> tracker(std::in_place);
    const WebRtcOptions options{.trackers = {tracker->url()}};
    options_.mesh.start_peers = 1;
    std::unique_ptr<WebRtcTransport> transport = open(options);
    const Rendezvous& room = transport->room();
    rig::Node& host = enter(std::move(transport));
    ASSERT_TRUE(play_until([&] { return host.playing(); }));
    const std::string port = tracker->port;
    tracker.reset();
    ASSERT_TRUE(play_until([&] { return !room.status(); }));

    tracker.emplace(Words{"--port", port});
    rig::Node& newcomer = enter(open(options));
    ASSERT_TRUE(play_until([&] { return newcomer.playing(); }));
    EXPECT_EQ(newcomer.mesh->name(), "B");
}

TEST_F(WebRtcRoom, AMeshSaysThatItWasTheTrackerThatFailed) {
    options_.mesh.join_timeout = 3s;
    const std::string dead = Tracker().url();
    EXPECT_THAT(failure_of(enter(open({.trackers = {dead}}))),
                testing::ContainsRegex("^the tracker at .*refused.*check its address"));
}

TEST_F(WebRtcRoom, AWhitelistTakesTheRoomsHash) {
    const Tracker closed({"--whitelist", "00"});
    EXPECT_THAT(complaint({.trackers = {closed.url()}}), HasSubstr("refused the room (not listed)"));
    const Tracker ours({"--whitelist", stations_[0]->room_hash()});
    rig::Node& node = enter(open({.trackers = {ours.url()}}));
    EXPECT_TRUE(play_until([&] { return node.mesh->state() == MeshState::waiting; }));
}

TEST_F(WebRtcRoom, ASecureTrackerMustShowACertificateThatIsTrustedAndNamesIt) {
    const Scratch scratch;
    const auto certificate = [&](const std::string& host) {
        std::string file = (scratch / (host + ".pem")).string();
        const Output made =
            run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "group:P-256", "-noenc", "-subj", "/CN=test",
                 "-addext", "subjectAltName=IP:" + host, "-keyout", file, "-out", file});
        EXPECT_EQ(made.exit_code, 0) << made.err;
        return file;
    };
    const std::string right = certificate("127.0.0.1");
    const std::string misnamed = certificate("127.0.0.2");
    const Tracker tracker({"--pem", right});
    const Tracker impostor({"--pem", misnamed});
    const std::string url = tracker.url("wss://127.0.0.1");
    EXPECT_THAT(complaint({.trackers = {url}}), HasSubstr("certificate"));
    EXPECT_THAT(complaint({.trackers = {url}, .ca_file = misnamed}), HasSubstr("certificate"));
    EXPECT_THAT(complaint({.trackers = {impostor.url("wss://127.0.0.1")}, .ca_file = misnamed}),
                HasSubstr("certificate"));

    add({.trackers = {url}, .ca_file = right});
    Station& second = add({.trackers = {url}, .ca_file = right});
    dial(second);
    EXPECT_TRUE(second.first(TransportEvent::Kind::connected));
}

TEST_F(WebRtcRoom, AWrongKeyIsToldSoAndDisturbsNobody) {
    const Tracker tracker;
    const WebRtcOptions options{.trackers = {tracker.url()}};
    rig::Node& host = enter(open(options));
    ASSERT_TRUE(play_until([&] { return host.mesh->state() == MeshState::waiting; }));
    EXPECT_THAT(failure_of(enter(open(options, "guess"))), testing::StartsWith("the room key is wrong"));

    // The stranger is still in the room.
    rig::Node& stranger = nodes_.back();
    rig::Node& guest = enter(open(options));
    EXPECT_TRUE(play_until([&] {
        while (stranger.tap->receive()) continue;
        return guest.mesh->verified_frame() > 10;
    }));
}

TEST_F(WebRtcRoom, PeersWithNoRouteOpenNoMatchOfTheirOwn) {
    if (!WebRtcTransport::open("rig", "room", "", {.trackers = {"ws://127.0.0.1:1"}, .local_addresses = {"::1"}})) {
        GTEST_SKIP() << "it needs ::1";
    }
    options_.mesh.start_peers = 1;
    rig::Node& host = enter(open({.local_addresses = {"::1"}}));
    ASSERT_TRUE(play_until([&] { return host.playing(); }));
    EXPECT_THAT(failure_of(enter(open({.route_timeout = 3s}))),
                testing::ContainsRegex("^no route to the peer at .*give it a STUN server"));
}

TEST(WebRtcOptions, MistakesAreNamedAndNoPasswordIsShown) {
    const Words tracker{"ws://127.0.0.1:1"};
    const std::vector<std::pair<WebRtcOptions, std::string>> cases{
        {{}, "there is no default"},
        {{.trackers = {"udp://127.0.0.1:1"}}, "write ws://HOST:PORT"},
        {{.trackers = {"ws://"}}, "write ws://HOST:PORT"},
        {{.trackers = tracker, .stun = "127.0.0.1:99999"}, "STUN: write"},
        {{.trackers = tracker, .stun = "::1"}, "in brackets"},
        {{.trackers = tracker, .turn = {"turn:127.0.0.1:3478"}}, "turn:USER:PASSWORD@HOST:PORT"},
        {{.trackers = tracker, .turn = {"turn:me:hunter2@127.0.0.1?transport=sctp"}}, "TURN: write"},
        {{.trackers = tracker, .turn = {"turns:me:hunter2@127.0.0.1"}}, "turns: is not supported"},
        {{.trackers = tracker, .turn = Words(9, "turn:me:hunter2@127.0.0.1")}, "at most 8"},
        {{.trackers = tracker, .local_addresses = {"192.0.2.1"}}, "not one of this machine's"},
        {{.trackers = tracker, .local_addresses = {"0.0.0.0"}}, "not one of this machine's"},
        {{.trackers = tracker, .ca_file = "missing.pem"}, "missing.pem: No such file"},
        {{.trackers = tracker, .ca_file = source_dir() / "README.md"}, "cannot read the certificates"},
        {{.trackers = tracker, .route_timeout = 0s}, "route_timeout"}};
    for (const auto& [options, words] : cases) {
        EXPECT_THAT(WebRtcTransport::open("rig", "room", "", options).status().message(),
                    testing::AllOf(HasSubstr(words), testing::Not(HasSubstr("hunter2"))));
    }
    EXPECT_TRUE(WebRtcTransport::open(
        "rig", "room", "", {.trackers = tracker, .stun = "stun:[::1]", .turn = {"turn://1%3Ame:a%40b@127.0.0.1"}}));
}

}  // namespace
}  // namespace forkpoint::test
