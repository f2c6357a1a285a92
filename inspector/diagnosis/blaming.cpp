#include "inspector/diagnosis/blaming.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/builds.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/diagnosis/contrast.hpp"
#include "inspector/run/api_names.hpp"
#include "inspector/run/other_platforms.hpp"

namespace forkpoint::analysis {
namespace {

std::optional<Bytes> state_in(const Track& track, Frame frame) {
    std::optional<detail::FrameRecord> record = track.read(frame, {.state = true, .steps = false, .records = false});
    return record ? std::move(record->state) : std::nullopt;
}

/// The state after the tick of a peer that the replay does not give.
std::optional<Bytes> unreproduced_state(const Tracks& tracks, const Track& replay, Frame frame) {
    const std::vector<detail::FrameHead> replayed = replay.heads({frame, frame});
    for (const Track& track : tracks) {
        const std::vector<detail::FrameHead> heads = track.heads({frame, frame});
        if (share_schema(track, replay) && !heads.empty() && !replayed.empty() &&
            heads.front().hash != replayed.front().hash)
            return state_in(track, frame);
    }
    return {};
}

/// An extra draw or a query is the very statement at fault. A checkpoint or an event only stands near it, and a write
/// may be the generator's own.
bool outranks(const Location& traced, const Comparison& comparison) {
    if (!comparison.verdict.location) return true;
    if (traced.line == 0) return false;
    const TickAlignment* tick = telling_tick(comparison);
    if (traced.how != How::write || !tick || !tick->parting) return true;
    const detail::RecordKind kind = first_record(tick->rows[*tick->parting]).kind;
    return kind != detail::RecordKind::draw && kind != detail::RecordKind::query;
}

void blame_dead_stack(Proof& proof, Verdict& verdict) {
    proof.mechanism = verdict.mechanism = Mechanism::uninitialised_memory;
    if (proof.cause != Cause::build_differs) proof.cause = verdict.cause = Cause::nondeterministic;
    proof.suspects.clear();
    verdict.suspects.clear();
    verdict.next_step.clear();
    verdict.wants_game = false;
    verdict.contrast = {proof.tick, "with one filling of the stack", "with another"};
}

struct RunsToTrace {
    Trial good;
    std::optional<Trial> bad;
};

/// The proof's runs in another peer's build that can be traced, if they part there in the same tick.
std::optional<RunsToTrace> runs_in_own_build(const Tracks& tracks, const Proof& proof, Lab& lab, Verdict& verdict) {
    for (std::size_t track = 0; proof.bad && proof.cause != Cause::build_differs && track < tracks.size(); ++track) {
        GameRun good = proof.good;
        GameRun bad = *proof.bad;
        good.command = bad.command = lab.plan(track).command;
        if (good.command.empty() || !other_platform_of(tracks[track].info()).empty()) continue;
        RunsToTrace runs{lab.probe(good), lab.probe(bad)};
        if (!runs.good.replay || !runs.bad->replay || !why_out_of_reach(runs.good.replay->info()).empty() ||
            lab.parting(*runs.good.replay, *runs.bad->replay) != proof.tick + 1)
            continue;
        verdict.note("traced-in-own-build",
                     fmt::format("The same two runs part in the same tick in {}'s build, so that one was traced.",
                                 tracks[track].name()));
        return runs;
    }
    return {};
}

/// Those of the proof's runs that the tracer can see. Of two builds, either will do alone.
std::optional<RunsToTrace> runs_to_trace(const Tracks& tracks, const Proof& proof, Lab& lab, Verdict& verdict) {
    const auto give_up = [&](std::string_view why) {
        verdict.note("blame-unavailable", fmt::format("The line was not looked for: {}.", why));
        return std::nullopt;
    };
    RunsToTrace runs{lab.probe(proof.good)};
    if (runs.good.replay && !api_names(runs.good.replay->info()).is_native) return give_up(why_not_traced);
    if (proof.bad) runs.bad = lab.probe(*proof.bad);
    lab.rest();
    if (!runs.good.replay || (runs.bad && !runs.bad->replay)) return {};
    if (runs.bad && !why_out_of_reach(runs.bad->replay->info()).empty()) runs.bad.reset();
    const std::string obstacle = why_out_of_reach(runs.good.replay->info());
    if (obstacle.empty()) return runs;
    if (runs.bad) return RunsToTrace{*runs.bad};
    std::optional<RunsToTrace> own = runs_in_own_build(tracks, proof, lab, verdict);
    lab.rest();
    if (own) return own;
    return give_up(fmt::format("the game cannot be traced, as {}", obstacle));
}

}  // namespace

blame::Side side_of(const Tracks& tracks, const Trial& trial, Frame tick, bool is_repeatable) {
    GameRun run = trial.run;
    run.variation.break_at = tick;
    blame::Side side{.prepare = [&tracks, run] { return prepare_run(tracks, run); }};
    if (const auto record = trial.replay->read(tick, {.state = false, .steps = true, .records = false})) {
        const auto passes = std::ranges::count(record->steps, detail::StepKind::pass, &detail::Step::kind);
        side.passes = std::max(static_cast<int>(passes), 1);
    }
    for (const detail::FrameHead& head : trial.replay->heads({tick + 1, tick + 1})) {
        if (is_repeatable) side.hash = head.hash;
    }
    if (run.variation.is_preloaded()) side.placement = run.variation.placement;
    return side;
}

std::optional<TracedTick> add_blame(const Tracks& tracks, Proof& proof, Lab& lab, const CompareOptions& options,
                                    Comparison& comparison) {
    // No replay makes a write between ticks, and no tick made the start or a difference in events alone.
    if (comes_from_outside(proof.cause) || !comparison.first_diverging_frame) return {};
    const std::optional<RunsToTrace> runs = runs_to_trace(tracks, proof, lab, comparison.verdict);
    if (!runs) return {};
    const auto& [good, bad] = *runs;

    const Frame frame = proof.tick + 1;
    const bool is_repeatable = bad && proof.cause != Cause::nondeterministic && lab.judges_by_hash();
    blame::Case question{.tick = proof.tick,
                         .good = side_of(tracks, good, proof.tick, is_repeatable),
                         .cause = proof.cause,
                         .mechanism = proof.mechanism,
                         .schema = good.replay->info().state_schema,
                         .rules = options.diff,
                         .before = state_in(*good.replay, proof.tick),
                         .peer = unreproduced_state(tracks, *good.replay, frame),
                         .wants_operations = fingerprints_differ(comparison, tracks),
                         .time_limit = proof.good.time_limit,
                         .progress = options.progress};
    if (bad) {
        question.bad = side_of(tracks, *bad, proof.tick, is_repeatable);
        question.good.races = question.bad->races = proof.mechanism == Mechanism::thread_dependent;
    }
    if (comparison.fields_frame == frame) {
        for (const FieldFinding& field : comparison.fields) question.fields.push_back(field.diff.path);
    }

    blame::Answer answer = blame::climb(question);
    Verdict& verdict = comparison.verdict;
    if (!verdict.contrast) verdict.contrast = contrast_of(proof, tracks);
    if (answer.reads_dead_stack) blame_dead_stack(proof, verdict);
    if (answer.verdict.location && outranks(*answer.verdict.location, comparison))
        verdict.location = std::move(answer.verdict.location);
    verdict.variables = std::move(answer.verdict.variables);
    // It asks for checkpoints, to find the line that has now been found.
    if (verdict.location && verdict.location->line != 0)
        std::erase_if(verdict.findings, [](const Finding& each) { return each.code == "records-agree"; });
    for (const Finding& finding : answer.verdict.findings) verdict.note(finding.code, finding.text);
    return std::move(answer.tick);
}

}  // namespace forkpoint::analysis
