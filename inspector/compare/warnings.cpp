#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/guard.hpp"
#include "inspector/compare/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t gaps_shown = 4;
/// Healthy peers stop within a moment of each other.
constexpr Frame early_end_frames = 64;

void warn_about_gaps(std::vector<std::string>& warnings, const Track& track) {
    const std::vector<formats::Gap> gaps = track.gaps();
    for (const formats::Gap& gap : std::span(gaps).first(std::min(gaps.size(), gaps_shown))) {
        warnings.push_back(fmt::format("On {}, {}.", track.name(), describe(gap)));
    }
    if (gaps.size() > gaps_shown) warnings.push_back(fmt::format("{} has {} gaps in all.", track.name(), gaps.size()));
}

/// A write between ticks may be undone by a rollback, or be the same on every peer, and still do harm another day.
void warn_about_outside_write(std::vector<std::string>& warnings, const Track& track, Frame from) {
    for (const detail::Note& note : track.notes()) {
        if (note.kind != detail::written_note || note.frame < from) continue;
        warnings.push_back(fmt::format("On {} the guard found state {} changed between its tick and its saving.",
                                       track.name(), note.frame));
        return;
    }
    if (watch_from(track, track.summary().last_recorded) != Watch::whole) return;
    if (track.info().origin == detail::Origin::replay) return;
    for (const FrameRange extent : track.extents()) {
        for (const detail::FrameHead& head : track.heads(extent)) {
            const auto record = head.frame < from ? std::nullopt : track.read(head.frame, steps_only);
            if (!record) continue;
            for (const detail::Step& step : record->steps) {
                if (step.outside_write.empty()) continue;
                warnings.push_back(fmt::format(
                    "On {} the guard found {} changed between ticks, at frame {}. It caused no desync this time.",
                    track.name(), step.outside_write, step.kind == detail::StepKind::load ? step.from : head.frame));
                return;
            }
        }
    }
}

}  // namespace

void warn_about_tracks(Comparison& comparison, const Tracks& tracks) {
    std::vector<std::string>& warnings = comparison.warnings;
    for (const Track& track : tracks) {
        // First, since reading may bring damage to light.
        if (!comparison.diverged) warn_about_outside_write(warnings, track, comparison.from);
        for (std::string& warning : track.warnings()) {
            if (std::count(warnings.begin(), warnings.end(), warning) == 0) warnings.push_back(std::move(warning));
        }
        warn_about_gaps(warnings, track);
        if (comparison.diverged) continue;
        const std::vector<detail::Note> notes = track.notes();
        const auto alarm = std::ranges::find_if(
            notes, [&](const detail::Note& note) { return note.kind == "alarm" && note.frame >= comparison.from; });
        if (alarm != notes.end()) {
            warnings.push_back(
                fmt::format("{} raised an alarm at frame {}{}, and what was compared does not explain it.",
                            track.name(), alarm->frame, alarm->text.empty() ? "" : " (" + alarm->text + ")"));
        }
        const auto is_looked_at = [&](const detail::Conflict& conflict) { return conflict.frame >= comparison.from; };
        if (tracks.size() > 1 && track.info().origin != detail::Origin::replay &&
            std::ranges::any_of(track.conflicts(), is_looked_at)) {
            warnings.push_back(
                fmt::format("{} contradicts itself about a state. Compare it alone to see how.", track.name()));
        }
    }
}

void warn_about_scan(Comparison& comparison, const Judge& judge, const Scan& scan) {
    const Tracks& tracks = judge.tracks();
    std::vector<std::string>& warnings = comparison.warnings;
    const auto last_of = [&](std::size_t track) { return tracks[track].summary().frames.value_or(FrameRange{}).last; };
    Frame latest = 0;
    for (std::size_t i = 0; i < tracks.size(); ++i) latest = std::max(latest, last_of(i));
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        const detail::Origin origin = tracks[i].info().origin;
        if (!scan.took_part[i]) {
            warnings.push_back(
                fmt::format("{} shares no final frame with the others, and was not compared.", tracks[i].name()));
        } else if (latest - last_of(i) > early_end_frames && !comparison.text && origin != detail::Origin::relayed &&
                   origin != detail::Origin::replay) {
            warnings.push_back(fmt::format("{} ends early, at frame {} of {}.", tracks[i].name(), last_of(i), latest));
        }
    }
    for (const TrackPair pair : judge.pairs()) {
        if (is_repeat(tracks[pair.a], tracks[pair.b])) {
            warnings.push_back(fmt::format("{} and {} are copies of one peer's recording, not two peers.",
                                           tracks[pair.a].name(), tracks[pair.b].name()));
        }
        if (judge.together_until(pair) >= std::min(last_of(pair.a), last_of(pair.b))) continue;
        warnings.push_back(
            fmt::format("{} and {} lost each other at frame {}. Their later frames are not of the same match, and were "
                        "not compared.",
                        tracks[pair.a].name(), tracks[pair.b].name(), judge.together_until(pair)));
    }
    for (const OutOfStep& tail : scan.out_of_step) {
        warnings.push_back(
            fmt::format("{} was not compared in {}, where it keeps the states of other frames than its peers do. "
                        "Record the state after every tick, as observe() does.",
                        tracks[tail.track].name(), describe_frames(std::span(&tail.frames, 1))));
    }
    if (!kinship_of(tracks).same_schema) {
        warnings.emplace_back("The tracks describe their states differently, so fields were matched by name.");
    }
    if (scan.unchecked_frames > 0) {
        warnings.push_back(fmt::format(
            "{} could not be checked: only the fields could tell, and the states are not stored.{}",
            counted(scan.unchecked_frames, "frame"), can_replay(tracks) ? " --game COMMAND replays them." : ""));
    }
    if (scan.excused_checksum) {
        warnings.push_back(
            fmt::format("The game's checksums differ at frame {}, where the compared fields agree. That was not "
                        "counted, as they may cover fields that were left out.",
                        *scan.excused_checksum));
    }
}

}  // namespace forkpoint::analysis
