// The build for Windows, seen from outside.

#include "formats/base/claim.hpp"
#include "tests/crossplay/fixture.hpp"

namespace forkpoint::test {
namespace {

class UnderWine : public CrossPlay {
protected:
    static std::string pocket() { return foreign_build() / "tests/bin/pocket.exe"; }

    static void wait_for_file(process::Child& child, const std::filesystem::path& file) {
        while (!std::filesystem::exists(file))
            ASSERT_FALSE(child.wait_for_exit(std::chrono::milliseconds(20))) << child.out();
    }
};

TEST_P(UnderWine, ARecordingIsReplayedWhateverItsNameAndTheLocale) {
    const Words games = fly_kites("B", {"--frames", "20"});
    const std::filesystem::path odd = scratch_ / "Jörg's 12:00 *?.fprec";
    std::filesystem::rename(file("B"), odd);
    const Output output = run_in({}, {{"LC_ALL", "C"}}, {program("forkpoint"), "replay", odd, games[2], games[3]});
    EXPECT_EQ(output.exit_code, 0) << output.err;
}

TEST_P(UnderWine, OurToolsSeeThatAGameIsRecording) {
    const std::string recording = scratch_ / "match.fprec";
    process::Child game({"wine", pocket(), recording, "stay"});
    wait_for_file(game, recording + "-queue");
    EXPECT_TRUE(formats::is_being_written(recording));
}

TEST_P(UnderWine, ACrashIsQuotedAndWaitsForNoDebugger) {
    const std::string recording = scratch_ / "match.fprec";
    ASSERT_EQ(run({"wine", pocket(), recording}).exit_code, 0);
    EXPECT_THAT(run({program("forkpoint"), "replay", recording, "--game", "wine " + pocket() + " --crash"}).err,
                HasSubstr("It reported: wine: Unhandled page fault on write access"));
    EXPECT_THAT(run(joined(foreign("forkpoint"), {"replay", recording, "--game", pocket() + " --crash"})).err,
                HasSubstr("it crashed (exception 0xC0000005)"));
}

// Wine makes a Ctrl+C of the signal.
TEST_P(UnderWine, CtrlCEndsTheToolAndItsGameAndLeavesNoFiles) {
    const std::string recording = scratch_ / "match.fprec";
    const std::string helper = scratch_ / "helper.fprec";
    ASSERT_EQ(run({"wine", pocket(), recording}).exit_code, 0);
    process::Child tool(joined(foreign("forkpoint"), {"replay", recording, "-o", scratch_ / "out.fprec", "--game",
                                                      pocket() + " --helper " + helper + " hang"}));
    wait_for_file(tool, helper + "-queue");
    tool.send_signal(SIGINT);
    ASSERT_TRUE(tool.wait_for_exit(std::chrono::seconds(50))) << "the time limit would have ended it at 60";
    EXPECT_EQ(tool.exit().value().code, 0xC000013A & 0xFF) << tool.out();
    EXPECT_THAT(tool.out(), HasSubstr("cancelled"));
    EXPECT_FALSE(formats::is_being_written(helper));
    EXPECT_FALSE(std::filesystem::exists(scratch_ / "out.fprec"));
}

TEST_P(UnderWine, ColourGoesToAConsoleAndNotToAPipe) {
    const std::string golden = source_dir() / "tests/golden/v1_pair_";
    const std::string diff = "wine \"$TOOL\" diff \"${GOLDEN}a.fprec\" \"${GOLDEN}b.fprec\"";
    const auto output_of = [&](const Words& shell) {
        return run(joined({"env", "-u", "NO_COLOR", "TERM=xterm", "SHELL=/bin/sh", "TOOL=" + foreign_file("forkpoint"),
                           "GOLDEN=" + golden},
                          shell))
            .out;
    };
    EXPECT_THAT(output_of({"script", "-qec", diff, "/dev/null"}), HasSubstr("\x1b[1;31mState 13 is"));
    EXPECT_EQ(output_of({"sh", "-c", diff}),
              run({program("forkpoint"), "diff", golden + "a.fprec", golden + "b.fprec"}).out);
}

TEST_P(UnderWine, TheZipHoldsAllThatACGameNeeds) {
    const Output packed =
        run({FORKPOINT_CPACK, "--config", foreign_build() / "CPackConfig.cmake", "-B", scratch_.path()});
    ASSERT_EQ(packed.exit_code, 0) << packed.out << packed.err;
    const std::string script = R"(set -e
        python3 -m zipfile -e forkpoint-*.zip unpacked
        cd unpacked/*
        x86_64-w64-mingw32-gcc-posix -std=c99 -Wall -Wextra -Werror -Iinclude "$0" -Llib -lforkpoint_c -o bin/game.exe
        test -s lib/forkpoint_c.def -a -s share/doc/forkpoint/platforms.md -a -s share/doc/forkpoint/third-party/libarchive*
        test $(grep -c '^ *forkpoint_' lib/forkpoint_c.def) = $(grep -c @ lib/forkpoint_c.def)
        cd bin
        wine game.exe A.fprec
        wine forkpoint.exe replay A.fprec --builds .)";
    const Output used =
        run_in(scratch_.path(), {}, {"sh", "-c", script, source_dir() / "tests/platform/pocket/pocket.c"});
    EXPECT_EQ(used.exit_code, 0) << used.out << used.err;
    EXPECT_THAT(used.out, HasSubstr("100"));
}

INSTANTIATE_TEST_SUITE_P(With, UnderWine, testing::Values("windows"), name_of_platform);

}  // namespace
}  // namespace forkpoint::test
