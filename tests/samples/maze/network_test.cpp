// The maze on the mesh: a process for each peer, and real UDP on loopback. No test counts on how fast they run.

#include <gmock/gmock.h>

#include <deque>
#include <forkpoint/enet_transport.hpp>
#include <forkpoint/room_tracker.hpp>

#include "tests/samples/maze/running.hpp"
#include "tests/support/needs.hpp"

namespace forkpoint::test {
namespace {

class MazeNetwork : public MazeRecordings {
protected:
    /// Starts a recording peer, which joins the one before it. The timeout allows for a busy machine.
    Running& add_peer(Words arguments, const char* timeout = "60000") {
        if (!peers_.empty()) arguments = joined(arguments, {"--join", peers_.back().address()});
        return peers_.emplace_back(joined(arguments, {"--record", folder(), "--timeout", timeout}));
    }

    void expect_same_end(int count) {
        for (int peer = 0; peer < count; ++peer) {
            add_peer({"--players", std::to_string(count), "--frames", "150", "--bot", "random", "--raw-input"});
        }
        const std::string first = peers_.front().result();
        EXPECT_TRUE(first.starts_with("frame 150,")) << first;
        Words names;
        bool rolled_back = false;
        for (Running& peer : peers_) {
            EXPECT_EQ(peer.result(), first);
            names.push_back(peer.wait_for("playing as (\\w+)"));
            peer.wait_for("ping \\d+ ms \\| rollbacks \\d+ \\| avoided \\d+ \\| in sync to frame (150)");
            rolled_back |= peer.wait_for("hash \\w+, rollbacks (\\d+)") != "0";
        }
        EXPECT_TRUE(rolled_back);
        expect_identical(names, 150);
    }

    void expect_diagnosis_from_one_file(const Words& mode) {
        Running& innocent = add_peer(joined(mode, {"--frames", "150"}));
        Running& guilty = add_peer(joined(mode, {"--frames", "150", "--stray-draw", "70"}));
        EXPECT_NE(innocent.result(), guilty.result());
        innocent.wait_for("DESYNC at frame (71)");
        innocent.wait_for("desync: state 71 of A differs from that of B, in (\\S+)");
        for (const char* peer : {"A", "B"}) {
            expect_stray_draw(tool({"diff", file(peer)}, 1), 70);
        }

        // The innocent file alone lets the game re-run the guilty peer, and shows that its option makes the difference.
        const auto report = tool({"diff", file("A"), "--game", game()}, 1);
        expect_stray_draw(report, 70);
        const auto& verdict = report.at("verdict");
        EXPECT_THAT(verdict.at("evidence").dump(), testing::HasSubstr("options changed to B's"));
        EXPECT_EQ(verdict.at("cause"), "undetermined") << "no cause stands for a difference in options";
    }

    std::deque<Running> peers_;
};

TEST_F(MazeNetwork, TwoProcessesEndInTheSameState) {
    expect_same_end(2);
}

// Under the sanitizers the maze has two peers only; the mesh's own tests play larger matches there.
#ifndef FORKPOINT_SANITIZED
TEST_F(MazeNetwork, FourProcessesEndInTheSameState) {
    expect_same_end(4);
}

TEST_F(MazeNetwork, EightProcessesEndInTheSameState) {
    expect_same_end(8);
}

TEST_F(MazeNetwork, ALateJoinerAgreesAndEveryRecordingReplays) {
    NEEDS_UNIX("a signal that asks a program to stop");
    Running& veteran = add_peer({});
    add_peer({}).wait_until_in_sync_to(30);
    add_peer({});
    const int arrival = std::stoi(veteran.wait_for("C joined at frame (\\d+)"));
    for (Running& peer : peers_) peer.wait_until_in_sync_to(arrival + 90);
    for (Running& peer : peers_) peer.stop();

    EXPECT_GE(tool({"info", file("C")}, 0).at("tracks").at(0).at("first_frame"), 30);
    const auto at_rest = tool({"show", file("A"), "--frame", "1"}, 0).at("state").at("fireflies").at(0).at("heading");
    const auto state = tool({"show", file("A"), "--frame", std::to_string(arrival + 90)}, 0).at("state");
    EXPECT_NE(state.at("fireflies").at(2).at("heading"), at_rest) << "the late joiner must really have played";
    expect_identical({"A", "B", "C"}, arrival + 90);
    for (const char* peer : {"A", "B"}) expect_replays(peer);
    expect_replays("C", {"--mode", "cold"});
    expect_replays("C", {file("A")});  // From the start, on the inputs that A has.
}

TEST_F(MazeNetwork, WhenTheFirstProcessIsKilledTheRestGoOnInAgreement) {
    NEEDS_UNIX("a signal that asks a program to stop");
    for (int peer = 0; peer < 3; ++peer) add_peer({"--players", "3"}, "8000");
    for (Running& peer : peers_) peer.wait_until_in_sync_to(30);
    peers_[0].kill();

    const char* departure = "A timed out at frame (\\d+)";
    const int gone = std::stoi(peers_[1].wait_for(departure));
    EXPECT_EQ(std::stoi(peers_[2].wait_for(departure)), gone);
    for (const int peer : {1, 2}) peers_[peer].wait_until_in_sync_to(gone + 60);
    for (const int peer : {1, 2}) peers_[peer].stop();

    expect_identical({"B", "C"}, gone + 60);
    EXPECT_EQ(tool({"show", file("B"), "--frame", std::to_string(gone + 1)}, 0).at("state").at("fireflies").size(), 2);
    expect_replays("B");
}
#endif

TEST_F(MazeNetwork, ADesyncIsDiagnosedFromOneFullRecording) {
    expect_diagnosis_from_one_file({});
}

TEST_F(MazeNetwork, ADesyncIsDiagnosedFromOneLightRecording) {
    expect_diagnosis_from_one_file({"--light"});
}

TEST_F(MazeNetwork, AfterAResyncThePeersAgreeAgain) {
    NEEDS_UNIX("a signal that asks a program to stop");
    Running& host = add_peer({"--resync"});
    Running& guilty = add_peer({"--stray-draw", "30"});
    const char* mended = "in sync to frame (\\d+), after a desync at frame 31";
    const int agreed = std::max(std::stoi(host.wait_for(mended)), std::stoi(guilty.wait_for(mended)));
    for (Running& peer : peers_) peer.wait_until_in_sync_to(agreed);
    for (Running& peer : peers_) peer.stop();

    const auto report = tool({"diff", file("A"), file("B")}, 1);
    expect_stray_draw(report, 30);
    ASSERT_EQ(report.at("diverged_ranges").size(), 1);
    EXPECT_LT(report.at("diverged_ranges").at(0).at(1), agreed);
    expect_replays("B");
}

TEST_F(MazeNetwork, WhoeverJoinsAfterItsLastFrameStopsAtOnceAndTheHostPlaysOn) {
    NEEDS_UNIX("a signal that asks a program to stop");
    Running& host = add_peer({"--players", "1"});
    host.wait_for("frame (\\d\\d+) ");
    const std::string result = add_peer({"--frames", "5"}).result();
    const std::string arrival = host.wait_for("B joined at frame (\\d+)");
    EXPECT_TRUE(result.starts_with("frame " + arrival + ",")) << result;
    EXPECT_EQ(host.wait_for("B left at frame (\\d+)"), arrival);
    host.wait_for("frame (\\d+) \\|",
                  [&](const std::string& frame) { return std::stoi(frame) > std::stoi(arrival) + 30; });
    host.stop();
}

#ifndef FORKPOINT_SANITIZED
TEST_F(MazeNetwork, ThreeProcessesMeetInARoom) {
    NEEDS_UNIX("opentracker");
    const std::string hash = RoomTracker::room_hash("maze", "our room");
    write_file(scratch_ / "whitelist", hash + "\n");
    // Started as root, opentracker reads the list as nobody.
    std::filesystem::permissions(scratch_.path(), std::filesystem::perms::others_exec,
                                 std::filesystem::perm_options::add);
    // It cannot say which port it has, so it gets one that the system has just picked.
    const std::uint16_t port = (*EnetTransport::listen("127.0.0.1:0"))->port();
    const process::Child tracker(
        {"opentracker", "-i", "127.0.0.1", "-P", std::to_string(port), "-d", ".", "-w", "whitelist"},
        {.folder = scratch_.path().string()});
    ASSERT_EQ(tracker.start_error(), "") << "this test needs opentracker";

    for (int peer = 0; peer < 3; ++peer) {
        peers_.emplace_back(Words{"--room", "our room", "--tracker", "127.0.0.1:" + std::to_string(port), "--players",
                                  "3", "--frames", "90", "--timeout", "60000", "--record", folder()});
    }
    EXPECT_EQ(peers_.front().wait_for("the room's hash is (\\w+)"), hash);
    for (Running& peer : peers_) EXPECT_EQ(peer.result(), peers_.front().result());
    expect_identical({"A", "B", "C"}, 90);
}
#endif

TEST_F(MazeNetwork, AJoinerTakesTheHostsSeed) {
    Running& host = add_peer({"--seed", "7", "--frames", "60"});
    Running& joiner = add_peer({"--frames", "60"});
    EXPECT_EQ(joiner.result(), host.result());
    EXPECT_EQ(joiner.wait_for("the match's seed is (\\d+)"), "7");
    expect_replays("B");
}

TEST_F(MazeNetwork, AJoinerIsToldWhyItCannotPlay) {
    const std::string host = add_peer({"--key", "ours"}).address();
    Running({"--join", host, "--key", "theirs", "--timeout", "60000"}).expect_trouble("room key is (wrong)");

    std::filesystem::create_directories(folder());
    write_file(file("B"), "precious");
    add_peer({"--key", "ours"}).expect_trouble("B.fprec already exists; pass (--force)");
    EXPECT_EQ(read_file(file("B")), "precious");
    peers_.front().wait_for("B left at frame (0)");
}

}  // namespace
}  // namespace forkpoint::test
