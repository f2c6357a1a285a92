// A straight replay leaves its track. Which part of what really happened brings the track back?

#include <fmt/format.h>

#include <algorithm>

#include "inspector/diagnosis/checkpoints.hpp"
#include "inspector/diagnosis/steps.hpp"

namespace forkpoint::analysis {
namespace {

/// A run that reproduces a track which its baseline leaves.
struct Reproduction {
    Cause cause = Cause::undetermined;
    Trial trial;
    bool shows_track_wrong = false;
    Finding finding;
};

std::optional<Frame> first_adoption(const Track& track, Frame through) {
    for (const detail::FrameHead& head : track.heads({0, through})) {
        if (head.adoption != detail::Adoption::none) return head.frame;
    }
    return {};
}

GameRun plan_mode(const Inquiry& inquiry, const Subject& subject, ReplayMode mode) {
    GameRun run = subject.baseline.run;
    run.variation.mode = mode;
    run.variation.until = inquiry.frame;
    if (run.detail)
        run.detail->first = std::max<Frame>(std::min(run.detail->first, *subject.baseline.outcome.miss - 1), 0);
    return run;
}

std::optional<GameRun> plan_recent_schedule(const Inquiry& inquiry, const Subject& subject) {
    return with_recent_schedule(plan_mode(inquiry, subject, ReplayMode::as_played), *subject.baseline.outcome.miss);
}

Trial try_mode(Inquiry& inquiry, Subject& subject, ReplayMode mode) {
    const std::optional<GameRun> shorter = plan_recent_schedule(inquiry, subject);
    if (mode == ReplayMode::as_played && shorter) {
        Trial trial = inquiry.lab.probe(*shorter);
        trial.name = mode_name(mode);
        if (trial.reproduces(inquiry.frame)) {
            inquiry.lab.enter(trial);
            return trial;
        }
    }
    Trial trial = inquiry.lab.run(std::string(mode_name(mode)), plan_mode(inquiry, subject, mode));
    if (!trial.replay && !subject.not_run) subject.not_run = trial;
    return trial;
}

/// Unsaved state can keep a tick from asking a query at all, and a wrong guess then stands. Guessed may arrive at the
/// same state that way, but it asks what the track did not.
bool guesses_explain(Inquiry& inquiry, Subject& subject, const Trial& guessed) {
    if (!guessed.reproduces(inquiry.frame)) return false;
    const Frame tick = *subject.baseline.outcome.miss - 1;
    TickAlignment records = align_shared_checkpoints({inquiry.tracks[subject.track], *guessed.replay}, tick);
    if (!records.known.front()) {
        // A light track has no records, but a faithful replay of it has.
        const Trial as_played = try_mode(inquiry, subject, ReplayMode::as_played);
        if (!as_played.reproduces(inquiry.frame)) return false;
        records = align_shared_checkpoints({*as_played.replay, *guessed.replay}, tick);
    }
    if (records.first_mismatch) inquiry.lab.logged(guessed).other_course_in = tick;
    return !records.first_mismatch;
}

std::optional<Reproduction> reproduce_by_adoption(Inquiry& inquiry, Subject& subject) {
    if (subject.baseline.run.variation.mode == ReplayMode::cold) return {};
    // A state that is loaded at the miss, or after it, would bring the track back whatever the cause.
    const std::optional<Frame> adopted =
        first_adoption(inquiry.tracks[subject.track], *subject.baseline.outcome.miss - 1);
    if (!adopted) return {};
    Trial cold = try_mode(inquiry, subject, ReplayMode::cold);
    if (!cold.reproduces(inquiry.frame)) return {};
    return Reproduction{
        Cause::snapshot_incomplete,
        std::move(cold),
        false,
        {"adoption-reproduces",
         fmt::format("Loading the state that {} adopted at frame {} into a fresh game reproduces it: a game that "
                     "has played holds something that the state does not. The stale side may be either.",
                     inquiry.name(subject.track), *adopted)}};
}

/// Each experiment adds one thing to those before it: the adopted state, the guesses, the rollbacks.
std::optional<Reproduction> reproduce(Inquiry& inquiry, Subject& subject) {
    if (std::optional<Reproduction> adopted = reproduce_by_adoption(inquiry, subject)) return adopted;
    const std::string& track = inquiry.name(subject.track);
    inquiry.lab.expect(plan_mode(inquiry, subject, ReplayMode::guessed));
    inquiry.lab.expect(
        plan_recent_schedule(inquiry, subject).value_or(plan_mode(inquiry, subject, ReplayMode::as_played)));
    const Trial guessed = try_mode(inquiry, subject, ReplayMode::guessed);
    if (guesses_explain(inquiry, subject, guessed)) {
        const std::string shown = fmt::format("The inputs that {}'s final passes really used reproduce it", track);
        if (inquiry.info(subject.track).rollback) {
            return Reproduction{Cause::unsafe_query,
                                guessed,
                                true,
                                {"guesses-reproduce",
                                 shown + ": a wrong guess changed the state, and no query called for a rollback."}};
        }
        inquiry.advise("Switch SessionOptions::rollback on, and record the match again.");
        return Reproduction{
            Cause::undetermined,
            guessed,
            true,
            {"guesses-stand", shown + ": it was recorded with rollback off, so its wrong guesses stand."}};
    }
    // As-played uses the same guesses, so it tells them from the rollbacks only if guessed has been tried.
    if (!guessed.replay) return {};

    Trial as_played = try_mode(inquiry, subject, ReplayMode::as_played);
    if (!as_played.reproduces(inquiry.frame)) {
        if (as_played.replay) subject.as_played = std::move(as_played);
        if (const std::optional<GameRun> shorter = plan_recent_schedule(inquiry, subject);
            shorter && subject.as_played) {
            Trial cheaper = inquiry.lab.probe(*shorter);
            cheaper.name = subject.as_played->name;
            if (cheaper.replay) subject.as_played = std::move(cheaper);
        }
        return {};
    }
    return Reproduction{
        Cause::snapshot_incomplete,
        std::move(as_played),
        true,
        {"schedule-reproduces",
         fmt::format("Replaying {}'s saves and loads as they happened reproduces it: the tick reads something "
                     "that a load does not put back.",
                     track)}};
}

void tell_of_baseline(Inquiry& inquiry, const Subject& subject) {
    const Trial& baseline = subject.baseline;
    const std::string& track = inquiry.name(subject.track);
    if (!inquiry.misses(subject)) {
        return inquiry.note("replay-reproduces", fmt::format("A {} replay reproduces {} {}.", baseline.name, track,
                                                             baseline.outcome.extent(inquiry.frame)));
    }
    const bool early = inquiry.recorded.diverged && *baseline.outcome.miss <= inquiry.agreed;
    inquiry.note(
        "replay-leaves",
        fmt::format("A {} replay, on confirmed inputs and with no rollback, leaves {} at frame {}{}.", baseline.name,
                    track, *baseline.outcome.miss, early ? ", before the peers are seen to differ" : ""));
}

/// A fault that the peers share, and that showed while they still agreed, does not explain a track that nothing
/// reproduces.
void weigh_other_faults(Inquiry& inquiry, Proof& proof, const std::vector<const Subject*>& unexplained) {
    const bool explains_the_parting = std::ranges::any_of(inquiry.subjects, [&](const Subject& subject) {
        return inquiry.is_the_divergence(subject.baseline.outcome.miss) &&
               std::ranges::count(unexplained, &subject) == 0;
    });
    for (const Subject* subject : unexplained) {
        if (!subject->as_played) continue;
        inquiry.note("several-faults", fmt::format("No replay reproduces {}, so more than one fault may be at work.",
                                                   inquiry.name(subject->track)));
        if (explains_the_parting || proof.cause == Cause::undetermined) continue;
        inquiry.next_step = fmt::format(
            "The game has a {} fault, but no replay shows that it explains frame {}. Mend it, and record the match "
            "again.",
            name_of(proof.cause), inquiry.frame);
        inquiry.wants_game = false;
        proof.cause = Cause::undetermined;
        proof.suspects.clear();
    }
}

}  // namespace

// The first cause that is shown stands. The other tracks are still looked at, since they may be suspects too.
std::optional<Proof> replay_what_happened(Inquiry& inquiry) {
    std::optional<Proof> proof;
    std::vector<std::string> suspects;
    std::vector<const Subject*> unexplained;
    for (Subject& subject : inquiry.subjects) {
        tell_of_baseline(inquiry, subject);
        if (!inquiry.misses(subject)) continue;
        const std::optional<Reproduction> found = reproduce(inquiry, subject);
        inquiry.lab.forget_expected();
        if (!found) {
            unexplained.push_back(&subject);
            continue;
        }
        const bool is_first = !proof || proof->cause == Cause::undetermined;
        if (is_first) {
            if (std::optional<Proof> chance = rule_out_chance(inquiry, subject, found->trial)) return chance;
        }
        inquiry.findings.push_back(found->finding);
        if (found->shows_track_wrong) suspects.push_back(inquiry.name(subject.track));
        if (is_first) proof = proof_of(inquiry, found->cause, subject, found->trial, *subject.baseline.outcome.miss);
        if (found->trial.run.variation.mode != ReplayMode::as_played) continue;
        std::optional<formats::Rollback> harmful = name_the_rollback(inquiry, subject, found->trial);
        if (is_first) proof->rollback = std::move(harmful);
    }
    if (!proof) return {};
    proof->suspects = std::move(suspects);
    weigh_other_faults(inquiry, *proof, unexplained);
    return proof;
}

}  // namespace forkpoint::analysis
