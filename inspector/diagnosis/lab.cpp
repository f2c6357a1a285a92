#include "inspector/diagnosis/lab.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <utility>

#include "inspector/compare/states.hpp"

namespace forkpoint::analysis {
namespace {

bool has_other_schema(const Track& track, const Track& replay) {
    return track.info().state_schema && !share_schema(track, replay);
}

/// A sync test ends on a state that never became final. It is known only as the result of the later pass.
std::optional<Frame> missed_last_conflict(const Track& track, const Track& replay) {
    const std::vector<detail::Conflict> conflicts = track.conflicts();
    if (conflicts.empty() || has_other_schema(track, replay)) return {};
    const detail::Conflict& conflict = *std::ranges::max_element(conflicts, {}, &detail::Conflict::frame);
    if (!conflict.of_passes() || conflict.frame <= track.summary().frames->last) return {};
    const std::vector<detail::FrameHead> heads = replay.heads({conflict.frame, conflict.frame});
    if (heads.empty() || heads.front().hash == detail::hash_bytes(conflict.second_state)) return {};
    return conflict.frame;
}

/// A comparison's stretches run across frames that a track never had, as between the excerpts that a peer sent.
std::vector<FrameRange> held_by(const Track& track, const std::vector<FrameRange>& stretches) {
    std::vector<FrameRange> held;
    auto stretch = stretches.begin();
    for (const FrameRange extent : track.extents()) {
        for (const detail::FrameHead& head : track.heads(extent)) {
            while (stretch != stretches.end() && stretch->last < head.frame) ++stretch;
            if (stretch == stretches.end()) return held;
            if (!stretch->contains(head.frame)) continue;
            if (held.empty() || held.back().last + 1 != head.frame) held.push_back({head.frame, head.frame});
            held.back().last = head.frame;
        }
    }
    return held;
}

/// Hashes mean nothing across schemas, and a replay that cannot be held against its track must not pass for faithful.
void require_comparable(const Track& track, const Trial& trial) {
    if (!has_other_schema(track, *trial.replay) || trial.outcome.unchecked_frames == 0) return;
    throw formats::Error(Code::refused,
                         fmt::format("{} cannot stand in for {}: its state has another schema, and the recording lacks "
                                     "the states to compare by name; name the build that made the recording",
                                     command_text(trial.run.command), track.name()));
}

}  // namespace

std::optional<GameRun> with_recent_schedule(GameRun run, Frame frame) {
    constexpr Frame recent_frames = 1000;
    if (frame <= frames_of_short_match) return {};
    run.variation.schedule_from = frame - recent_frames;
    return run;
}

GameRun Lab::plan(std::size_t track) const {
    GameRun run{.track = track, .command = games_.command_for(tracks_[track]), .time_limit = games_.time_limit};
    if (options_.from > 0) run.variation.from = options_.from;
    return run;
}

void Lab::expect(const GameRun& run, int repeat) {
    if (!run.command.empty() && !hung_.contains(run.command)) pool_.expect(run, repeat);
}

Trial Lab::attempt(GameRun run) {
    const bool hung_before = hung_.contains(run.command);
    Trial trial = probe(std::move(run));
    const Status& failure = trial.outcome.failure;
    if (failure || hung_before) return trial;
    if (failure.code() == Code::timed_out) hung_.insert(trial.run.command);
    if (failure.code() != Code::not_found) warn(failure.message());
    return trial;
}

Trial Lab::probe(GameRun run, int repeat) {
    Trial trial{.run = std::move(run)};
    if (hung_.contains(trial.run.command)) {
        trial.outcome.failure = {Code::timed_out, "the game has hung before"};
        return trial;
    }
    try {
        has_run_ = true;
        trial.replay = pool_.result_of(trial.run, repeat, options_.progress);
        const Track& track = tracks_[trial.run.track];
        if (has_other_schema(track, *trial.replay)) {
            schema_differs_ = true;
            if (std::exchange(trial.run.detail, {})) return probe(trial.run, repeat);
        }
        judge(trial);
        require_comparable(track, trial);
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled) throw;
        // An older game cannot catch up, and its track may not need that.
        if (error.code() == Code::unsupported && std::exchange(trial.run.variation.from, {}))
            return probe(trial.run, repeat);
        trial.replay.reset();
        trial.outcome.failure = error.status();
    }
    return trial;
}

bool Lab::delivers(GameRun run) {
    run.variation.from.reset();
    try {
        pool_.result_of(run, 0, options_.progress);
        return true;
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled) throw;
    }
    return false;
}

Trial Lab::run(std::string name, GameRun run) {
    Trial trial = attempt(std::move(run));
    trial.name = std::move(name);
    enter(trial);
    return trial;
}

void Lab::enter(Trial& trial) {
    trial.entry = log.size();
    log.push_back({trial.name, trial.run, trial.outcome});
}

std::string Lab::command_line(const GameRun& run) const {
    return replay_command_line(tracks_, run, options_.diff);
}

void Lab::judge(Trial& trial) const {
    const Track& track = tracks_[trial.run.track];
    const Comparison comparison = compare_pair(track, *trial.replay);
    trial.outcome.miss = parting_in(comparison);
    if (options_.from > 0 && trial.outcome.miss && *trial.outcome.miss <= options_.from) {
        throw formats::Error(Code::not_found,
                             fmt::format("the replay has left {} by state {}, and did not load that state",
                                         track.name(), options_.from));
    }
    if (!trial.outcome.miss) trial.outcome.miss = missed_last_conflict(track, *trial.replay);
    trial.outcome.agreed = held_by(track, cut_after(comparison.compared, comparison.last_equal_frame.value_or(-1)));
    trial.misses_in_raw_bytes = comparison.fields_are_raw;
    trial.outcome.unchecked_frames = comparison.unchecked_frames;
    if (trial.outcome.miss) trial.outcome.agreed = cut_after(std::move(trial.outcome.agreed), *trial.outcome.miss - 1);
    if (!comparison.diverged) return;
    trial.plain_cause = comparison.verdict.cause;
    trial.plain_tick =
        std::max<Frame>(trial.outcome.miss.value_or(comparison.first_checksum_mismatch.value_or(0)) - 1, 0);
}

Comparison Lab::compare_pair(const Track& a, const Track& b, std::optional<Frame> frame) const {
    return compare({a, b}, {.diff = options_.diff,
                            .frame = frame,
                            .fallout_frames = 0,
                            .progress = options_.progress,
                            .from = options_.from});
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

std::vector<std::string> Lab::fields_apart(const Track& a, const Track& b, Frame frame) const {
    std::vector<std::string> paths;
    try {
        for (const FieldFinding& field : compare_pair(a, b, frame).fields) paths.push_back(field.diff.path);
    } catch (const formats::Error& error) {
        if (error.code() != Code::not_found) throw;
    }
    return paths;
}

void Lab::warn(const std::string& warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

}  // namespace forkpoint::analysis
