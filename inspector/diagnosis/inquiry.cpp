#include "inspector/diagnosis/inquiry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/steps.hpp"
#include "inspector/diagnosis/checkpoints.hpp"

namespace forkpoint::analysis {
namespace {

/// Runs go on past the divergence: an order that depends on chance may come out alike once, but not for long.
constexpr Frame frames_past_divergence = 120;
constexpr int first_repeats = 2;

/// As far as a track can be followed from `frame` on without a hole.
Frame unbroken_until(const Track& track, Frame frame) {
    Frame last = frame + frames_past_divergence;
    for (const formats::Gap& gap : track.gaps()) {
        if (!gap.states_only && gap.frames.last >= frame) last = std::min(last, std::max(frame, gap.frames.first - 1));
    }
    return last;
}

bool loads_the_same_content(const detail::TrackInfo& track, const detail::TrackInfo& replay) {
    const bool same_rate = track.tick_rate == replay.tick_rate || track.tick_rate == 0 || replay.tick_rate == 0;
    return same_rate && track.setup.content == replay.setup.content;
}

}  // namespace

bool same_in(const detail::TrackInfo& a, const detail::TrackInfo& b, std::initializer_list<const char*> entries) {
    return std::ranges::all_of(entries, [&](const char* entry) {
        return !a.environment.contains(entry) || !b.environment.contains(entry) ||
               a.environment.at(entry) == b.environment.at(entry);
    });
}

Inquiry::Inquiry(const Tracks& tracks, const Comparison& recorded, Lab& lab)
    : tracks_(tracks), recorded_(recorded), lab_(lab) {
    if (!recorded.diverged) {
        frame_ = tracks.front().summary().frames->last;
    } else if (recorded.conflict) {
        frame_ = recorded.conflict->frame;
        agreed_ = frame_ - 1;
    } else if (recorded.first_diverging_frame) {
        frame_ = *recorded.first_diverging_frame;
        agreed_ = recorded.last_equal_frame.value_or(0);
    } else {
        lab.judge_events = true;
        agreed_ = recorded.first_event_mismatch.value_or(0);
        frame_ = agreed_ + 1;
    }
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        const std::vector<detail::FrameHead> heads = tracks[track].heads({frame_, frame_});
        const bool holds_it =
            tracks.size() == 1 || (!heads.empty() && (heads.front().final || frame_ <= recorded.guessed_until[track]));
        if (holds_it && info(track).origin != detail::Origin::replay) involved_.push_back(track);
    }
}

Conclusion Inquiry::conclude() && {
    for (const std::size_t track : involved_) add_subject(track);
    const auto steady = [this](const Subject& subject) { return !varies(subject.baseline, first_repeats); };
    const auto missed = [this](const Subject& subject) { return misses(subject); };
    if (!subjects_.empty() && aim_at_first_miss() && std::ranges::all_of(subjects_, steady)) {
        std::ranges::any_of(subjects_, missed) ? explain_misses() : explain_by_changes();
    }
    if (varies_later_ && conclusion_.cause != Cause::nondeterministic) tell_of_later_variation();
    conclusion_.may_add_checkpoints = std::ranges::any_of(subjects_, [this](const Subject& subject) {
        return frame_ > 0 && may_add_checkpoints(tracks_[subject.track], *subject.baseline.replay, frame_ - 1);
    });
    if (conclusion_.cause != Cause::undetermined) conclusion_.next_step = debugger_advice_;
    if (!recorded_.diverged && !conclusion_.witness && !subjects_.empty()) {
        conclusion_.witness = subjects_.front().baseline.replay;
    }
    return std::move(conclusion_);
}

void Inquiry::advise(std::string next_step) {
    if (conclusion_.next_step.empty()) conclusion_.next_step = std::move(next_step);
}

bool Inquiry::joins_at(std::size_t track, Frame frame) const {
    const std::vector<detail::FrameHead> heads = tracks_[track].heads({frame, frame});
    return !heads.empty() && heads.front().adoption == detail::Adoption::join;
}

GameRun Inquiry::plan(std::size_t track) const {
    GameRun run = lab_.plan(track);
    if (!recorded_.diverged) return run;
    run.options.until = unbroken_until(tracks_[track], frame_);
    // Elsewhere hashes will do, unless the user's rules call for comparing fields.
    const detail::DiffOptions& rules = run.options.diff;
    if (rules.ignore.empty() && rules.unordered.empty()) run.detail = FrameRange{agreed_, frame_};
    return run;
}

/// Pointers differ between any two processes, and every experiment would take that for nondeterminism.
bool Inquiry::starts_with_other_bytes(const Trial& baseline) {
    if (baseline.miss != 0) return false;
    GameRun run = baseline.run;
    run.options.until = 0;
    run.detail.reset();
    return lab_.attempt(std::move(run)).misses_in_raw_bytes;
}

void Inquiry::add_subject(std::size_t track) {
    GameRun run = plan(track);
    if (run.command.empty()) {
        note(fmt::format("{} was not replayed, because no game is named for it.", name(track)));
        return advise(fmt::format("Name the build that {0} ran as well, with --game {0}=COMMAND.", name(track)));
    }
    Trial baseline = lab_.run("straight", run);
    if (baseline.failure.code() == Code::not_found && tracks_[track].summary().frames->first > 0) {
        run.options.mode = ReplayMode::cold;
        baseline = lab_.run("cold", run);
        if (!is_log(tracks_[track]))
            advise(
                fmt::format("{} starts late: add the recording of a peer that was there from the start.", name(track)));
    } else if (baseline.miss && joins_at(track, *baseline.miss)) {
        // A joiner gets the world with the state, so its own options and seed need not be those of the match.
        lab_.remark("That is the state that it was sent on joining, so its replays start from there.");
        run.options.mode = ReplayMode::cold;
        baseline = lab_.run("cold", run);
    }
    if (!baseline.replay) {
        if (baseline.failure.code() == Code::not_found) lab_.warn(baseline.failure.message());
        if (is_log(tracks_[track])) {
            return advise(recorded_.diverged ? "Look at the code that writes the first field that differs."
                                             : "Add another peer's log of the match.");
        }
        return advise(
            fmt::format("The game could not replay {}. Mend what the warning names, and run this again.", name(track)));
    }
    if (starts_with_other_bytes(baseline)) {
        note(fmt::format("The raw bytes of {} differ from its replay's before any tick has run, as pointers would.",
                         name(track)));
        return advise(std::string(raw_bytes_advice));
    }
    if (!baseline.miss && baseline.replay->summary().last_recorded < frame_) {
        note(fmt::format("The replay of {} ends before frame {}.", name(track), frame_));
        return advise("Rebuild the game with this version of Forkpoint, which replays the guessed frames too.");
    }
    if (recorded_.diverged && !loads_the_same_content(info(track), baseline.replay->info())) {
        lab_.warn(
            fmt::format("the game has other content or another tick rate than {} had, so its replay proves "
                        "nothing",
                        name(track)));
        return advise("Give the game the content that the match was played with, and run this again.");
    }
    subjects_.push_back({track, std::move(baseline)});
}

/// For a track with nothing to differ from but its replay. Returns whether experiments could add anything.
bool Inquiry::aim_at_first_miss() {
    if (recorded_.diverged) return true;
    Subject& subject = subjects_.front();
    Trial& baseline = subject.baseline;
    if (!baseline.miss) {
        lab_.judge_events = true;
        baseline.miss = lab_.parting(tracks_[subject.track], *baseline.replay);
        lab_.judge_events = baseline.miss.has_value();
        if (baseline.miss) lab_.remark(fmt::format("But its events differ in tick {}.", *baseline.miss - 1));
    }
    if (baseline.miss || baseline.plain_cause != Cause::undetermined) conclusion_.witness = baseline.replay;
    if (baseline.miss) {
        frame_ = *baseline.miss;
        agreed_ = std::max(frame_ - 1, baseline.replay->summary().frames->first);
    }
    // A start that differs says that the replay was set up wrongly, which is no verdict on the peer.
    const bool only_start_differs = baseline.plain_cause == Cause::setup_differs &&
                                    loads_the_same_content(info(subject.track), baseline.replay->info());
    if (baseline.plain_cause == Cause::undetermined || only_start_differs) return true;
    conclusion_.cause = baseline.plain_cause;
    if (baseline.plain_cause == Cause::write_outside_tick) conclusion_.suspects = {name(subject.track)};
    return false;
}

/// A track that lacks frames shows a difference late. Its replays have every frame.
Frame Inquiry::tick_that_parts(const Trial& baseline, const Trial& other, Frame seen_at) {
    const Frame frame = lab_.parting(*baseline.replay, *other.replay).value_or(seen_at);
    if (frame >= seen_at) return seen_at - 1;
    note(fmt::format("The replays of {} have the frames that it lacks: {} and {} first differ in state {}.",
                     name(baseline.run.track), baseline.name, other.name, frame));
    return frame - 1;
}

std::string Inquiry::debugger_advice(GameRun run, Frame tick) const {
    run.command.insert(run.command.begin(), {"gdb", "-ex", "run", "--args"});
    run.options.until = tick + 1;
    run.options.break_at = tick;
    return fmt::format("Watch tick {} in a debugger: {}", tick, lab_.command_line(run));
}

}  // namespace forkpoint::analysis
