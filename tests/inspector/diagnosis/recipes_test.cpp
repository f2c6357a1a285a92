// The shell recipes of the docs, run as they are written.

#include "tests/inspector/diagnosis/toy_match.hpp"
#include "tests/support/manual.hpp"
#include "tests/support/needs.hpp"

namespace forkpoint::analysis {
namespace {

/// The first shell block after a heading.
std::string recipe(const char* page, const std::string& heading) {
    return test::code_on_page(std::string("docs/") + page, "sh", heading);
}

void write_script(const std::filesystem::path& file, const std::string& body) {
    test::write_file(file, "#!/bin/sh\n" + body + "\n");
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
}

/// Runs a script in the folder, which comes first in PATH, with the tools after it.
test::Output run_in(const test::Scratch& folder, const std::string& script) {
    const std::string bin = std::filesystem::path(test::program("forkpoint")).parent_path().string();
    return test::run({"sh", "-c", R"(cd "$0"; PATH="$0:$1:$PATH"; TMPDIR="$0"; export TMPDIR; )" + script,
                      folder.path().string(), bin});
}

/// The recipe's exit code, with the match's files in `place` and the toy game as ./my-game.
int exit_code_of(const std::string& script, const ToyMatch& match, const char* place, const std::string& words) {
    const test::Scratch folder;
    std::filesystem::create_directories(folder / place);
    std::filesystem::copy(match.folder.path(), folder / place);
    write_script(folder / "my-game", "exec '" + toy_game().command[0] + "' " + words + R"( "$@")");
    return run_in(folder, script).exit_code;
}

TEST(Recipes, TheRegressionLoopFailsAGameThatComputesSomethingElse) {
    NEEDS_UNIX("a shell");
    const std::string loop = recipe("replay.md", "## A folder of recordings");
    const ToyMatch match;
    EXPECT_EQ(exit_code_of(loop, match, "tests/matches", ""), 0);
    EXPECT_EQ(exit_code_of(loop, match, "tests/matches", "cheat"), 1);
}

TEST(Recipes, TheStepForCiFailsAGameThatGainedARollbackBug) {
    NEEDS_UNIX("a shell");
    const std::string step = recipe("verify.md", "## In CI");
    const ToyMatch match;
    EXPECT_EQ(exit_code_of(step, match, "tests/matches", ""), 0);
    EXPECT_EQ(exit_code_of(step, match, "tests/matches", "new-rollback-bug"), 1);
}

TEST(Recipes, TheProofOfAFixFailsAHalfMendedGame) {
    NEEDS_UNIX("a shell");
    const std::string check = recipe("desynced.md", "## 5. Prove the fix");
    const ToyMatch match({"unsaved", "unsaved-early"});
    ASSERT_TRUE(compare(match.tracks).diverged);
    EXPECT_EQ(exit_code_of(check, match, "match", "mended"), 0);
    for (const char* words : {"half-mended", "mended cheat", "mended feel-heap"}) {
        EXPECT_EQ(exit_code_of(check, match, "match", words), 1) << words;
    }
    EXPECT_EQ(exit_code_of(check, match, "match", "crash"), 2);
}

TEST(Recipes, TheStepsOfTriageOnGnuParallelGiveTheSameIndex) {
    NEEDS_UNIX("a shell");
    const test::Scratch folder;
    std::filesystem::create_directory(folder / "reports");
    int number = 0;
    for (const Words& words : {Words{"seat"}, {"unsaved"}, {"seat", "light"}, {}})
        std::filesystem::copy(ToyMatch(words).folder.path(), folder / "reports" / std::to_string(++number));
    write_script(folder / "my-game", "exec '" + toy_game().command[0] + R"(' "$@")");
    const test::Output steps =
        run_in(folder, R"(export PARALLEL_HOME="$0"; )" + recipe("triage.md", "## On many machines"));
    EXPECT_EQ(steps.exit_code, 1) << steps.err;
    EXPECT_TRUE(mentions(steps.out, "3 of 4 matches desynced, in 2 groups."));
    EXPECT_EQ(run_in(folder, "forkpoint triage reports --game ./my-game -o whole").exit_code, 1);
    EXPECT_EQ(test::read_file(folder / "triage/index.html"), test::read_file(folder / "whole/index.html"));
}

}  // namespace
}  // namespace forkpoint::analysis
