#include "inspector/diagnosis/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/job/logging_game.hpp"
#include "inspector/compare/builds.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/diagnosis/blaming.hpp"
#include "inspector/diagnosis/checkpoints.hpp"
#include "inspector/diagnosis/contrast.hpp"
#include "inspector/diagnosis/fill_in.hpp"
#include "inspector/diagnosis/start.hpp"
#include "inspector/diagnosis/steps.hpp"
#include "inspector/run/other_platforms.hpp"

namespace forkpoint::analysis {
namespace {

/// The frames whose states and records the comparison would show. Absent if that might be any of them.
std::optional<FrameRange> frames_to_show(const Comparison& comparison, const CompareOptions& options) {
    if (comparison.has_rules) return {};
    const Frame frame =
        comparison.first_diverging_frame.value_or(comparison.first_event_mismatch.value_or(options.frame.value_or(0)));
    FrameRange range{std::min(comparison.last_equal_frame.value_or(0), frame), frame + options.fallout_frames};
    if (options.frame) range = {std::min(range.first, *options.frame), std::max(range.last, *options.frame)};
    return range;
}

/// Fills in the frames that matter, and compares again if that added any. Returns what it did, as evidence.
std::vector<std::string> complete_tracks(Tracks& tracks, Comparison& comparison, const CompareOptions& options,
                                         Lab& lab) {
    const bool has_frame = comparison.first_diverging_frame || comparison.first_event_mismatch || options.frame;
    if (!has_frame && !comparison.has_rules) return {};
    std::vector<std::string> evidence;
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        expect_filling(tracks, track, frames_to_show(comparison, options), lab);
    }
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        const std::optional<FrameRange> filled = fill_in(tracks, track, frames_to_show(comparison, options), lab);
        if (!filled) continue;
        evidence.push_back(
            fmt::format("What {}'s recording left out of frames {} to {} comes from a replay, where its hashes match "
                        "the recorded ones.",
                        tracks[track].name(), filled->first, filled->last));
    }
    if (!evidence.empty()) comparison = compare(tracks, options);
    return evidence;
}

bool calls_for_experiments(const Tracks& tracks, const Comparison& comparison) {
    if (tracks.size() == 1 && !tracks.front().summary().frames) return false;
    if (!comparison.diverged) return tracks.size() == 1;
    // No tick made the start or a state that was adopted, and a checksum that differs alone may cover anything.
    if (comparison.first_diverging_frame == 0 || began_before_from(comparison)) return false;
    const bool has_tick = comparison.first_diverging_frame ? !comparison.adopter : !!comparison.first_event_mismatch;
    return has_tick && comparison.verdict.cause == Cause::undetermined;
}

/// Peers can agree and all be wrong, and a game that cannot replay them should be heard of before it is needed.
void replay_agreeing_peers(const Tracks& tracks, Lab& lab) {
    std::vector<GameRun> runs;
    for (std::size_t index = 0; index < tracks.size(); ++index) {
        const Track& track = tracks[index];
        GameRun run = lab.plan(index);
        const detail::Origin origin = track.info().origin;
        const bool is_peer = origin == detail::Origin::own || origin == detail::Origin::imported;
        if (run.command.empty() || !is_peer || !track.summary().frames) continue;
        const Frame first = track.summary().frames->first;
        if (first > 0 && !formats::counts_from_one(track.info(), first)) run.variation.mode = ReplayMode::cold;
        if (lab.judges_by_hash()) run.detail = FrameRange{first, first};
        lab.expect(runs.emplace_back(std::move(run)));
    }
    for (const GameRun& run : runs) {
        const Track& track = tracks[run.track];
        const Trial trial = lab.run(std::string(mode_name(run.variation.mode)), run);
        if (trial.outcome.failure.code() == Code::not_found) lab.warn(trial.outcome.failure.message());
        if (!trial.outcome.miss) continue;
        lab.warn(
            fmt::format("The peers agree, but a {} replay leaves {} at frame {}. Either the game has changed, or "
                        "all peers went wrong alike. To learn the cause, run this on that peer's file alone.",
                        trial.name, track.name(), *trial.outcome.miss));
    }
}

/// Where one run is the track's past, it is the one to watch. Two seats, builds or heaps are as good as each other.
std::string advice_on(const Proof& proof, Lab& lab) {
    if (!proof.bad) return {};
    const auto is_in_reach = [&](const GameRun& run) {
        const Trial trial = lab.probe(run);
        return !trial.replay || why_out_of_reach(trial.replay->info()).empty();
    };
    if (!is_in_reach(proof.good)) {
        return proof.bad->command != proof.good.command && is_in_reach(*proof.bad)
                   ? debugger_advice(lab, *proof.bad, proof.tick)
                   : "";
    }
    const bool bad_is_the_past = proof.cause == Cause::snapshot_incomplete || proof.cause == Cause::unsafe_query ||
                                 proof.mechanism == Mechanism::float_mode;
    return debugger_advice(lab, bad_is_the_past ? *proof.bad : proof.good, proof.tick);
}

/// What the experiments showed, to be added to a verdict.
struct Conclusion {
    std::optional<Proof> proof;
    std::vector<Finding> findings;
    std::string next_step;
    bool wants_game = false;
    /// For a track with nothing to differ from: the replay that shows it wrong, or else the one that reproduces it.
    std::optional<Track> witness;
    /// Whether the game may have checkpoints in the guilty tick that the recordings lack.
    bool may_add_checkpoints = false;
    /// Short of a proof: a run that is right up to the guilty tick, and can at least show who writes the fields.
    std::optional<Proof> lead;
};

std::optional<Proof> lead_in(const Inquiry& inquiry) {
    const Frame tick = inquiry.frame - 1;
    std::optional<Proof> lead;
    for (const Subject& subject : inquiry.subjects) {
        if (inquiry.agreed != tick || !subject.baseline.reproduces(tick)) continue;
        lead = Proof{.good = subject.baseline.run, .tick = tick};
        if (why_out_of_reach(subject.baseline.replay->info()).empty()) break;
    }
    return lead;
}

Conclusion inquire(const Tracks& tracks, const Comparison& recorded, Lab& lab) {
    Inquiry inquiry = open_inquiry(tracks, recorded, lab);
    std::optional<Proof> proof = take_steps(inquiry);
    const Cause cause = proof ? proof->cause : Cause::undetermined;
    tell_of_later_variation(inquiry, cause);
    tell_of_other_dependences(inquiry, proof);
    if (cause != Cause::undetermined) {
        inquiry.next_step = advice_on(*proof, lab);
        inquiry.wants_game = false;
    }
    lab.rest();
    if (!recorded.diverged && !inquiry.witness && !inquiry.subjects.empty()) {
        inquiry.witness = inquiry.subjects.front().baseline.replay;
    }
    const bool rebuilt =
        inquiry.frame > 0 && std::ranges::any_of(inquiry.subjects, [&](const Subject& subject) {
            return may_add_checkpoints(tracks[subject.track], *subject.baseline.replay, inquiry.frame - 1);
        });
    return {std::move(proof),   std::move(inquiry.findings), std::move(inquiry.next_step),
            inquiry.wants_game, std::move(inquiry.witness),  rebuilt,
            lead_in(inquiry)};
}

void adopt_conclusion(Comparison& comparison, const Conclusion& conclusion) {
    Verdict& verdict = comparison.verdict;
    const Proof proof = conclusion.proof.value_or(Proof{});
    verdict.cause = proof.cause;
    verdict.mechanism = proof.mechanism;
    // A track whose passes disagree is shown wrong already.
    if (!comparison.conflict) verdict.suspects = proof.suspects;
    verdict.next_step = conclusion.next_step;
    verdict.wants_game = conclusion.wants_game;
    for (const Finding& finding : conclusion.findings) verdict.note(finding.code, finding.text);
}

}  // namespace

bool game_may_tell_more(const Tracks& tracks, const Comparison& comparison) {
    if (std::ranges::any_of(tracks, is_text)) return false;
    const bool lacks_states =
        comparison.unchecked_frames > 0 || (comparison.first_diverging_frame && comparison.fields.empty());
    return comparison.verdict.wants_game || calls_for_experiments(tracks, comparison) ||
           (lacks_states && std::ranges::any_of(tracks, &Track::is_sparse));
}

Diagnosis diagnose(Tracks& tracks, const Games& games, const CompareOptions& options) {
    Comparison comparison = compare(tracks, options);
    if (games.command.empty() && games.by_track.empty()) return {std::move(comparison)};
    CompareOptions for_replays = options;
    for_replays.from = comparison.from;
    Lab lab(tracks, games, for_replays);
    std::vector<std::string> filled = complete_tracks(tracks, comparison, options, lab);

    std::optional<Proof> proof;
    if (calls_for_experiments(tracks, comparison)) {
        Conclusion conclusion = inquire(tracks, comparison, lab);
        if (conclusion.witness) {
            tracks.push_back(*conclusion.witness);
            comparison = compare(tracks, options);
            if (filled.empty()) filled = complete_tracks(tracks, comparison, options, lab);
        }
        if (conclusion.may_add_checkpoints) align_replays(tracks, comparison, lab);
        if (conclusion.proof) comparison.verdict.contrast = contrast_of(*conclusion.proof, tracks);
        adopt_conclusion(comparison, conclusion);
        proof = std::move(conclusion.proof);
        if (proof && proof->rollback) {
            comparison.verdict.rollback = {tracks[proof->bad.value_or(proof->good).track].name(), proof->rollback->from,
                                           proof->rollback->to};
        }
        std::optional<TracedTick> traced;
        if (std::optional<Proof>& runs = proof ? proof : conclusion.lead)
            traced = add_blame(tracks, *runs, lab, for_replays, comparison);
        name_build_differences(comparison, tracks, traced);
        suspect_what_is_left_out(comparison, tracks);
        comparison.headline = headline_of(comparison);
    } else if (!comparison.diverged) {
        replay_agreeing_peers(tracks, lab);
    } else {
        examine_the_start(tracks, comparison, lab);
    }

    Verdict& verdict = comparison.verdict;
    if (!lab.has_run()) {
        verdict.note("game-not-run", verdict.cause == Cause::undetermined
                                         ? "The game was not run, as no replay could add to this."
                                         : "The game was not run, as the recordings alone show the cause.");
    }
    const bool lacks_fields = comparison.first_diverging_frame && comparison.fields.empty() && !comparison.by_checksum;
    if (lacks_fields && verdict.cause != Cause::undetermined) {
        verdict.next_step = fmt::format(
            "State {} is known by its hash only, and no replay gave it back. To see the fields, record in full mode, "
            "or call {} when the game notices a desync.",
            *comparison.first_diverging_frame, api_names(tracks.front().info()).alarm);
        verdict.wants_game = false;
    }
    for (const LoggedRun& logged : lab.log) {
        const auto [brief, differs] = in_brief(logged.outcome);
        verdict.experiments.push_back({tracks[logged.run.track].name(), logged.name, describe(logged.outcome),
                                       lab.command_line(logged.run), brief, differs});
    }
    for (const std::string& text : filled) verdict.note("filled-in", text);
    comparison.warnings.insert(comparison.warnings.end(), lab.warnings.begin(), lab.warnings.end());
    return {std::move(comparison), std::move(proof), std::move(lab.log)};
}

}  // namespace forkpoint::analysis
