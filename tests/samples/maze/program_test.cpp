// The maze as people run it, with all its peers in one process.

#include <forkpoint/types.hpp>

#include "tests/samples/maze/fixture.hpp"

namespace forkpoint::test {
namespace {

using MazeProgram = MazeRecordings;

Output run_maze(const Words& arguments) {
    return run(joined({program("maze"), "--headless"}, arguments));
}

TEST_F(MazeProgram, GivesItsVersionAndHelpWithAnExample) {
    const Output version = run_maze({"--version"});
    EXPECT_EQ(version.exit_code, 0);
    EXPECT_EQ(version.out, "maze " + std::string(forkpoint::version()) + "\n");
    const Output help = run_maze({"--help"});
    EXPECT_EQ(help.exit_code, 0);
    EXPECT_NE(help.out.find("Examples:\n  maze "), std::string::npos) << help.out;
}

TEST_F(MazeProgram, RecordsAFileForEachPeerAndReplaysIt) {
    const Output output = run_maze({"--players", "3", "--frames", "300", "--record", folder()});
    ASSERT_EQ(output.exit_code, 0) << output.err;
    EXPECT_NE(output.out.find("C: frame 300, hash "), std::string::npos) << output.out;
    EXPECT_NE(output.out.find("\nin sync\n"), std::string::npos) << output.out;
    expect_identical({"A", "B", "C"}, 300);
    expect_replays("C");
}

TEST_F(MazeProgram, ReplacesRecordingsOnlyWhenForced) {
    ASSERT_EQ(run_maze({"--frames", "20", "--record", folder()}).exit_code, 0);
    const std::string before = read_file(file("A"));
    const Output refused = run_maze({"--frames", "40", "--record", folder()});
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_NE(refused.err.find("--force"), std::string::npos) << refused.err;
    EXPECT_EQ(read_file(file("A")), before);
    ASSERT_EQ(run_maze({"--frames", "40", "--record", folder(), "--force"}).exit_code, 0);
    expect_identical({"A", "B"}, 40);
}

TEST_F(MazeProgram, AStrayDrawIsTracedToItsLineInFullAndLightRecordings) {
    for (const Words& mode : {Words{"--force"}, Words{"--force", "--light"}}) {
        ASSERT_EQ(run_maze(joined(mode, {"--frames", "300", "--stray-draw", "120", "--record", folder()})).exit_code,
                  0);
        expect_stray_draw(tool({"diff", file("A"), file("B")}, 1), 120);
        expect_replays("B");
    }
}

TEST_F(MazeProgram, MistakesAreNamed) {
    write_file(scratch_ / "plain", "");
    const std::vector<std::pair<Words, std::string>> mistakes{
        {{"--players", "5"}, "only on the network"},
        {{"--players", "1", "--stray-draw", "3"}, "only one peer"},
        {{"--frames", "-1"}, "--frames"},
        {{"--seed", "-1"}, "--seed"},
        {{"--resync"}, "needs --listen"},
        {{"--room", "ours"}, "--tracker"},
        {{"--listen", ""}, "must not be empty"},
        {{"--listen", "127.0.0.1:99999"}, "127.0.0.1:99999"},
        {{"--listen", "127.0.0.1:0", "--join", "127.0.0.1"}, "HOST:PORT"},
        {{"--listen", "127.0.0.1:0", "--loss", "5"}, "not for the network"},
        {{"--bot", "late"}, "--bot"},
        {{"--record", (scratch_ / "plain").string()}, "cannot record into"},
    };
    for (const auto& [arguments, cause] : mistakes) {
        const Output output = run_maze(arguments);
        EXPECT_EQ(output.exit_code, 2) << cause;
        EXPECT_NE(output.err.find(cause), std::string::npos) << output.err;
    }
}

}  // namespace
}  // namespace forkpoint::test
