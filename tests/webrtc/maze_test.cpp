// The maze on WebRTC, with a process for each peer.

#include "tests/webrtc/rig.hpp"

namespace forkpoint::test {
namespace {

using MazeOnWebRtc = MazeRecordings;

TEST_F(MazeOnWebRtc, ThreeMeetOutliveTheTrackerAndFindADesyncInOneFile) {
    Tracker tracker;
    std::deque<Running> peers;
    for (const Words& own : {Words{"--seed", "5"}, Words{"--seed", "6"}, Words{"--stray-draw", "300"}}) {
        peers.emplace_back(joined(own, {"--room", "our room", "--tracker", tracker.url(), "--players", "3", "--frames",
                                        "360", "--timeout", "60000", "--record", folder()}));
    }
    ASSERT_TRUE(eventually([&] {
        has_printed(tracker.process, "");
        return std::filesystem::exists(file("C"));
    }));
    const std::string innocent = peers[0].wait_for("playing as (\\w+)");
    const std::string guilty = peers[2].wait_for("playing as (\\w+)");
    tracker.process.kill();

    EXPECT_EQ(peers[0].result(), peers[1].result());
    EXPECT_NE(peers[0].result(), peers[2].result());
    const auto report = tool({"diff", file(innocent)}, 1);
    expect_stray_draw(report, 300);
    EXPECT_EQ(report.at("last_equal_frame"), 300);
    EXPECT_THAT(report.at("verdict").at("evidence").dump(), HasSubstr(" on " + guilty + "."));
}

}  // namespace
}  // namespace forkpoint::test
