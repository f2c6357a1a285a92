// How the experiments are run.

#include "inspector/diagnosis/lab.hpp"
#include "tests/inspector/diagnosis/toy_match.hpp"
#include "tests/support/needs.hpp"

namespace forkpoint::analysis {
namespace {

/// The toy game, after a few lines of shell that run in the match's folder.
Games toy_game_after(const ToyMatch& match, const std::string& lines, unsigned side_by_side) {
    test::write_file(match.folder / "launch", "cd '" + match.folder.path().string() + "'\n" + lines + "\nexec '" +
                                                  toy_game().command[0] + "' \"$@\"\n");
    return {.command = {"sh", (match.folder / "launch").string()}, .side_by_side = side_by_side};
}

TEST(Lab, ARunIsMadeOnceUnlessItIsARepeat) {
    NEEDS_UNIX("a shell");
    const ToyMatch match;
    const Games games = toy_game_after(match, "printf x >>runs", 2);
    const CompareOptions options;
    Lab lab(match.tracks, games, options);
    lab.expect(lab.plan(0));
    EXPECT_TRUE(lab.run("first", lab.plan(0)).reproduces(60));
    EXPECT_TRUE(lab.attempt(lab.plan(0)).reproduces(60));
    EXPECT_EQ(test::read_file(match.folder / "runs"), "x");
    EXPECT_TRUE(lab.probe(lab.plan(0), 1).reproduces(60));
    EXPECT_EQ(test::read_file(match.folder / "runs"), "xx");
}

TEST(Lab, ReplaysRunSideBySide) {
    NEEDS_UNIX("a shell");
    ToyMatch match;
    const std::string meet = "mkdir first || mkdir second; until [ -d second ]; do sleep 0.02; done";
    EXPECT_EQ(diagnose(match.tracks, toy_game_after(match, meet, 2)).warnings, Words{});
}

TEST(Lab, ARunThatIsNotAskedForIsStopped) {
    NEEDS_UNIX("a shell");
    const ToyMatch match;
    const Games games = toy_game_after(match, R"(if grep -q guessed "$2"; then echo $$ >new; mv new id; sleep 600; fi
until [ -f id ]; do sleep 0.02; done)",
                                       2);
    const CompareOptions options;
    Lab lab(match.tracks, games, options);
    GameRun unwanted = lab.plan(0);
    unwanted.variation.mode = ReplayMode::guessed;
    lab.expect(unwanted);
    ASSERT_TRUE(lab.attempt(lab.plan(0)).replay);
    const std::string process = "/proc/" + std::to_string(std::stoi(test::read_file(match.folder / "id")));
    ASSERT_TRUE(std::filesystem::exists(process));
    lab.rest();
    EXPECT_FALSE(std::filesystem::exists(process));
}

TEST(Lab, TheLogIsTheSameHoweverManyRunAtOnce) {
    ToyMatch match({"unsaved"});
    const auto log_with = [&](unsigned side_by_side) {
        Games games = toy_game();
        games.side_by_side = side_by_side;
        Words log;
        for (const Experiment& each : diagnose(match.tracks, games).verdict.experiments) {
            log.push_back(each.command + ": " + each.outcome);
        }
        return log;
    };
    const Words alone = log_with(1);
    EXPECT_GE(alone.size(), 6U);
    EXPECT_EQ(log_with(5), alone);
}

}  // namespace
}  // namespace forkpoint::analysis
