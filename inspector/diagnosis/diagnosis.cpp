#include "inspector/diagnosis/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspector/diagnosis/checkpoints.hpp"
#include "inspector/diagnosis/fill_in.hpp"
#include "inspector/diagnosis/inquiry.hpp"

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
    if (comparison.first_diverging_frame == 0) return false;
    const bool has_tick = comparison.first_diverging_frame ? !comparison.adopter : !!comparison.first_event_mismatch;
    return has_tick && comparison.verdict.cause == Cause::undetermined;
}

/// Peers can agree and all be wrong, and a game that cannot replay them should be heard of before it is needed.
void replay_agreeing_peers(const Tracks& tracks, Lab& lab) {
    for (std::size_t index = 0; index < tracks.size(); ++index) {
        const Track& track = tracks[index];
        GameRun run = lab.plan(index);
        const detail::Origin origin = track.info().origin;
        const bool is_peer = origin == detail::Origin::own || origin == detail::Origin::imported;
        if (run.command.empty() || !is_peer || !track.summary().frames) continue;
        const Frame first = track.summary().frames->first;
        if (first > 0) run.options.mode = ReplayMode::cold;
        if (run.options.diff.ignore.empty() && run.options.diff.unordered.empty())
            run.detail = FrameRange{first, first};
        const Trial trial = lab.run(std::string(mode_name(run.options.mode)), run);
        if (trial.failure.code() == Code::not_found) lab.warn(trial.failure.message());
        if (!trial.miss) continue;
        lab.warn(
            fmt::format("The peers agree, but a {} replay leaves {} at frame {}. Either the game has changed, or "
                        "all peers went wrong alike. To learn the cause, run this on that peer's file alone.",
                        trial.name, track.name(), *trial.miss));
    }
}

void append_to(std::vector<std::string>& list, const std::vector<std::string>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

void adopt_conclusion(Comparison& comparison, Conclusion conclusion) {
    Verdict& verdict = comparison.verdict;
    verdict.cause = conclusion.cause;
    // A track whose passes disagree is shown wrong already.
    if (!comparison.conflict) verdict.suspects = std::move(conclusion.suspects);
    verdict.next_step = std::move(conclusion.next_step);
    for (const std::string& text : conclusion.evidence) verdict.note("experiment", text);
    comparison.headline = headline_of(comparison);
}

}  // namespace

Comparison diagnose(Tracks& tracks, const Games& games, const CompareOptions& options) {
    Comparison comparison = compare(tracks, options);
    if (games.command.empty() && games.by_track.empty()) return comparison;
    Lab lab(tracks, games, options);
    std::vector<std::string> filled = complete_tracks(tracks, comparison, options, lab);

    if (calls_for_experiments(tracks, comparison)) {
        Conclusion conclusion = Inquiry(tracks, comparison, lab).conclude();
        if (conclusion.witness) {
            tracks.push_back(*conclusion.witness);
            comparison = compare(tracks, options);
            if (filled.empty()) filled = complete_tracks(tracks, comparison, options, lab);
        }
        if (conclusion.may_add_checkpoints) align_replays(tracks, comparison, lab);
        adopt_conclusion(comparison, std::move(conclusion));
    } else if (!comparison.diverged) {
        replay_agreeing_peers(tracks, lab);
    }

    Verdict& verdict = comparison.verdict;
    if (!lab.has_run()) {
        verdict.note("experiment", verdict.cause == Cause::undetermined
                                       ? "The game was not run, as no replay could add to this."
                                       : "The game was not run, as the recordings alone show the cause.");
    }
    const bool lacks_fields = comparison.first_diverging_frame && comparison.fields.empty() && !comparison.by_checksum;
    if (lacks_fields && verdict.cause != Cause::undetermined) {
        verdict.next_step = fmt::format(
            "State {} is known by its hash only, and no replay gave it back. To see the fields, record in full mode, "
            "or call {} when the game notices a desync.",
            *comparison.first_diverging_frame, api_names(tracks.front().info()).alarm);
    }
    verdict.experiments = std::move(lab.experiments);
    for (const std::string& text : filled) verdict.note("experiment", text);
    append_to(comparison.warnings, lab.warnings);
    return comparison;
}

}  // namespace forkpoint::analysis
