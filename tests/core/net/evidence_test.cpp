// What the command line makes of the recordings of a mesh.

#include <gmock/gmock.h>

#include <forkpoint/recorder.hpp>
#include <nlohmann/json.hpp>

#include "tests/core/net/rig/arena.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::rig {
namespace {

using nlohmann::json;

class Recorded : public testing::Test {
protected:
    /// Adds a peer that records itself under its name. B's game has the stray draw that net-replay has.
    void add_peer(bool strays = false) {
        arena.options.game.stray_draw = strays ? 200 : -1;
        Node& node = arena.add();
        node.mesh->on_start([this, &node] {
            recorders.emplace_back(node.session(), file(node.mesh->name()), RecorderOptions{mode, true});
        });
        arena.nodes.size() == 1 ? node.mesh->host() : node.mesh->join("p0");
        arena.run(60);
    }

    void play_with_desync(std::uint32_t peers, int steps) {
        arena.options.mesh.start_peers = peers;
        for (std::uint32_t i = 0; i < peers; ++i) add_peer(i == 1);
        arena.run(steps);
    }

    std::string file(const std::string& peer) const { return (scratch / (peer + ".fprec")).string(); }

    json tool(std::vector<std::string> arguments, int exit_code) {
        for (Recorder& recorder : recorders) EXPECT_EQ(recorder.close().message(), "");
        recorders.clear();
        arguments.insert(arguments.begin(), test::program("forkpoint"));
        arguments.emplace_back("--json");
        const test::Output output = test::run(arguments);
        EXPECT_EQ(output.exit_code, exit_code) << output.out << output.err;
        return json::parse(output.out);
    }

    static void expect_the_stray_draw(const json& report) {
        SCOPED_TRACE(report.at("headline").dump());
        EXPECT_EQ(report.at("first_diverging_frame"), 201);
        EXPECT_EQ(report.at("exact"), true);
        EXPECT_EQ(report.at("fields").size(), 1U);
        EXPECT_EQ(report.at("fields").at(0).at("path"), "rng");
        EXPECT_EQ(report.at("verdict").at("symptom"), "random-draw");
        const json& location = report["verdict"].at("location");
        EXPECT_EQ(location.at("file").get<std::string>() + ":" + location.at("line").dump(), stray_draw_site());
    }

    const std::string game = test::test_program("net-replay");
    test::Scratch scratch;
    RecordMode mode = RecordMode::full;
    Arena arena{{.latency = 70ms, .jitter = 20ms, .loss = 0.05}};
    std::deque<Recorder> recorders;
};

TEST_F(Recorded, AnyOnePeersFileGivesFrameFieldsAndLine) {
    play_with_desync(3, 400);
    for (const char* peer : {"A", "B", "C"}) {
        const json report = tool({"diff", file(peer)}, 1);
        expect_the_stray_draw(report);
        EXPECT_EQ(report.at("tracks").size(), 3U);
        EXPECT_THAT(report.at("headline").get<std::string>(), testing::HasSubstr("B made an extra random draw"));
    }
    const json merged = tool({"diff", file("A"), file("B"), file("C")}, 1);
    expect_the_stray_draw(merged);
    EXPECT_EQ(merged.at("tracks").size(), 3U);
    EXPECT_EQ(merged.at("verdict").at("outliers"), json{"B"});
}

TEST_F(Recorded, ALightRecordingGivesTheSameLongAfter) {
    mode = RecordMode::light;
    play_with_desync(2, 4000);
    expect_the_stray_draw(tool({"diff", file("A")}, 1));
    expect_the_stray_draw(tool({"diff", file("B")}, 1));
}

TEST_F(Recorded, WithTheGameOneFileGivesTheCause) {
    play_with_desync(2, 400);
    for (const char* peer : {"A", "B"}) {
        const json report = tool({"diff", file(peer), "--game", game}, 1);
        EXPECT_EQ(report.at("verdict").at("cause"), "seat-dependent") << report.at("verdict");
    }
}

TEST_F(Recorded, DiffAndReplayUnderstandAResync) {
    arena.options.mesh.resync = true;
    play_with_desync(3, 600);
    const auto resync = std::find_if(arena[1].notes.begin(), arena[1].notes.end(),
                                     [](const detail::Note& note) { return note.kind == "resync"; });
    ASSERT_NE(resync, arena[1].notes.end());

    const json report = tool({"diff", file("A"), file("B"), "--game", game}, 1);
    expect_the_stray_draw(report);
    EXPECT_EQ(report.at("diverged_ranges"), json::array({json{201, resync->frame - 1}}));
    EXPECT_EQ(report.at("verdict").at("cause"), "seat-dependent") << report.at("verdict");
    for (const char* how : {"straight", "guessed", "as-played", "cold"}) {
        SCOPED_TRACE(how);
        EXPECT_EQ(tool({"replay", file("B"), "--game", game, "--mode", how}, 0).at("status"), "identical");
    }
}

TEST_F(Recorded, AMatchWithAJoinALeaveAndASplitIsIdenticalAndReplays) {
    arena.options.mesh.carry_on_in_minority = true;
    for (int i = 0; i < 2; ++i) add_peer();
    arena.run(300);
    for (int i = 0; i < 2; ++i) add_peer();
    arena.run(300);
    arena[1].mesh->leave();
    arena.run(100);
    // D plays on alone, which is another match and no desync.
    arena.network.partition({"p3"});
    arena.run(700);
    ASSERT_NE(disagreement(arena[0], arena[3]), "");

    EXPECT_EQ(tool({"diff", file("A"), file("B"), file("C"), file("D")}, 0).at("status"), "identical");
    EXPECT_EQ(tool({"replay", file("A"), "--game", game}, 0).at("status"), "identical");
    EXPECT_EQ(tool({"replay", file("C"), "--game", game, "--mode", "cold"}, 0).at("status"), "identical");
}

TEST_F(Recorded, PeersWhoJoinDifferentHalvesOfASplitAreNotComparedWithEachOther) {
    for (int i = 0; i < 2; ++i) add_peer();
    arena.run(200);
    arena.network.partition({"p1", "p3"});
    arena.run(400);
    for (const char* member : {"p0", "p1", "p0"}) {
        Node& node = arena.add();
        recorders.emplace_back(node.session(), file("late" + std::to_string(arena.nodes.size() - 1)),
                               RecorderOptions{mode, true});
        node.mesh->join(member);
        arena.run(200);
    }
    ASSERT_NE(disagreement(arena[2], arena[3]), "");
    EXPECT_EQ(tool({"diff", file("late2"), file("late4")}, 0).at("status"), "identical");
    EXPECT_EQ(tool({"diff", file("A"), file("B"), file("late2"), file("late3"), file("late4")}, 0).at("status"),
              "identical");
}

}  // namespace
}  // namespace forkpoint::rig
