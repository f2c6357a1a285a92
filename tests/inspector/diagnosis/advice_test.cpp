// What a diagnosis says beside the cause must be true, and must fit the user's game.

#include <fmt/format.h>

#include <algorithm>

#include "formats/open/open.hpp"
#include "tests/inspector/diagnosis/toy_match.hpp"

namespace forkpoint::analysis {
namespace {

std::string all_said(const Comparison& comparison) {
    const Verdict& verdict = comparison.verdict;
    return lines_of(evidence_of(verdict)) + verdict.next_step + "\n" + lines_of(comparison.warnings);
}

TEST(Advice, ALoadThatAltersAStateWhichIsSavedAgainIsAnIncompleteSnapshot) {
    for (const char* mode : {"full", "light"}) {
        const ToyMatch match({"hooks", "lossy", mode});
        // The copy lacks the state as it was first saved, so only the replays can tell.
        const Track& b = match.tracks[1];
        Tracks tracks{match.tracks[0], edited(b, match.folder / "edited.fprec", b.info(), [](auto&) { return true; })};
        const Comparison result = diagnose(tracks, toy_game({"hooks"}));
        EXPECT_TRUE(mentions(all_said(result), "when B rolled back 4 frames, from 24 to 20"));
        EXPECT_EQ(result.first_diverging_frame, 20);
        EXPECT_EQ(name_of(result.verdict.cause), "snapshot-incomplete") << all_said(result);
        EXPECT_EQ(result.verdict.suspects, Words{"B"});
        ASSERT_EQ(result.fields.size(), 1U);
        EXPECT_EQ(result.fields[0].diff.path, "sparkle");
    }
}

TEST(Advice, ADesyncAmongTheLastGuessedFramesGetsItsCause) {
    for (const char* mode : {"full", "light"}) {
        const ToyMatch match({"hooks", "lossy", "no-second-save", "stop-soon", mode});
        ASSERT_LT(match.tracks[1].summary().frames->last, 21);
        for (Tracks tracks : {match.tracks, Tracks{match.tracks[1]}}) {
            const Comparison result = diagnose(tracks, toy_game({"hooks"}));
            SCOPED_TRACE(all_said(result) + mode);
            EXPECT_EQ(result.first_diverging_frame, 21);
            EXPECT_EQ(name_of(result.verdict.cause), "snapshot-incomplete");
            EXPECT_EQ(result.verdict.suspects, Words{"B"});
            EXPECT_EQ(result.fields.size(), 1U);
        }
    }
}

TEST(Advice, APointerInARawStateIsNotTakenForNondeterminism) {
    const ToyMatch match({"hooks", "raw"});
    for (Tracks tracks : {match.tracks, Tracks{match.tracks[1]}}) {
        const Comparison result = diagnose(tracks, toy_game({"hooks", "raw"}));
        EXPECT_EQ(name_of(result.verdict.cause), "undetermined") << all_said(result);
        EXPECT_TRUE(mentions(result.verdict.next_step, "padding or pointers"));
    }
}

TEST(Advice, RepeatsThatDifferLaterMayShowTheFaultOfTheMatch) {
    ToyMatch match({"cheat", "no-guard"});
    const Comparison result = diagnose(match.tracks, without_library(toy_game({"feel-heap-late"})));
    EXPECT_EQ(result.verdict.cause, Cause::undetermined);
    EXPECT_TRUE(mentions(all_said(result), "may be the fault that struck tick 20"));
    EXPECT_TRUE(mentions(result.verdict.next_step, "--break-at 50"));
    EXPECT_FALSE(mentions(all_said(result), "of its own"));
}

TEST(Advice, PeersThatAgreeAreReplayedToo) {
    ToyMatch match;
    const Comparison healthy = diagnose(match.tracks, toy_game());
    ASSERT_EQ(healthy.verdict.experiments.size(), 2U);
    EXPECT_EQ(healthy.verdict.experiments[1].outcome, "Reproduces the track through frame 60.");
    EXPECT_EQ(healthy.warnings, Words{});
    EXPECT_TRUE(mentions(lines_of(diagnose(match.tracks, {.command = {"./missing"}}).warnings), "did not start"));

    ToyMatch wrong_alike({"unsaved-alike"});
    const Comparison result = diagnose(wrong_alike.tracks, toy_game());
    EXPECT_FALSE(result.diverged);
    EXPECT_TRUE(mentions(lines_of(result.warnings), "leaves A at frame 16"));
}

TEST(Advice, AGameThatWasNotRunIsSaidNotToHaveBeen) {
    const ToyMatch match;
    detail::TrackInfo info = match.tracks[1].info();
    info.setup.content["map"] = "2";
    Tracks tracks{match.tracks[0],
                  edited(match.tracks[1], match.folder / "edited.fprec", info, [](auto&) { return true; })};
    const Comparison result = diagnose(tracks, {.command = {"./missing"}});
    EXPECT_EQ(result.verdict.cause, Cause::setup_differs);
    EXPECT_TRUE(mentions(all_said(result), "The game was not run"));
}

TEST(Advice, CheckpointsThatARebuiltGameAddsNarrowDownTheLine) {
    const ToyMatch match({"seat"});
    Tracks both = match.tracks;
    const Comparison before = diagnose(both, toy_game());
    ASSERT_TRUE(before.guilty_tick && !before.guilty_tick->parting);
    // A build of the game with debug information gives a line without them.
    const bool has_line = before.verdict.location && before.verdict.location->line != 0;
    EXPECT_NE(static_cast<bool>(mentions(all_said(before), "More trace() checkpoints")), has_line);
    for (Tracks tracks : {match.tracks, Tracks{match.tracks[1]}}) {
        const Comparison result = diagnose(tracks, toy_game({"more-checkpoints"}));
        SCOPED_TRACE(all_said(result));
        EXPECT_EQ(result.verdict.cause, Cause::seat_dependent);
        ASSERT_TRUE(result.guilty_tick && result.guilty_tick->parting && result.verdict.location);
        const auto& parting = result.guilty_tick->rows[*result.guilty_tick->parting].sides;
        ASSERT_TRUE(parting[0] && parting[1]);
        EXPECT_EQ(parting[0]->name, "scored");
        const Location checkpoint = analysis::location_of(*parting[0]->site);
        EXPECT_TRUE(checkpoint.file.ends_with("rules.hpp") && result.verdict.location->file.ends_with("rules.hpp"));
        if (has_line) {
            // The write is on the line before the checkpoint.
            EXPECT_EQ(result.verdict.location->line, checkpoint.line - 1);
        } else {
            EXPECT_EQ(*result.verdict.location, checkpoint);
        }
        EXPECT_FALSE(mentions(all_said(result), "More trace() checkpoints"));
    }
}

TEST(Advice, AddedCheckpointsNarrowDownASyncTestsFailure) {
    ToyMatch match({"sync-test", "unsaved"});
    const Comparison result = diagnose(match.tracks, toy_game({"more-checkpoints"}));
    ASSERT_TRUE(result.conflict && result.guilty_tick->parting) << all_said(result);
    EXPECT_EQ(result.guilty_tick->rows[*result.guilty_tick->parting].sides[1]->name, "moved");
}

TEST(Advice, AnAddedCheckpointIsNotBlamedForBeingAbsentFromTheRecording) {
    const ToyMatch match({"cheat"});
    const Games rebuilt = toy_game({"more-checkpoints", "rebuilt"});
    Tracks alone{match.tracks[1]};
    for (const Comparison& result :
         std::vector<Comparison>{diagnose(alone, rebuilt), replay(match.tracks, 1, rebuilt).comparison}) {
        EXPECT_EQ(result.first_diverging_frame, 21);
        EXPECT_TRUE(!result.verdict.location || result.verdict.location->how == How::write) << result.headline;
    }
}

TEST(Advice, PeersInDifferentFloatModesAreToldTheModes) {
    for (const char* when : {"round-up", "round-up-later"}) {
        ToyMatch match({"hooks", when});
        const Comparison result = diagnose(match.tracks, without_library(toy_game({"hooks"})));
        SCOPED_TRACE(all_said(result));
        EXPECT_EQ(result.first_diverging_frame, 21);
        EXPECT_TRUE(mentions(result.verdict.next_step, "round up"));
        EXPECT_TRUE(mentions(result.verdict.next_step, "round to nearest"));
        EXPECT_FALSE(mentions(all_said(result), "between ticks"));
    }
}

TEST(Advice, TheRollbackThatDidTheDamageIsNamedThoughOthersCameAfterIt) {
    const ToyMatch match({"unsaved-early"});
    const Track& a = match.tracks[0];
    ASSERT_FALSE(a.rollbacks({16, 50}).empty());
    const formats::Rollback guilty = a.rollbacks({15, 15}).at(0);
    Tracks alone{a};
    const Comparison result = diagnose(alone, toy_game());
    EXPECT_EQ(result.first_diverging_frame, 51);
    EXPECT_EQ(result.verdict.cause, Cause::snapshot_incomplete);
    EXPECT_TRUE(mentions(
        all_said(result),
        fmt::format("The damage was done when A rolled back {} frames, from {} to 15", guilty.from - 15, guilty.from)));
}

TEST(Advice, EachApiIsSentToItsOwnNames) {
    const auto said = [](Tracks tracks) { return all_said(diagnose(tracks, toy_game({"ignore"}))); };
    const ToyMatch session({"cheat"});
    EXPECT_TRUE(mentions(said(session.tracks), "forkpoint::replay_main"));

    const ToyMatch hooked({"hooks", "round-up"});
    EXPECT_TRUE(mentions(said(hooked.tracks), "forkpoint::HookReplay"));
    EXPECT_FALSE(mentions(said(hooked.tracks), "replay_main"));

    const test::Scratch folder;
    ASSERT_EQ(test::run({test::program("plain-c"), "--fixed", "--out", folder.path().string()}).exit_code, 0);
    const Track c = formats::open_recording(folder / "A.fprec").at(0);
    EXPECT_TRUE(mentions(said({c}), "forkpoint_replay_open"));
    EXPECT_FALSE(mentions(said({c}), "::"));

    Tracks unexplained{edited(c, folder / "changed.fprec", c.info(), [](detail::FrameRecord& record) {
        for (detail::Step& step : record.steps) {
            if (step.kind != detail::StepKind::pass || record.head.frame < 20) continue;
            step.inputs[0].data = step.inputs[1].data;
            if (record.inputs) record.inputs = step.inputs;
        }
        return true;
    })};
    const std::string advice = diagnose(unexplained, {.command = {test::program("plain-c")}}).verdict.next_step;
    EXPECT_TRUE(mentions(advice, "between ticks"));
    EXPECT_FALSE(mentions(advice, "::"));
}

TEST(Advice, AnExperimentClaimsOnlyTheFramesThatWereCompared) {
    const ToyMatch match({"cheat"});
    const Track& a = match.tracks[0];
    detail::TrackInfo info = a.info();
    info.origin = detail::Origin::relayed;
    Tracks tracks{
        match.tracks[1], edited(a, match.folder / "holed.fprec", info, [](const detail::FrameRecord& record) {
            return FrameRange{5, 9}.contains(record.head.frame) || FrameRange{18, 30}.contains(record.head.frame);
        })};
    const Verdict verdict = diagnose(tracks, toy_game()).verdict;
    const auto first_of_a = std::ranges::find(verdict.experiments, "A", &Experiment::track);
    ASSERT_NE(first_of_a, verdict.experiments.end());
    EXPECT_EQ(first_of_a->outcome, "Reproduces the track in frames 5-9 and 18-30.");
    EXPECT_TRUE(mentions(lines_of(evidence_of(verdict)), "reproduces A in frames 5-9 and 18-21."));
}

TEST(Advice, ALogIsNotSentToACallThatItsGameCannotMake) {
    const test::Scratch folder;
    for (const std::string peer : {"A", "B"}) {
        test::write_file(folder / (peer + ".jsonl"), fmt::format(R"({{"frame": 0, "state": {{"x": "same"}}}}
{{"frame": 1, "state": {{"x": "{}"}}}}
)",
                                                                 peer));
    }
    Tracks logs = formats::open_tracks(std::vector{folder / "A.jsonl", folder / "B.jsonl"}, {});
    const Comparison result = diagnose(logs, {.command = {"true"}});
    EXPECT_EQ(result.first_diverging_frame, 1);
    EXPECT_FALSE(mentions(all_said(result), "replay_main"));
    EXPECT_FALSE(mentions(result.verdict.next_step, "run this again"));
    EXPECT_TRUE(mentions(result.verdict.next_step, "the code that writes"));
}

}  // namespace
}  // namespace forkpoint::analysis
