#include "inspector/analysis/diagnosis/lab.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

#include "inspector/analysis/diagnosis/commands.hpp"

namespace forkpoint::analysis {
namespace {

/// A sync test ends on a state that never became final. It is known only as the result of the later pass.
std::optional<Frame> missed_last_conflict(const Track& track, const Track& replay) {
    const std::vector<detail::Conflict> conflicts = track.conflicts();
    if (conflicts.empty()) return {};
    const detail::Conflict& conflict = *std::ranges::max_element(conflicts, {}, &detail::Conflict::frame);
    if (conflict.frame <= track.summary().frames->last) return {};
    const std::vector<detail::FrameHead> heads = replay.heads({conflict.frame, conflict.frame});
    if (heads.empty() || heads.front().hash == detail::hash_bytes(conflict.second_state)) return {};
    return conflict.frame;
}

std::string outcome_of(const Trial& trial) {
    if (!trial.replay) return fmt::format("Not run: {}.", trial.failure.message());
    if (trial.miss) return fmt::format("Leaves the track at frame {}.", *trial.miss);
    return fmt::format("Reproduces the track through frame {}.", trial.replay->summary().frames->last);
}

}  // namespace

GameRun Lab::plan(std::size_t track) const {
    return {.track = track,
            .command = games_.command_for(tracks_[track]),
            .time_limit = games_.time_limit,
            .options = {.progress = options_.progress, .diff = options_.diff}};
}

Trial Lab::attempt(GameRun run) {
    Trial trial{.run = std::move(run)};
    if (hung_.contains(trial.run.command)) {
        trial.failure = {Code::timed_out, "the game has hung before"};
        return trial;
    }
    try {
        trial.replay = run_game(tracks_, trial.run);
        judge(trial);
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled) throw;
        trial.replay.reset();
        trial.failure = error.status();
        if (error.code() == Code::timed_out) hung_.insert(trial.run.command);
        if (error.code() != Code::not_found) warn(error.what());
    }
    return trial;
}

Trial Lab::run(std::string name, GameRun run) {
    Trial trial = attempt(std::move(run));
    trial.name = std::move(name);
    log(trial);
    return trial;
}

void Lab::log(const Trial& trial) {
    experiments.push_back({tracks_[trial.run.track].name(), trial.name, outcome_of(trial), command_line(trial.run)});
}

std::string Lab::command_line(const GameRun& run) const {
    return replay_command_line(tracks_, run.track, run.command, run.time_limit, run.options);
}

void Lab::judge(Trial& trial) const {
    const Track& track = tracks_[trial.run.track];
    const Comparison comparison = compare_pair(track, *trial.replay);
    trial.miss = parting_in(comparison);
    if (!trial.miss) trial.miss = missed_last_conflict(track, *trial.replay);
    if (comparison.diverged) trial.plain_cause = comparison.verdict.cause;
}

Comparison Lab::compare_pair(const Track& a, const Track& b) const {
    return compare({a, b}, {.diff = options_.diff, .fallout_frames = 0, .progress = options_.progress});
}

std::optional<Frame> Lab::parting_in(const Comparison& comparison) const {
    const std::optional<Frame> state = comparison.first_diverging_frame;
    if (!judge_events || !comparison.first_event_mismatch) return state;
    // Events belong to a tick, and the tick to the state after it.
    const Frame after_events = *comparison.first_event_mismatch + 1;
    return std::min(state.value_or(after_events), after_events);
}

std::optional<Frame> Lab::parting(const Track& a, const Track& b) const {
    return parting_in(compare_pair(a, b));
}

void Lab::warn(const std::string& warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

}  // namespace forkpoint::analysis
