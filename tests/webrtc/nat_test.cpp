// The maze between two homes behind NAT, with coturn for STUN and TURN.

#include <fmt/format.h>

#include <forkpoint/detail/hash.hpp>

#include "samples/maze/match/peer.hpp"
#include "tests/webrtc/internet.hpp"

// The sanitizers' run has the same code on loopback, and no time for these.
#ifndef FORKPOINT_SANITIZED
namespace forkpoint::test {
namespace {

/// A source file's name, an option's and a stretch of the state, all of which the evidence of a desync holds. In hex.
Words secrets() {
    maze::Peer peer({}, {.players = {0}, .local_players = {0}});
    EXPECT_TRUE(peer.step({0}));
    const Bytes treats = encode(peer.session().world().treats);
    Words all;
    for (const ByteView secret : {detail::bytes_of("rules.cpp"), detail::bytes_of("stray_draw"),
                                  ByteView(treats).subspan(treats.size() / 2, 22)}) {
        std::string& hex = all.emplace_back();
        for (const std::byte byte : secret) hex += fmt::format("{:02x}", std::to_integer<int>(byte));
    }
    return all;
}

class BehindNat : public MazeRecordings {
protected:
    void SetUp() override {
        if (const std::string why = Internet::why_impossible(); !why.empty()) GTEST_SKIP() << why;
        const Words there = internet_.emplace().server().launcher();
        tracker_.emplace(Words{"--host", server_}, there);
        coturn_.emplace(joined(there, {"turnserver",
                                       "-n",
                                       "--listening-ip",
                                       server_,
                                       "--relay-ip",
                                       server_,
                                       "--no-tls",
                                       "--no-dtls",
                                       "--no-cli",
                                       "--lt-cred-mech",
                                       "--user",
                                       "maze:p@ss",
                                       "--realm",
                                       "test",
                                       "--relay-threads=0",
                                       "--log-file=stdout",
                                       "--userdb",
                                       (scratch_ / "users").string(),
                                       "--pidfile",
                                       (scratch_ / "pid").string()}));
        ASSERT_TRUE(eventually([&] {
            return run(joined(there, {"ss", "-Hlnt", "sport = 3478"})).out.size() > 1 || !coturn_->running();
        }));
        ASSERT_EQ(coturn_->start_error(), "");
    }

    /// On every interface that the machine has, as a player would run it.
    Running& start(const Machine& machine, const Words& arguments) {
        return peers_.emplace_back(joined(arguments, {"--frames", "120", "--timeout", "60000", "--record", folder()}),
                                   joined(machine.launcher(), {program("maze")}), "0.0.0.0:0");
    }

    Running& enter(std::size_t home, const Words& arguments) {
        return start(internet_->player(home), joined(arguments, {"--room", "garden", "--key", "ours", "--tracker",
                                                                 tracker_->url("ws://" + server_)}));
    }

    void expect_match(const Words& arguments) {
        Running& first = enter(0, arguments);
        Running& second = enter(1, arguments);
        EXPECT_EQ(second.result(), first.result());
        expect_identical({"A", "B"}, 120);
    }

    void expect_trouble(const Words& first, const Words& second, const char* pattern) {
        enter(0, first).wait_for("(waiting) for more players");
        enter(1, second).expect_trouble(pattern);
    }

    void block_hole_punching() { internet_->drop("iifname lan ip daddr != " + server_); }

    const std::string server_ = Internet::server_address;
    const Words stun_{"--stun", server_ + ":3478"};
    const std::string turn_ = "turn:maze:p%40ss@" + server_ + ":3478";
    std::optional<Internet> internet_;
    std::optional<Tracker> tracker_;
    std::optional<process::Child> coturn_;
    std::deque<Running> peers_;
};

TEST_F(BehindNat, TheyConnectByStunAndAnEavesdropperReadsNothing) {
    Capture capture(internet_->router(0), scratch_ / "webrtc.txt");
    Running& innocent = enter(0, stun_);
    enter(1, joined(stun_, {"--stray-draw", "60"})).result();
    innocent.result();
    expect_stray_draw(tool({"diff", file(innocent.wait_for("playing as (\\w+)"))}, 1), 60);

    const std::string traffic = capture.packets();
    for (const std::string& secret : secrets()) EXPECT_EQ(traffic.find(secret), std::string::npos) << secret;
    EXPECT_NE(traffic.find("udp from 203.0.113.12 "), std::string::npos) << "they play directly";
    for (const char* port : {"port 1900 ", "port 5353 ", "port 5351 "}) {
        EXPECT_EQ(traffic.find(port), std::string::npos) << "UPnP, mDNS or NAT-PMP on " << port;
    }
}

TEST_F(BehindNat, OnPlainUdpTheSameCaptureShowsTheSource) {
    Capture capture(internet_->router(0), scratch_ / "udp.txt");
    const std::string port = start(internet_->server(), {}).wait_for("listening on port (\\d+)");
    start(internet_->player(0), {"--join", server_ + ":" + port, "--stray-draw", "60"}).result();
    const std::string traffic = capture.packets();
    for (const std::string& secret : secrets()) EXPECT_NE(traffic.find(secret), std::string::npos) << secret;
}

TEST_F(BehindNat, WithHolePunchingBlockedTheyConnectThroughTheRelay) {
    block_hole_punching();
    expect_match(joined(stun_, {"--turn", turn_}));
}

TEST_F(BehindNat, WithNoUdpAtAllTheyReachTheRelayOverTcp) {
    internet_->drop("meta l4proto udp");
    expect_match({"--turn", turn_ + "?transport=tcp"});
}

TEST_F(BehindNat, ARelayThatRefusesOrIsDownLeavesTheDirectRoute) {
    Running& first = enter(0, joined(stun_, {"--turn", "turn:maze:guess@" + server_}));
    Running& second = enter(1, joined(stun_, {"--turn", "turn:maze:guess@" + server_ + ":9"}));
    EXPECT_EQ(second.result(), first.result());
}

TEST_F(BehindNat, TheyPlayThroughALossOfOnePacketInTen) {
    internet_->drop("iifname eth0 meta l4proto udp numgen inc mod 10 == 9");
    expect_match(stun_);
}

TEST_F(BehindNat, WithHolePunchingBlockedAndNoRelayTheJoinerIsToldToGiveOne) {
    block_hole_punching();
    expect_trouble(stun_, stun_, "no route to the peer at \\w+: .*STUN worked; give a (TURN) server");
}

TEST_F(BehindNat, AStunServerThatDoesNotAnswerIsNamed) {
    expect_trouble(stun_, {"--stun", server_ + ":9"}, "the STUN server at 203.0.113.1:(9) gave no public address");
}

TEST_F(BehindNat, AWrongPasswordForTheRelayIsNamed) {
    block_hole_punching();
    expect_trouble(stun_, {"--turn", "turn:maze:guess@" + server_},
                   "the TURN server at 203.0.113.1:(3478) gave no relay");
}

TEST_F(BehindNat, PeersThatAreConfinedToLoopbackSendNothingBeyondIt) {
    Capture capture(internet_->router(0), scratch_ / "confined.txt");
    const Words home = internet_->player(0).launcher();
    const Tracker tracker({}, home);
    const Words arguments{"--room", "garden", "--tracker", tracker.url(), "--frames", "30", "--timeout", "60000"};
    Running first(arguments, joined(home, {program("maze")}));
    Running second(arguments, joined(home, {program("maze")}));
    EXPECT_EQ(second.result(), first.result());
    EXPECT_EQ(capture.packets(), "");
}

}  // namespace
}  // namespace forkpoint::test
#endif
