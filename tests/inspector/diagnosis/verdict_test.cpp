#include <fmt/format.h>

#include <thread>

#include "formats/export/export.hpp"
#include "formats/open/open.hpp"
#include "tests/inspector/diagnosis/toy_match.hpp"
#include "tests/support/needs.hpp"

namespace forkpoint::analysis {
namespace {

Comparison diagnosed(const Words& planted, const Games& games = toy_game(), const CompareOptions& options = {}) {
    ToyMatch match(planted);
    return diagnose(match.tracks, games, options);
}

TEST(Verdict, AnUnrecordedInfluenceNeedsTheGuard) {
    const Verdict guarded = diagnosed({"cheat"}).verdict;
    EXPECT_EQ(guarded.cause, Cause::unrecorded_influence);
    EXPECT_EQ(guarded.suspects, Words{"B"});
    const Verdict unguarded = diagnosed({"cheat", "no-guard"}).verdict;
    EXPECT_EQ(unguarded.cause, Cause::undetermined);
    EXPECT_TRUE(mentions(unguarded.next_step, "guard"));
}

TEST(Verdict, ALaterResyncDoesNotHideTheCause) {
    EXPECT_EQ(diagnosed({"cheat", "resync"}).verdict.cause, Cause::unrecorded_influence);
    EXPECT_EQ(diagnosed({"unsaved", "resync"}).verdict.cause, Cause::snapshot_incomplete);
}

TEST(Verdict, AJoinerThatNeverLearntTheSeedIsNoSignOfAnIncompleteSnapshot) {
    ToyMatch match({"cheat", "spectator"});
    ASSERT_EQ(match.tracks.size(), 3U);
    ASSERT_EQ(replay(match.tracks, 2, toy_game()).comparison.first_diverging_frame, 10);
    EXPECT_FALSE(replay(match.tracks, 2, toy_game(), {.mode = ReplayMode::guessed}).comparison.diverged);
    const Verdict verdict = diagnose(match.tracks, toy_game()).verdict;
    EXPECT_EQ(verdict.cause, Cause::unrecorded_influence) << lines_of(evidence_of(verdict));
    EXPECT_EQ(verdict.suspects, Words{"B"});
}

TEST(Verdict, WhatHappenedBeforeTheRecordingBeganIsNoUnrecordedInfluence) {
    const ToyMatch match({"cache", "late-recorder"});
    Tracks alone{match.tracks[0]};
    const Comparison result = diagnose(alone, toy_game());
    EXPECT_EQ(result.first_diverging_frame, 21);
    EXPECT_EQ(result.verdict.cause, Cause::undetermined) << lines_of(evidence_of(result.verdict));
    EXPECT_EQ(result.verdict.suspects, Words{});
}

TEST(Verdict, AnEarlierFaultThatThePeersShareIsNotTakenForTheCause) {
    const Comparison result = diagnosed({"unsaved-alike", "cheat"});
    EXPECT_EQ(result.first_diverging_frame, 21);
    EXPECT_EQ(result.verdict.cause, Cause::undetermined) << lines_of(evidence_of(result.verdict));
    EXPECT_EQ(result.verdict.suspects, Words{});
    EXPECT_TRUE(mentions(result.verdict.next_step, "snapshot-incomplete"));
}

TEST(Verdict, AClockThatIsReadOnlyInARollbackIsNondeterministic) {
    const ToyMatch match({"redo-clock"});
    Tracks alone{match.tracks[0]};
    const Verdict verdict = diagnose(alone, toy_game()).verdict;
    EXPECT_EQ(verdict.cause, Cause::nondeterministic) << lines_of(evidence_of(verdict));
}

TEST(Verdict, RollbackSwitchedOffIsNoUnsafeQuery) {
    const Comparison result = diagnosed({"no-rollback"});
    EXPECT_TRUE(result.diverged);
    EXPECT_NE(result.verdict.cause, Cause::unsafe_query);
    EXPECT_TRUE(mentions(lines_of(evidence_of(result.verdict)), "rollback off"));
}

TEST(Verdict, OptionsThatMatterAreEvidenceAndNoCause) {
    const Verdict verdict = diagnosed({"bonus"}).verdict;
    EXPECT_EQ(verdict.cause, Cause::undetermined);
    EXPECT_EQ(verdict.suspects, Words{});
    EXPECT_TRUE(mentions(lines_of(evidence_of(verdict)), "only the options changed"));
    EXPECT_TRUE(mentions(verdict.next_step, "differ: \"bonus\"."));
}

TEST(Verdict, WantsAGameOnlyWhileOneIsStillToBeNamed) {
    ToyMatch match({"cheat", "no-guard"});
    ASSERT_TRUE(compare(match.tracks).verdict.wants_game);
    EXPECT_FALSE(diagnose(match.tracks, toy_game()).verdict.wants_game);
    EXPECT_TRUE(diagnose(match.tracks, {.by_track = {{"A", toy_game().command}}}).verdict.wants_game);
}

TEST(Verdict, OneBuildStartedInTwoWaysIsNotTwoBuilds) {
    Games games = toy_game();
    games.by_track["B"] = toy_game({"always-cheat"}).command;
    const Verdict verdict = diagnosed({"cheat"}, games).verdict;
    EXPECT_EQ(verdict.cause, Cause::undetermined);
    EXPECT_TRUE(mentions(lines_of(evidence_of(verdict)), "the same build"));
}

TEST(Verdict, AReplayThatStartsWronglyBlamesNobody) {
    ToyMatch match({"cheat"});
    for (Tracks tracks : {match.tracks, Tracks{match.tracks[0]}}) {
        const Verdict verdict = diagnose(tracks, toy_game({"other-start"})).verdict;
        EXPECT_EQ(verdict.cause, Cause::undetermined);
        EXPECT_EQ(verdict.suspects, Words{});
        EXPECT_TRUE(mentions(verdict.next_step, "Setup::options"));
    }
}

TEST(Verdict, AClockThatCountsSecondsIsNondeterministic) {
    ToyMatch match({"date"});
    const auto recorded = std::chrono::system_clock::now();
    std::this_thread::sleep_until(std::chrono::ceil<std::chrono::seconds>(recorded) + std::chrono::milliseconds(50));
    Tracks alone{match.tracks[0]};
    EXPECT_EQ(diagnose(alone, toy_game()).verdict.cause, Cause::nondeterministic);
}

TEST(Verdict, AClockThatMovesOnBetweenTwoExperimentsIsNotTakenForTheirDifference) {
    EXPECT_EQ(diagnosed({"cheat"}, toy_game({"slow-clock"})).verdict.cause, Cause::nondeterministic);
}

TEST(Verdict, AnExportLacksTheScheduleAndSoNamesNoCauseByElimination) {
    const ToyMatch match({"unsaved"});
    const std::vector files{match.folder / "A.jsonl", match.folder / "B.jsonl"};
    for (const std::size_t i : {0, 1}) formats::export_json_lines(match.tracks[i], files[i]);
    Tracks logs = formats::open_tracks(files, {});
    const Verdict verdict = diagnose(logs, toy_game()).verdict;
    EXPECT_EQ(verdict.cause, Cause::undetermined) << lines_of(evidence_of(verdict));
    EXPECT_TRUE(mentions(verdict.next_step, "own recording"));
}

TEST(Verdict, WithoutTheLibraryTimeIsToldFromMemoryOnlyIfOneAloneMatters) {
    ToyMatch match({"cheat"});
    const auto evidence = [&](const Words& senses) {
        const Verdict verdict = diagnose(match.tracks, without_library(toy_game(senses))).verdict;
        EXPECT_EQ(verdict.cause, Cause::nondeterministic);
        return lines_of(evidence_of(verdict));
    };
    EXPECT_TRUE(mentions(evidence({"feel-pauses"}), "suggests a clock"));
    EXPECT_TRUE(mentions(evidence({"feel-heap"}), "suggests an order of addresses"));
    EXPECT_FALSE(mentions(evidence({"feel-pauses", "feel-heap"}), "suggests"));
}

TEST(Verdict, EventsThatDifferWhileStatesAgreeAreDiagnosedToo) {
    const Comparison result = diagnosed({"cheer"});
    EXPECT_EQ(result.first_diverging_frame, std::nullopt);
    EXPECT_EQ(result.verdict.cause, Cause::seat_dependent);
}

TEST(Verdict, IgnoredFieldsAreIgnoredInTheExperimentsToo) {
    const CompareOptions without_sparkle{.diff = {.ignore = {"sparkle"}}};
    EXPECT_EQ(diagnosed({"sparkle", "unsaved"}).verdict.cause, Cause::seat_dependent);
    for (const char* mode : {"full", "light"}) {
        const Comparison result = diagnosed({"sparkle", "unsaved", mode}, toy_game(), without_sparkle);
        EXPECT_GT(result.first_diverging_frame, 20) << mode;
        EXPECT_TRUE(result.exact) << mode;
        EXPECT_EQ(result.verdict.cause, Cause::snapshot_incomplete) << mode;
    }
}

TEST(Verdict, ASyncTestsFailureGetsItsCause) {
    const Comparison failed = diagnosed({"sync-test", "unsaved"});
    ASSERT_TRUE(failed.conflict);
    EXPECT_EQ(failed.verdict.cause, Cause::snapshot_incomplete) << lines_of(evidence_of(failed.verdict));
    const Comparison passed = diagnosed({"sync-test"});
    EXPECT_FALSE(passed.diverged);
    EXPECT_EQ(passed.warnings, Words{});
}

TEST(Verdict, FilledInStatesAreThoseOfAFullRecording) {
    const ToyMatch full({"unsaved"});
    ToyMatch light({"unsaved", "light"});
    const Frame frame = *compare(full.tracks).first_diverging_frame;
    ASSERT_FALSE(light.tracks[1].read(frame)->state);
    EXPECT_EQ(diagnose(light.tracks, toy_game()).fields.size(), 1U);
    for (Frame each = frame - 1; each <= 60; ++each) {
        EXPECT_EQ(light.tracks[1].read(each)->state, full.tracks[1].read(each)->state) << each;
    }
}

TEST(Verdict, AStateThatNoReplayReproducesIsNotFilledIn) {
    ToyMatch match({"cheat", "light"});
    diagnose(match.tracks, toy_game());
    EXPECT_TRUE(match.tracks[1].read(20)->state);
    EXPECT_FALSE(match.tracks[1].read(21)->state);
}

TEST(Verdict, EachExperimentsCommandRepeatsIt) {
    NEEDS_UNIX("a shell");
    for (const char* planted : {"unsaved", "bonus"}) {
        const ToyMatch match({planted});
        const std::filesystem::path odd = match.folder / "it's $(a) \"földer\"";
        std::filesystem::create_directory(odd);
        std::filesystem::create_symlink(toy_game().command[0], odd / "the game");
        Tracks tracks;
        for (const char* file : {"A.fprec", "B.fprec"}) {
            std::filesystem::copy_file(match.folder / file, odd / file);
            tracks.push_back(formats::open_recording(odd / file).at(0));
        }
        const Diagnosis diagnosis = diagnose(tracks, {.command = {(odd / "the game").string(), "a word"}});
        ASSERT_GE(diagnosis.log.size(), 6U);
        ASSERT_EQ(diagnosis.verdict.experiments.size(), diagnosis.log.size());
        const std::string bin = std::filesystem::path(test::program("forkpoint")).parent_path().string();
        for (std::size_t i = 0; i < diagnosis.log.size(); ++i) {
            const Experiment& experiment = diagnosis.verdict.experiments[i];
            const Outcome& outcome = diagnosis.log[i].outcome;
            SCOPED_TRACE(experiment.command + "\n" + experiment.outcome);
            const test::Output output =
                test::run({"env", "PATH=" + bin, "/bin/sh", "-c", experiment.command + " --json"});
            const bool reproduced = !outcome.miss;
            const Frame frame = reproduced ? outcome.agreed.back().last : *outcome.miss;
            EXPECT_TRUE(
                mentions(experiment.outcome,
                         fmt::format("{} frame {}.",
                                     reproduced ? "Reproduces the track through" : "Leaves the track at", frame)));
            EXPECT_EQ(output.exit_code, reproduced ? 0 : 1) << output.err;
            EXPECT_TRUE(mentions(
                output.out, fmt::format("\"{}_frame\": {},", reproduced ? "last_equal" : "first_diverging", frame)));
        }
    }
}

struct Misbehaviour {
    std::string word;
    std::string message;
    int time_limit = 600;
};

void PrintTo(const Misbehaviour& misbehaviour, std::ostream* out) {
    *out << misbehaviour.word;
}

class MisbehavingGame : public testing::TestWithParam<Misbehaviour> {};

TEST_P(MisbehavingGame, GetsAClearWarningAndTheRecordingsStillSpeak) {
    const Comparison result = diagnosed({"cheat"}, toy_game({GetParam().word}, GetParam().time_limit));
    EXPECT_EQ(result.first_diverging_frame, 21);
    ASSERT_EQ(result.fields.size(), 1U);
    EXPECT_EQ(result.verdict.cause, Cause::undetermined);
    EXPECT_EQ(result.verdict.suspects, Words{});
    EXPECT_NE(result.verdict.next_step, "");
    ASSERT_FALSE(result.warnings.empty());
    EXPECT_TRUE(mentions(result.warnings.front(), GetParam().message));
    EXPECT_LT(result.warnings.front().size(), 1000U);
    if (GetParam().time_limit == 1) {
        EXPECT_EQ(result.warnings.size(), 1U) << "the limit is waited for once, not once for each track";
    }
}

INSTANTIATE_TEST_SUITE_P(
    Verdict, MisbehavingGame,
    testing::Values(Misbehaviour{"crash", "out of cheese"},
                    Misbehaviour{"crash-in-tick", formats::on_windows ? "crashed (exception 0xC0000005) before"
                                                                      : "crashed (signal 9) before"},
                    Misbehaviour{"hang", "time limit of 1 second", 1}, Misbehaviour{"hang-in-tick", "time limit", 1},
                    Misbehaviour{"flood", "time limit", 1}, Misbehaviour{"ignore", "replay_main"},
                    Misbehaviour{"forget", "never ran the replay"}, Misbehaviour{"refuse", "the level is missing"},
                    Misbehaviour{"throw", "no such option"}, Misbehaviour{"other-game", "another game, \"chess\""},
                    Misbehaviour{"renamed-input", "with up and without y"},
                    Misbehaviour{"other-content", "other content"}));

TEST(Verdict, AProgramThatIsNotThereIsSaidToBe) {
    const Comparison result = diagnosed({"cheat"}, {.command = {"./no-such-game"}});
    EXPECT_EQ(result.first_diverging_frame, 21);
    EXPECT_TRUE(mentions(lines_of(result.warnings), "./no-such-game could not replay A: it did not start"));
}

TEST(Verdict, AGameThatPrintsALotOrNeverExitsStillDelivers) {
    const ToyMatch match;
    for (const char* word : {"chatter", "hang-at-exit"}) {
        EXPECT_EQ(replay(match.tracks, 0, toy_game({word})).comparison.last_equal_frame, 60) << word;
    }
}

TEST(Verdict, CanBeCancelledOnAWorkerThreadWhileTheGameHangs) {
    ToyMatch match({"cheat"});
    Code code = Code::ok;
    int asked = 0;
    const Progress patience = [&](std::string_view activity, double) {
        return !activity.starts_with("replaying") || ++asked < 3;
    };
    std::thread([&] {
        try {
            diagnose(match.tracks, toy_game({"hang"}), {.progress = patience});
        } catch (const formats::Error& error) {
            code = error.code();
        }
    }).join();
    EXPECT_EQ(code, Code::cancelled);
}

}  // namespace
}  // namespace forkpoint::analysis
