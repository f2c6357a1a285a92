#include <gtest/gtest.h>

#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint {
namespace {

class BreakAt : public testing::Test {
protected:
    void SetUp() override { ASSERT_EQ(test::run({game, "record", folder.path().string()}).exit_code, 0); }

    test::Output replay(const std::string& launcher, const std::string& tick) const {
        return test::run({test::program("forkpoint"), "replay", (folder / "A.fprec").string(), "--game",
                          launcher + "\"" + game + "\"", "--break-at", tick, "--time-limit", "1"});
    }

    const std::string game = test::test_program("toy-game");
    const std::string gdb = R"(gdb -nx -batch -iex "set debuginfod enabled off" -ex run )";
    test::Scratch folder;
};

TEST_F(BreakAt, StopsInGdbJustBeforeTheTickWithNoTimeLimit) {
    const test::Output output =
        replay(gdb + R"(-ex "print (long long) toy_ticks_run" -ex "shell sleep 2" -ex continue --args )", "37");
    EXPECT_NE(output.out.find("SIGTRAP"), std::string::npos) << output.out << output.err;
    EXPECT_NE(output.out.find("$1 = 37\n"), std::string::npos) << "ticks 0 to 36 have run:\n" << output.out;
    EXPECT_NE(output.err.find("tick 37 is next"), std::string::npos) << output.err;
    EXPECT_EQ(output.exit_code, 0) << output.err;
}

TEST_F(BreakAt, TheCommandInAVerdictStopsBeforeEachPassOfTheGuiltyTick) {
    const std::filesystem::path match = folder / "it's faulty";
    ASSERT_EQ(test::run({game, "record", match.string(), "unsaved-alike"}).exit_code, 0);
    const std::string verdict =
        test::run({test::program("forkpoint"), "diff", (match / "A.fprec").string(), "--game", game}).out;
    const std::string lead = "Watch tick 15 in a debugger: ";
    ASSERT_NE(verdict.find(lead), std::string::npos) << verdict;
    const std::size_t from = verdict.find(lead) + lead.size();
    const std::string command = verdict.substr(from, verdict.find('\n', from) - from);
    const std::string bin = std::filesystem::path(test::program("forkpoint")).parent_path().string();
    const test::Output output = test::run(
        {"sh", "-c", R"(PATH="$0:$PATH"; export DEBUGINFOD_URLS=; printf 'continue\ncontinue\n' | )" + command, bin});
    EXPECT_NE(output.err.find("tick 15 is next"), output.err.rfind("tick 15 is next")) << output.err;
    EXPECT_EQ(output.exit_code, 0) << output.out << output.err;
}

TEST_F(BreakAt, LeavingTheDebuggerEarlyGivesNoResult) {
    const test::Output output = replay(gdb + "--args ", "37");
    EXPECT_EQ(output.exit_code, 2);
    EXPECT_NE(output.err.find("the debugger ended before the replay did"), std::string::npos) << output.err;
}

TEST_F(BreakAt, WithoutADebuggerSaysHowToStartOne) {
    const test::Output output = replay("", "37");
    EXPECT_EQ(output.exit_code, 2);
    EXPECT_NE(output.err.find("gdb -ex run --args"), std::string::npos) << output.err;
}

TEST_F(BreakAt, ATickPastTheEndIsRefused) {
    const test::Output output = replay("", "60");
    EXPECT_EQ(output.exit_code, 2);
    EXPECT_NE(output.err.find("the last tick is 59"), std::string::npos) << output.err;
}

class SanitizedGame : public BreakAt {
protected:
    /// What the tool says of a game with this body of main(), built with a sanitizer.
    std::string complaint(const std::string& sanitizer, const std::string& body, const std::string& shuffle) const {
        const std::string source = (folder / "game.c").string();
        const std::string program = (folder / "game").string();
        test::write_file(source, "#include <stdlib.h>\nint main(int argc, char** argv) {\n" + body + "\n}\n");
        EXPECT_EQ(test::run({"cc", "-g", "-fsanitize=" + sanitizer, source, "-o", program}).exit_code, 0);
        return test::run({"env", "UBSAN_OPTIONS=print_stacktrace=1:halt_on_error=1", test::program("forkpoint"),
                          "replay", (folder / "A.fprec").string(), "--game", program, "--shuffle", shuffle})
            .err;
    }
};

TEST_F(SanitizedGame, IsQuotedByItsErrorAndItsLine) {
    const std::string overflow = complaint("address", "char* block = malloc(2); return block[argc];", "0");
    EXPECT_NE(overflow.find("heap-buffer-overflow"), std::string::npos) << overflow;
    EXPECT_NE(overflow.find("game.c:3"), std::string::npos) << overflow;
    const std::string undefined = complaint("undefined", "return 1 << (argc * 99);", "0");
    EXPECT_NE(undefined.find("shift exponent"), std::string::npos) << undefined;
}

TEST_F(SanitizedGame, GetsFreedBlocksBackWhenItsHeapIsShuffled) {
    const std::string body = "void* a = malloc(8); free(a); _Exit(malloc(8) == a ? 7 : 8);";
    EXPECT_NE(complaint("address", body, "0").find("exited with code 8"), std::string::npos);
    EXPECT_NE(complaint("address", body, "1").find("exited with code 7"), std::string::npos);
}

}  // namespace
}  // namespace forkpoint
