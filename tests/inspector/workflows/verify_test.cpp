#include "inspector/workflows/verify.hpp"

#include <gmock/gmock.h>

#include "formats/recording/pack.hpp"
#include "inspector/model/signature.hpp"
#include "inspector/workflows/shrink.hpp"
#include "tests/inspector/diagnosis/toy_match.hpp"

namespace forkpoint::analysis {
namespace {

Words checks_that(CheckOutcome outcome, const Verification& result) {
    Words names;
    for (const Check& check : result.checks) {
        if (check.outcome == outcome) names.emplace_back(check.name);
    }
    return names;
}

/// The mechanisms have tests of their own, and the sanitizers keep the library out.
Verification verified(const Tracks& tracks, const Words& words = {}, const VerifyOptions& options = {}) {
    return verify(tracks, without_library(toy_game(words)), options);
}

void expect_a_clean_pass(const Verification& result, bool is_loadable = true) {
    for (const Check& check : result.checks)
        EXPECT_TRUE(check.outcome == CheckOutcome::passed || check.outcome == CheckOutcome::skipped) << check.text;
    EXPECT_THAT(checks_that(CheckOutcome::passed, result),
                testing::IsSupersetOf({"repeat", "rollbacks", "seats", "rollback-every-frame"}));
    EXPECT_EQ(std::ranges::count(checks_that(CheckOutcome::passed, result), "rejoin"), is_loadable ? 1 : 0);
    EXPECT_FALSE(result.failure);
}

TEST(Verify, AHealthyGamePassesHoweverItsMatchWasRecorded) {
    for (const Words& words :
         {Words{"light"}, {"resync"}, {"spectator"}, {"late-recorder"}, {"sync-test"}, {"hooks"}}) {
        SCOPED_TRACE(words[0]);
        const ToyMatch match(words);
        const Verification result = verified(match.tracks, words[0] == "hooks" ? words : Words{});
        expect_a_clean_pass(result, words[0] != "hooks");
        EXPECT_EQ(result.reproduces, true) << result.reproduction;
        EXPECT_THAT(result.warnings, testing::IsEmpty());
    }
}

TEST(Verify, AHalfFixFailsAndTheWholeOnePassesThoughItsStateHasGrown) {
    const ToyMatch match({"unsaved", "unsaved-early", "resync"});
    ASSERT_TRUE(compare(match.tracks).diverged);
    const Verification half = verified(match.tracks, {"half-mended"});
    ASSERT_TRUE(half.failure);
    EXPECT_EQ(half.failure->check, "rollbacks");
    EXPECT_EQ(half.failure->diagnosis.first_diverging_frame, 16);
    EXPECT_EQ(half.failure->diagnosis.verdict.cause, Cause::snapshot_incomplete);

    const Verification whole = verified(match.tracks, {"mended"});
    expect_a_clean_pass(whole);
    EXPECT_EQ(whole.reproduces, false);
    EXPECT_EQ(verified(ToyMatch().tracks, {"mended"}).reproduces, true) << "in the fields that both have";
    EXPECT_EQ(verified(ToyMatch({"light"}).tracks, {"mended"}).reproduces, std::nullopt);
}

TEST(Verify, OnePeersHealthyRecordingShowsEachLatentBugInItsOwnCheck) {
    const std::tuple<const char*, const char*, Cause> cases[] = {{"cache", "rejoin", Cause::snapshot_incomplete},
                                                                 {"seat", "seats", Cause::seat_dependent},
                                                                 {"cheer", "seats", Cause::seat_dependent}};
    for (const auto& [rule, check, cause] : cases) {
        const ToyMatch match({rule});
        const Tracks alone{match.tracks[0]};
        const Verification result = verified(alone);
        ASSERT_EQ(checks_that(CheckOutcome::failed, result), Words{check}) << rule;
        EXPECT_EQ(result.failure->diagnosis.verdict.cause, cause) << rule;
        EXPECT_EQ(result.reproduces, true);
        EXPECT_FALSE(verified(alone, {}, {.skipped = {check}}).failure) << rule;
    }
}

TEST(Verify, RollsBackWhereTheMatchNeverDid) {
    const ToyMatch match({"unsaved", "no-rollback"});
    ASSERT_EQ(match.tracks[0].summary().rollbacks, 0);
    const Verification result = verified({match.tracks[0]}, {}, {.skipped = {"rejoin"}});
    ASSERT_EQ(checks_that(CheckOutcome::failed, result), Words{"rollback-every-frame"});
    EXPECT_EQ(result.failure->diagnosis.verdict.cause, Cause::snapshot_incomplete);
}

TEST(Verify, ObeysTheRules) {
    const ToyMatch match({"sparkle"});
    EXPECT_EQ(checks_that(CheckOutcome::failed, verified(match.tracks)), Words{"seats"});
    expect_a_clean_pass(verified(match.tracks, {}, {{.diff = {.ignore = {"sparkle"}}}}));
}

TEST(Verify, TheOrderOfAListThatIsMarkedUnorderedIsNoFault) {
    expect_a_clean_pass(verified(ToyMatch().tracks, {"bag"}));
}

TEST(Verify, AGameThatCannotTakeAStateFailsOnlyIfItHasJoiners) {
    expect_a_clean_pass(verified(ToyMatch().tracks, {"crash-on-joining"}), false);
    const ToyMatch joined({"spectator"});
    const auto kept = [&](auto) { return joined.folder / "kept.fprec"; };
    const Verification result = verified(joined.tracks, {"crash-on-joining"}, {.place_for = kept});
    EXPECT_EQ(checks_that(CheckOutcome::failed, result), Words{"rejoin"});
    EXPECT_TRUE(mentions(result.failure.value().diagnosis.verdict.next_step, "--mode cold"));
}

TEST(Verify, APassOfTheProgramThatDesyncedSaysThatItProvesNothing) {
    const Verification result = verified(ToyMatch({"cheat"}).tracks);
    expect_a_clean_pass(result);
    EXPECT_THAT(result.warnings, testing::ElementsAre(testing::HasSubstr("proves no fix")));
    EXPECT_THAT(verified(ToyMatch({"cheat"}).tracks, {"rebuilt"}).warnings, testing::IsEmpty());
}

TEST(Verify, ACrashInACheckFailsItAndIsKept) {
    const ToyMatch match;
    std::filesystem::path kept = match.folder / "kept.fprec";
    const Verification result = verified(match.tracks, {"crash-in-seat"}, {.place_for = [&](auto) { return kept; }});
    ASSERT_TRUE(result.failure);
    EXPECT_TRUE(result.failure->diagnosis.verdict.has("game-fails"));
    EXPECT_TRUE(mentions(result.failure->diagnosis.headline, "out of cheese"));
    EXPECT_EQ(formats::open_recording(kept).at(0).info().local_players, std::vector<Player>{1});
    EXPECT_THROW(verified(match.tracks, {"crash"}), formats::Error) << "a game that never runs has failed no check";
}

TEST(Verify, AMatchThatWasCutShortHasNoTrouble) {
    const ToyMatch match;
    for (const Frame last : {17, 20, 33}) {
        const std::filesystem::path file = match.folder / fmt::format("{}.fprec", last);
        formats::pack(match.tracks, file, {.last = last});
        const Tracks tracks = formats::open_recording(file);
        EXPECT_EQ(tracks.at(1).summary().frames->last, last);
        EXPECT_FALSE(replay(tracks, 1, toy_game(), {.mode = ReplayMode::as_played}).comparison.diverged);
        expect_a_clean_pass(verified(tracks));
    }
}

struct Shrinking {
    explicit Shrinking(const Tracks& tracks, const Words& words = {}, int most_results = 1000)
        : games(without_library(toy_game(words))) {
        int results = 0;
        result = shrink(
            tracks, games,
            {{.progress = [&](auto, auto) { return results < most_results; }}, [&](const std::filesystem::path& file) {
                 test::write_file(folder / "out.fprec", test::read_file(file));
                 ++results;
             }});
        kept = formats::open_recording(folder / "out.fprec");
    }
    std::string signature_of_what_is_kept() const {
        Tracks tracks = kept;
        return signature_of(diagnose(tracks, games));
    }

    test::Scratch folder;
    Games games;
    Shrunk result;
    Tracks kept;
};

TEST(Shrink, GivesARegressionTestWithTheSameSignature) {
    const ToyMatch match({"unsaved"});
    const Shrinking shrunk(match.tracks);
    EXPECT_FALSE(shrunk.result.stopped);
    EXPECT_EQ(shrunk.result.before.frames, 60);
    EXPECT_EQ(shrunk.result.after.frames, 21);
    EXPECT_EQ(shrunk.result.after.rollbacks, 1);
    EXPECT_EQ(shrunk.result.after.input_changes, 0);
    EXPECT_TRUE(shrunk.result.signature.starts_with("snapshot-incomplete:"));
    EXPECT_EQ(shrunk.signature_of_what_is_kept(), shrunk.result.signature);
    EXPECT_EQ(compare(shrunk.kept).first_diverging_frame, 21) << "with no game";
    EXPECT_TRUE(verified(shrunk.kept).failure);
    const Verification mended = verified(shrunk.kept, {"mended"});
    expect_a_clean_pass(mended);
    EXPECT_EQ(mended.frames.last, 240) << "it is played on";
}

TEST(Shrink, KeepsItsBestWhenItIsStopped) {
    const ToyMatch match({"unsaved"});
    const Shrinking shrunk(match.tracks, {}, 2);
    EXPECT_TRUE(shrunk.result.stopped);
    EXPECT_LT(shrunk.result.after.frames, 60);
    EXPECT_EQ(size_of(shrunk.kept).frames, shrunk.result.after.frames);
    EXPECT_EQ(shrunk.signature_of_what_is_kept(), shrunk.result.signature);
}

TEST(Shrink, CutsOnlyTheEndWhereNoRunShowsTheBug) {
    const ToyMatch match({"cheat"});
    const Shrinking shrunk(match.tracks);
    EXPECT_EQ(shrunk.result.after.frames, 21);
    EXPECT_THAT(shrunk.result.warnings, testing::ElementsAre(testing::HasSubstr("only the frames after")));
    EXPECT_EQ(shrunk.signature_of_what_is_kept(), shrunk.result.signature);
    EXPECT_THROW(Shrinking(ToyMatch().tracks), formats::Error);
}

TEST(Shrink, TakesALatentBugFromAHealthyMatch) {
    const ToyMatch match({"cache"});
    ASSERT_FALSE(compare(match.tracks).diverged);
    const Shrinking shrunk(match.tracks);
    EXPECT_EQ(shrunk.result.after.frames, 21);
    EXPECT_EQ(shrunk.result.after.rollbacks, 0);
    EXPECT_EQ(verified(shrunk.kept).failure.value().check, "rejoin");
}

}  // namespace
}  // namespace forkpoint::analysis
