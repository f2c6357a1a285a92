#include "inspector/diagnosis/inquiry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/steps.hpp"

namespace forkpoint::analysis {
namespace {

/// Runs go on past the divergence: an order that depends on chance may come out alike once, but not for long.
constexpr Frame frames_past_divergence = 120;

/// As far as a track can be followed from `frame` on without a hole.
Frame unbroken_until(const Track& track, Frame frame) {
    Frame last = frame + frames_past_divergence;
    for (const formats::Gap& gap : track.gaps()) {
        if (!gap.states_only && gap.frames.last >= frame) last = std::min(last, std::max(frame, gap.frames.first - 1));
    }
    return last;
}

GameRun plan_baseline(const Inquiry& inquiry, std::size_t track) {
    GameRun run = inquiry.lab.plan(track);
    if (!inquiry.recorded.diverged) return run;
    run.variation.until = unbroken_until(inquiry.tracks[track], inquiry.frame);
    if (inquiry.lab.judges_by_hash()) run.detail = FrameRange{inquiry.agreed, inquiry.frame};
    return run;
}

/// Pointers differ between any two processes, and every experiment would take that for nondeterminism.
bool starts_with_other_bytes(Inquiry& inquiry, const Trial& baseline) {
    if (baseline.outcome.miss != 0) return false;
    GameRun run = baseline.run;
    run.variation.until = 0;
    run.detail.reset();
    return inquiry.lab.attempt(std::move(run)).misses_in_raw_bytes;
}

void add_subject(Inquiry& inquiry, std::size_t track) {
    GameRun run = plan_baseline(inquiry, track);
    if (run.command.empty()) {
        inquiry.note("no-game",
                     fmt::format("{} was not replayed, because no game is named for it.", inquiry.name(track)));
        return inquiry.advise(
            fmt::format("Name the build that {0} ran as well, with --game {0}=COMMAND.", inquiry.name(track)), true);
    }
    Trial baseline = inquiry.lab.run("straight", run);
    if (baseline.outcome.failure.code() == Code::not_found && inquiry.tracks[track].summary().frames->first > 0) {
        run.variation.mode = ReplayMode::cold;
        baseline = inquiry.lab.run("cold", run);
        if (!is_log(inquiry.tracks[track]))
            inquiry.advise(fmt::format("{} starts late: add the recording of a peer that was there from the start.",
                                       inquiry.name(track)));
    } else if (baseline.outcome.miss && joins_at(inquiry.tracks[track], *baseline.outcome.miss)) {
        // A joiner gets the world with the state, so its own options and seed need not be those of the match.
        inquiry.lab.logged(baseline).misses_at_join = true;
        run.variation.mode = ReplayMode::cold;
        baseline = inquiry.lab.run("cold", run);
    }
    if (!baseline.replay) {
        if (baseline.outcome.failure.code() == Code::not_found) inquiry.lab.warn(baseline.outcome.failure.message());
        if (is_log(inquiry.tracks[track]) && !can_replay({inquiry.tracks[track]})) {
            return inquiry.advise(inquiry.recorded.diverged
                                      ? "Look at the code that writes the first field that differs."
                                      : "Add another peer's log of the match.");
        }
        return inquiry.advise(fmt::format(
            "The game could not replay {}. Mend what the warning names, and run this again.", inquiry.name(track)));
    }
    if (starts_with_other_bytes(inquiry, baseline)) {
        inquiry.note(
            "raw-start",
            fmt::format("The raw bytes of {} differ from its replay's before any tick has run, as pointers would.",
                        inquiry.name(track)));
        return inquiry.advise(std::string(raw_bytes_advice));
    }
    if (!baseline.outcome.miss && baseline.replay->summary().last_recorded < inquiry.frame) {
        inquiry.note("replay-ends-early",
                     fmt::format("The replay of {} ends before frame {}.", inquiry.name(track), inquiry.frame));
        return inquiry.advise("Rebuild the game with this version of Forkpoint, which replays the guessed frames too.");
    }
    if (inquiry.recorded.diverged && !loads_the_same_content(inquiry.info(track), baseline.replay->info())) {
        inquiry.lab.warn(
            fmt::format("the game has other content or another tick rate than {} had, so its replay proves "
                        "nothing",
                        inquiry.name(track)));
        return inquiry.advise("Give the game the content that the match was played with, and run this again.");
    }
    inquiry.subjects.push_back({track, std::move(baseline)});
}

void aim_at_divergence(Inquiry& inquiry) {
    const Comparison& recorded = inquiry.recorded;
    if (!recorded.diverged) {
        inquiry.frame = inquiry.tracks.front().summary().frames->last;
    } else if (recorded.conflict) {
        inquiry.frame = recorded.conflict->frame;
        inquiry.agreed = inquiry.frame - 1;
    } else if (recorded.first_diverging_frame) {
        inquiry.frame = *recorded.first_diverging_frame;
        inquiry.agreed = recorded.last_equal_frame.value_or(0);
    } else {
        inquiry.lab.judge_events = true;
        inquiry.agreed = recorded.first_event_mismatch.value_or(0);
        inquiry.frame = inquiry.agreed + 1;
    }
}

/// For a track with nothing to differ from but its replay.
void aim_at_first_miss(Inquiry& inquiry, Subject& subject) {
    Lab& lab = inquiry.lab;
    Trial& baseline = subject.baseline;
    std::optional<Frame>& miss = baseline.outcome.miss;
    if (!miss) {
        lab.judge_events = true;
        miss = lab.parting(inquiry.tracks[subject.track], *baseline.replay);
        lab.judge_events = miss.has_value();
        if (miss) lab.logged(baseline).other_events_in = *miss - 1;
    }
    if (miss || baseline.plain_cause != Cause::undetermined) inquiry.witness = baseline.replay;
    if (!miss) return;
    inquiry.frame = *miss;
    inquiry.agreed = std::max(*miss - 1, baseline.replay->summary().frames->first);
}

}  // namespace

void Inquiry::advise(std::string text, bool names_a_game) {
    if (!next_step.empty()) return;
    next_step = std::move(text);
    wants_game = names_a_game;
}

Inquiry open_inquiry(const Tracks& tracks, const Comparison& recorded, Lab& lab) {
    Inquiry inquiry{.tracks = tracks, .recorded = recorded, .lab = lab};
    aim_at_divergence(inquiry);
    const Frame frame = inquiry.frame;
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        const std::vector<detail::FrameHead> heads = tracks[track].heads({frame, frame});
        const bool holds_it =
            tracks.size() == 1 || (!heads.empty() && (heads.front().final || frame <= recorded.guessed_until[track]));
        if (holds_it && inquiry.info(track).origin != detail::Origin::replay) inquiry.involved.push_back(track);
    }
    for (const std::size_t track : inquiry.involved) lab.expect(plan_baseline(inquiry, track));
    for (const std::size_t track : inquiry.involved) add_subject(inquiry, track);
    if (!recorded.diverged && !inquiry.subjects.empty()) aim_at_first_miss(inquiry, inquiry.subjects.front());
    return inquiry;
}

Proof proof_of(Inquiry& inquiry, Cause cause, const Subject& subject, const Trial& changed, Frame seen_at) {
    const Trial& baseline = subject.baseline;
    // A track that lacks frames shows a difference late. Its replays have every frame.
    const Frame frame = std::min(inquiry.lab.parting(*baseline.replay, *changed.replay).value_or(seen_at), seen_at);
    if (frame < seen_at) {
        inquiry.note("narrowed-by-replays",
                     fmt::format("The replays of {} have the frames that it lacks: {} and {} first differ in state {}.",
                                 inquiry.name(subject.track), baseline.name, changed.name, frame));
    }
    return {.cause = cause, .good = baseline.run, .bad = changed.run, .tick = frame - 1};
}

std::string debugger_advice(const Lab& lab, GameRun run, Frame tick) {
    run.variation.until = tick + 1;
    if (!api_names(lab.info_of(run)).is_native)
        return fmt::format("Look at what tick {} reads besides the state and the inputs. This makes that run again: {}",
                           tick, lab.command_line(run));
    return fmt::format("Watch tick {} in a debugger: {}", tick, lab.command_line(under_debugger(run, tick)));
}

bool joins_at(const Track& track, Frame frame) {
    const std::vector<detail::FrameHead> heads = track.heads({frame, frame});
    return !heads.empty() && heads.front().adoption == detail::Adoption::join;
}

bool loads_the_same_content(const detail::TrackInfo& track, const detail::TrackInfo& replay) {
    const bool same_rate = track.tick_rate == replay.tick_rate || track.tick_rate == 0 || replay.tick_rate == 0;
    return same_rate && track.setup.content == replay.setup.content;
}

bool same_in(const detail::TrackInfo& a, const detail::TrackInfo& b, std::initializer_list<const char*> entries) {
    return std::ranges::all_of(entries, [&](const char* entry) {
        return !a.environment.contains(entry) || !b.environment.contains(entry) ||
               a.environment.at(entry) == b.environment.at(entry);
    });
}

}  // namespace forkpoint::analysis
