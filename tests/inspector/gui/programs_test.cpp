#include "tests/inspector/gui/window_fixture.hpp"

namespace forkpoint::test {
namespace {

Output run_without_display(Lines arguments) {
    arguments.insert(arguments.begin(), {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "QT_QPA_PLATFORM",
                                         program("forkpoint-inspector")});
    return run(arguments);
}

TEST(InspectorCommandLine, HelpAndVersionNeedNoDisplay) {
    const Output help = run_without_display({"--help"});
    EXPECT_EQ(help.exit_code, 0);
    for (const char* part : {"Example:", "--frame", "--source", "--ignore", "--frame-path"})
        EXPECT_THAT(help.out, HasSubstr(part));
    EXPECT_EQ(run_without_display({"--version"}).out, "forkpoint-inspector " + std::string(version()) + "\n");
}

TEST(InspectorCommandLine, AMistakeGetsOneSentenceAndExitTwo) {
    const std::pair<Lines, std::string> cases[] = {{{"--frame", "soon"}, "--frame takes a frame number"},
                                                   {{"--source", "no such folder"}, "--source takes a folder"},
                                                   {{"--match", "0"}, "--match needs a whole number from 1"},
                                                   {{"--state-path", ""}, "--state-path must not be empty"},
                                                   {{"--theme", "pink"}, "light or dark"},
                                                   {{"--frmae"}, "See --help"},
                                                   {{"A.fprec"}, "there is no display"}};
    for (const auto& [arguments, message] : cases) {
        const Output output = run_without_display(arguments);
        EXPECT_EQ(output.exit_code, 2) << message;
        EXPECT_THAT(output.err, HasSubstr(message));
        EXPECT_EQ(std::count(output.err.begin(), output.err.end(), '\n'), 1) << output.err;
    }
}

TEST_F(Inspector, TheTimingProgramPrintsWhatTheBenchmarkReads) {
    const QStringList files = record("coin-chase", {"--frames", "300", "--stray-draw", "150", "--out"});
    const Output output = run({test_program("inspector-timing"), files[0].toStdString(), files[1].toStdString()});
    EXPECT_EQ(output.exit_code, 0) << output.err;
    EXPECT_THAT(output.out, testing::MatchesRegex(
                                "open-on-divergence [0-9.]+\n(median-[a-z-]+ [0-9.]+\n){5}longest-block [0-9.]+\n"));
}

}  // namespace
}  // namespace forkpoint::test
