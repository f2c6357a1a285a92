#include "inspector/diagnosis/checkpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "inspector/compare/steps.hpp"

namespace forkpoint::analysis {
namespace {

/// One for each side; absent where a side's records are not known.
using SidePasses = std::vector<std::optional<detail::Step>>;

bool is_a_checkpoint(const detail::TickRecord& record) {
    return record.kind == detail::RecordKind::checkpoint;
}

std::ptrdiff_t checkpoints_in(const std::optional<detail::Step>& pass) {
    return pass ? std::ranges::count_if(pass->records, is_a_checkpoint) : 0;
}

std::vector<detail::Step> detailed_passes(const Track& track, Frame tick) {
    std::optional<detail::FrameRecord> record = track.read(tick, {.state = false});
    if (!record || !record->detailed) return {};
    std::erase_if(record->steps, [](const detail::Step& step) { return step.kind != detail::StepKind::pass; });
    return std::move(record->steps);
}

std::optional<detail::Step> detailed_final_pass(const Track& track, Frame tick) {
    std::vector<detail::Step> passes = detailed_passes(track, tick);
    if (passes.empty()) return {};
    return std::move(passes.back());
}

SidePasses passes_in(const TickAlignment& alignment) {
    SidePasses passes(alignment.known.size());
    for (std::size_t side = 0; side < passes.size(); ++side) {
        if (!alignment.known[side]) continue;
        detail::Step& pass = passes[side].emplace();
        for (const AlignedRecord& row : alignment.rows) {
            if (row.sides[side]) pass.records.push_back(*row.sides[side]);
        }
    }
    return passes;
}

TickAlignment align_sides(Frame tick, const SidePasses& passes, Kinship kinship) {
    std::vector<const detail::Step*> pointers(passes.size());
    std::ranges::transform(passes, pointers.begin(), [](const auto& pass) { return pass ? &*pass : nullptr; });
    return align_passes(tick, pointers, kinship);
}

SidePasses with_shared_checkpoints(SidePasses passes) {
    for (const std::optional<detail::Step>& pass : passes) {
        if (!pass) continue;
        std::set<std::string> names;
        for (const detail::TickRecord& record : pass->records) {
            if (is_a_checkpoint(record)) names.insert(record.name);
        }
        const auto is_foreign = [&](const auto& record) {
            return is_a_checkpoint(record) && !names.contains(record.name);
        };
        for (std::optional<detail::Step>& other : passes) {
            if (other) std::erase_if(other->records, is_foreign);
        }
    }
    return passes;
}

/// Whether two passes asked, drew and emitted the same.
bool take_one_course(Frame tick, SidePasses passes) {
    for (std::optional<detail::Step>& pass : passes) {
        if (!pass) return false;
        std::erase_if(pass->records, is_a_checkpoint);
    }
    return !align_sides(tick, passes, {.same_build = false, .outside_draws = false}).first_mismatch;
}

void replace_guilty_tick(Comparison& comparison, TickAlignment alignment) {
    Verdict& verdict = comparison.verdict;
    const Symptom symptom = verdict.symptom;
    std::vector<Finding> others = std::exchange(verdict.findings, {});
    state_symptom(comparison);
    for (const Finding& outdated : std::exchange(verdict.findings, {})) std::erase(others, outdated);
    if (comparison.guilty_tick->parting) verdict.location.reset();
    comparison.guilty_tick = std::move(alignment);
    verdict.findings = std::move(others);
    state_symptom(comparison);
    verdict.symptom = symptom;  // Checkpoints do not change it, and the fields may be another frame's by now.
    comparison.headline = headline_of(comparison);
}

/// A replay that has the track's states on both sides of the tick, with the tick's records.
std::optional<Track> faithful_replay(std::size_t track, Frame tick, Lab& lab) {
    GameRun run = lab.plan(track);
    if (run.command.empty()) return {};
    run.variation.until = tick + 1;
    if (lab.judges_by_hash()) run.detail = FrameRange{tick, tick + 1};
    for (const ReplayMode mode : {ReplayMode::as_played, ReplayMode::guessed}) {
        run.variation.mode = mode;
        Trial trial = lab.attempt(run);
        if (trial.reproduces(tick + 1)) return std::move(trial.replay);
        if (trial.outcome.failure.code() != Code::not_found) break;
    }
    return {};
}

/// The two passes of a conflict, as a replay of the schedule ran them.
SidePasses replayed_conflict(const Track& track, const detail::Conflict& conflict, Lab& lab) {
    SidePasses passes(2);
    const Frame tick = conflict.frame - 1;
    const std::optional<Track> replay = faithful_replay(0, tick, lab);
    const std::optional<detail::FrameRecord> recorded = track.read(tick, {.state = false, .records = false});
    if (!replay || !recorded) return passes;
    const std::vector<detail::Step> replayed = detailed_passes(*replay, tick);
    // A sync test holds a tick's latest pass against its first, and does not number them.
    if (conflict.first_pass.order == conflict.second_pass.order && !replayed.empty()) {
        return {replayed.front(), replayed.back()};
    }
    std::size_t count = 0;
    for (const detail::Step& step : recorded->steps) {
        if (step.kind != detail::StepKind::pass || ++count > replayed.size()) continue;
        if (step.order == conflict.first_pass.order) passes[0] = replayed[count - 1];
        if (step.order == conflict.second_pass.order) passes[1] = replayed[count - 1];
    }
    return passes;
}

SidePasses replayed_final_passes(const Tracks& tracks, const SidePasses& recorded, Frame tick, Lab& lab) {
    SidePasses passes = recorded;
    for (std::size_t side = 0; side < passes.size(); ++side) {
        if (!passes[side] || tracks[side].info().origin == detail::Origin::replay) continue;
        const std::optional<Track> replay = faithful_replay(side, tick, lab);
        passes[side] = replay ? detailed_final_pass(*replay, tick) : std::nullopt;
    }
    return passes;
}

}  // namespace

bool may_add_checkpoints(const Track& track, const Track& replay, Frame tick) {
    return track.info().setup.build_id != replay.info().setup.build_id ||
           checkpoints_in(detailed_final_pass(replay, tick)) > checkpoints_in(detailed_final_pass(track, tick));
}

TickAlignment align_shared_checkpoints(const Tracks& tracks, Frame tick) {
    Kinship kinship = kinship_of(tracks);
    kinship.outside_draws = false;
    const TickAlignment whole = align_last_passes(tracks, tick, std::vector<bool>(tracks.size(), true), kinship);
    return align_sides(tick, with_shared_checkpoints(passes_in(whole)), kinship);
}

void set_aside_unshared_checkpoints(const Tracks& tracks, Comparison& comparison) {
    const auto is_replay = [](const Track& track) { return track.info().origin == detail::Origin::replay; };
    const Kinship kinship = kinship_of(tracks);
    if (!comparison.guilty_tick || comparison.stray_tick || kinship.same_build ||
        std::ranges::none_of(tracks, is_replay))
        return;
    const TickAlignment& old = *comparison.guilty_tick;
    replace_guilty_tick(comparison, align_sides(old.tick, with_shared_checkpoints(passes_in(old)), kinship));
}

void align_replays(const Tracks& tracks, Comparison& comparison, Lab& lab) {
    if (!comparison.guilty_tick || comparison.stray_tick) return;
    const Frame tick = comparison.guilty_tick->tick;
    const SidePasses recorded = passes_in(*comparison.guilty_tick);
    const SidePasses replayed = comparison.conflict ? replayed_conflict(tracks.front(), *comparison.conflict, lab)
                                                    : replayed_final_passes(tracks, recorded, tick, lab);
    bool adds = false;
    std::optional<std::size_t> unfaithful;
    for (std::size_t side = 0; side < recorded.size(); ++side) {
        if (!recorded[side]) continue;
        adds = adds || checkpoints_in(replayed[side]) > checkpoints_in(recorded[side]);
        if (!take_one_course(tick, {recorded[side], replayed[side]})) unfaithful = side;
    }
    if (!adds || unfaithful) {
        set_aside_unshared_checkpoints(tracks, comparison);
    } else {
        replace_guilty_tick(comparison, align_sides(tick, replayed, kinship_of(tracks)));
    }
    if (!adds) return;
    comparison.verdict.note(
        unfaithful ? "checkpoints-not-replayed" : "checkpoints-replayed",
        unfaithful ? fmt::format("The game has checkpoints that the recordings lack, but no replay reproduces tick {} "
                                 "of {}. They will count in a new recording.",
                                 tick, comparison.sides[*unfaithful])
                   : fmt::format("The game has checkpoints that the recordings lack, so the records of tick {} come "
                                 "from replays that reproduce it.",
                                 tick));
}

}  // namespace forkpoint::analysis
