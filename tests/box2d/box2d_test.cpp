// A game that saves its bodies, and skips the physics engine that moves them.

#include <gmock/gmock.h>

#include "inspector/model/signature.hpp"
#include "inspector/workflows/verify.hpp"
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

TEST_F(Box2d, VerifyFailsTheBugAndTheHalfFixAndPassesTheTrueFix) {
    const Tracks tracks = play({"--frames", "600", "--stacks", "8"});
    const auto verified = [&](const char* build, const std::set<std::string>& skipped = {}) {
        return verify(tracks, {.command = {test::test_program(build)}}, {.skipped = skipped});
    };
    const Verification first = verified("crates");
    EXPECT_EQ(first.failure.value().check, "rollbacks");
    EXPECT_EQ(first.reproduces, true);
    const Verification half = verified("crates-half-fix", {"rejoin"});
    EXPECT_GT(half.failure.value().diagnosis.first_diverging_frame, first.failure->diagnosis.first_diverging_frame);
    EXPECT_EQ(signature_of(half.failure->diagnosis), signature_of(first.failure->diagnosis));
    const Verification whole = verified("crates-fixed");
    EXPECT_FALSE(whole.failure);
    EXPECT_EQ(std::ranges::count(whole.checks, CheckOutcome::passed, &Check::outcome), 10);
    EXPECT_EQ(whole.reproduces, false);
}

TEST_F(Box2d, MatchesThatHitItInOtherBodiesAndFieldsAreOneGroup) {
    // With half a fix the bug waits for a pile-up, which is at another time and place in each match.
    const std::string later = test::test_program("crates-half-fix");
    std::set<std::string> first_fields;
    for (int seed = 2; seed <= 8; ++seed) {
        const std::filesystem::path match = folder / "reports" / std::to_string(seed);
        test::run({later, "--frames", "800", "--stacks", std::to_string(seed), "--link-seed", std::to_string(seed),
                   "--out", match.string()});
        const Tracks tracks{formats::open_recording(match / "A.fprec").at(0),
                            formats::open_recording(match / "B.fprec").at(0)};
        first_fields.insert(compare(tracks).fields.at(0).diff.path);
    }
    EXPECT_GT(first_fields.size(), 3U);
    std::vector<std::string> command{test::program("forkpoint"), "triage", (folder / "reports").string(), "-o",
                                     (folder / "out").string()};
    EXPECT_THAT(test::run(command).out, testing::StartsWith("7 of 7 matches desynced, in 1 group."));
    command.insert(command.end(), {"--game", later});
    EXPECT_THAT(test::run(command).out,
                testing::AllOf(testing::HasSubstr("in 1 group."), testing::HasSubstr("snapshot-incomplete:")));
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
