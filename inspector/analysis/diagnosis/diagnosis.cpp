#include "inspector/analysis/diagnosis/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "inspector/analysis/diagnosis/inquiry.hpp"

namespace forkpoint::analysis {
namespace {

/// The frames whose states and records the comparison would show. Absent if that might be any of them.
std::optional<FrameRange> frames_to_show(const Comparison& comparison, const CompareOptions& options) {
    const std::optional<Frame> frame =
        comparison.first_diverging_frame ? comparison.first_diverging_frame : comparison.first_event_mismatch;
    if (!frame || !options.diff.ignore.empty() || !options.diff.unordered.empty()) return {};
    FrameRange range{std::min(comparison.last_equal_frame.value_or(0), *frame), *frame + options.fallout_frames};
    if (options.frame) range = {std::min(range.first, *options.frame - 1), std::max(range.last, *options.frame)};
    return FrameRange{std::max<Frame>(range.first, 0), range.last};
}

bool lacks_detail(const Track& track, FrameRange wanted) {
    const auto overlaps = [&](const formats::Gap& gap) {
        return gap.states_only && gap.frames.first <= wanted.last && gap.frames.last >= wanted.first;
    };
    if (!track.info().light && std::ranges::none_of(track.gaps(), overlaps)) return false;
    return std::ranges::none_of(track.state_ranges(), [&](const FrameRange& stored) {
        return stored.contains(wanted.first) && stored.contains(wanted.last);
    });
}

/// Recomputes what a light recording left out. As-played comes first, as the mode that is true to the most faults.
bool fill_in(Tracks& tracks, std::size_t index, std::optional<FrameRange> frames, Lab& lab,
             std::vector<std::string>& evidence) {
    Track& track = tracks[index];
    GameRun run = lab.plan(index);
    if (run.command.empty() || !track.summary().frames || track.info().origin == detail::Origin::replay) return false;
    const FrameRange held = *track.summary().frames;
    const FrameRange wanted{std::max(held.first, frames.value_or(held).first),
                            std::min(held.last, frames.value_or(held).last)};
    if (wanted.first > wanted.last || !lacks_detail(track, wanted)) return false;
    run.detail = wanted;
    run.options.until = std::min(wanted.last + 1, held.last);
    for (const ReplayMode mode : {ReplayMode::as_played, ReplayMode::straight}) {
        run.options.mode = mode;
        Trial trial = lab.attempt(run);
        if (trial.failure.code() == Code::not_found) continue;
        if (!trial.replay) return false;
        const Frame last = std::min(wanted.last, trial.miss.value_or(wanted.last + 1) - 1);
        if (last < wanted.first) return false;
        evidence.push_back(
            fmt::format("What {}'s recording left out of frames {} to {} comes from a replay whose "
                        "hashes match the recorded ones.",
                        track.name(), wanted.first, last));
        track.fill_from(std::move(*trial.replay));
        return true;
    }
    return false;
}

/// Checksums alone are no ground for experiments: they may cover anything.
bool calls_for_experiments(const Tracks& tracks, const Comparison& comparison) {
    if (tracks.size() == 1 && !tracks.front().summary().frames) return false;
    if (!comparison.diverged) return tracks.size() == 1;
    const bool has_frame = comparison.first_diverging_frame || comparison.first_event_mismatch || comparison.conflict;
    return has_frame && comparison.verdict.cause == Cause::undetermined;
}

void append_to(std::vector<std::string>& list, const std::vector<std::string>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

}  // namespace

Comparison diagnose(Tracks& tracks, const Games& games, const CompareOptions& options) {
    Comparison comparison = compare(tracks, options);
    if (games.command.empty() && games.by_track.empty()) return comparison;
    Lab lab(tracks, games, options);

    std::vector<std::string> evidence;
    const bool has_rules = !options.diff.ignore.empty() || !options.diff.unordered.empty();
    if (comparison.diverged || tracks.size() == 1 || has_rules || options.frame) {
        const std::optional<FrameRange> frames = frames_to_show(comparison, options);
        bool filled = false;
        for (std::size_t track = 0; track < tracks.size(); ++track)
            filled |= fill_in(tracks, track, frames, lab, evidence);
        if (filled) comparison = compare(tracks, options);
    }

    if (calls_for_experiments(tracks, comparison)) {
        Conclusion conclusion = Inquiry(tracks, comparison, lab).conclude();
        if (conclusion.witness) {
            tracks.push_back(std::move(*conclusion.witness));
            comparison = compare(tracks, options);
        }
        Verdict& verdict = comparison.verdict;
        verdict.cause = conclusion.cause;
        verdict.suspects = std::move(conclusion.suspects);
        verdict.next_step = std::move(conclusion.next_step);
        verdict.experiments = std::move(lab.experiments);
        append_to(verdict.evidence, conclusion.evidence);
        comparison.headline = headline_of(comparison);
    }
    append_to(comparison.verdict.evidence, evidence);
    append_to(comparison.warnings, lab.warnings);
    return comparison;
}

}  // namespace forkpoint::analysis
