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

TEST_F(Box2d, TheSkippedWorldIsNamedAsWhatALoadDoesNotRestore) {
    for (const char* stacks : {"1", "6"}) {
        SCOPED_TRACE(stacks);
        const Comparison result = diagnosed(play({"--stacks", stacks, "--link-seed", stacks}));
        EXPECT_EQ(result.verdict.cause, Cause::snapshot_incomplete);
        EXPECT_GT(result.first_diverging_frame, 20);
        EXPECT_THAT(result.fields.at(0).diff.path, testing::StartsWith("bodies[id="));
        ASSERT_EQ(result.verdict.variables.size(), 1U);
        EXPECT_THAT(result.verdict.variables[0].name, testing::HasSubstr("physics"));
    }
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
