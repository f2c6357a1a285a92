// A game that saves its bodies, and skips the physics engine that moves them.

#include <gmock/gmock.h>

#include "inspector/diagnosis/diagnosis.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::analysis {
namespace {

class Box2d : public testing::Test {
protected:
    Tracks play(std::vector<std::string> command) const {
        command.insert(command.begin(), {game, "--force", "--out", folder.path().string()});
        const test::Output output = test::run(command);
        EXPECT_EQ(output.exit_code, 0) << output.err;
        return {formats::open_recording(folder / "A.fprec").at(0), formats::open_recording(folder / "B.fprec").at(0)};
    }
    Comparison diagnosed(Tracks tracks) const {
        return diagnose(tracks, {.command = {game}, .time_limit = std::chrono::minutes(10)});
    }

    const std::string game = test::test_program("crates");
    test::Scratch folder;
};

TEST_F(Box2d, TheSkippedWorldIsProvenToBeWhatALoadDoesNotRestore) {
    const Comparison result = diagnosed(play({"--stacks", "2"}));
    const Verdict& verdict = result.verdict;
    EXPECT_EQ(verdict.cause, Cause::snapshot_incomplete);
    EXPECT_GT(result.first_diverging_frame, 20);
    EXPECT_THAT(result.fields.at(0).diff.path, testing::StartsWith("bodies[id="));
    ASSERT_EQ(verdict.variables.size(), 1U);
    const Variable& variable = verdict.variables.front();
    EXPECT_THAT(variable.name, testing::EndsWith("physics"));
    if (std::ranges::count(verdict.findings, "blame-unavailable", &Finding::code) > 0) {
        GTEST_SKIP() << "this machine cannot trace, so the member is only a candidate";
    }
    EXPECT_TRUE(variable.proven);
    EXPECT_THAT(variable.declared.value().file, testing::EndsWith("game/game.hpp"));
    EXPECT_THAT(verdict.location.value().file, testing::EndsWith("game/game.cpp"));
    EXPECT_EQ(std::ranges::count(verdict.findings, "left-out", &Finding::code), 0);
}

TEST_F(Box2d, WithoutRollbacksThePeersAgreeAndNothingIsNamed) {
    const Tracks tracks = play({"--no-latency"});
    EXPECT_NE(tracks[0].read(120)->state, tracks[0].read(240)->state);
    const Comparison result = diagnosed(tracks);
    EXPECT_FALSE(result.diverged);
    EXPECT_EQ(result.last_equal_frame, 240);
    EXPECT_TRUE(result.verdict.variables.empty());
    EXPECT_THAT(result.warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace forkpoint::analysis
