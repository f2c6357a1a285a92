// A straight replay leaves its track. Which part of what really happened brings the track back?

#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/states.hpp"
#include "inspector/diagnosis/checkpoints.hpp"
#include "inspector/diagnosis/inquiry.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr int repeats_as_played = 2;
constexpr int repeats_before_giving_up = 4;
/// Over the paused ticks this adds up to more than a second, which a clock that counts seconds must notice.
constexpr std::uint32_t long_pause_ms = 275;

std::optional<Frame> first_adoption(const Track& track, Frame through) {
    for (const detail::FrameHead& head : track.heads({0, through})) {
        if (head.adoption != detail::Adoption::none) return head.frame;
    }
    return {};
}

/// The mode in which the track ran a tick. Empty if that was not recorded.
std::string float_mode_in(const Track& track, Frame tick) {
    const auto at_start = track.info().environment.find("floating_point");
    std::string mode = at_start == track.info().environment.end() ? "" : at_start->second;
    for (const detail::Note& note : track.notes()) {
        if (note.kind == "float-mode" && note.frame <= tick) mode = note.text;
    }
    return mode;
}

}  // namespace

void Inquiry::explain_misses() {
    std::vector<const Subject*> unexplained;
    for (Subject& subject : subjects_) {
        const std::string& track = name(subject.track);
        if (!misses(subject)) {
            note(fmt::format("A {} replay reproduces {} {}.", subject.baseline.name, track,
                             subject.baseline.extent(frame_)));
            continue;
        }
        const bool early = recorded_.diverged && *subject.baseline.miss <= agreed_;
        note(fmt::format("A {} replay, on confirmed inputs and with no rollback, leaves {} at frame {}{}.",
                         subject.baseline.name, track, *subject.baseline.miss,
                         early ? ", before the peers are seen to differ" : ""));
        if (!explain_miss(subject)) unexplained.push_back(&subject);
        if (conclusion_.cause == Cause::nondeterministic) return;
    }
    if (unexplained.empty()) return;
    conclusion_.cause == Cause::undetermined ? eliminate(unexplained) : set_aside_other_faults(unexplained);
}

/// A fault that the peers share, and that showed while they still agreed, does not explain a track that nothing
/// reproduces.
void Inquiry::set_aside_other_faults(const std::vector<const Subject*>& unexplained) {
    const bool explains_the_parting = std::ranges::any_of(subjects_, [&](const Subject& subject) {
        return is_the_divergence(subject.baseline.miss) && std::ranges::count(unexplained, &subject) == 0;
    });
    for (const Subject* subject : unexplained) {
        if (!subject->as_played) continue;
        note(fmt::format("No replay reproduces {}, so more than one fault may be at work.", name(subject->track)));
        if (explains_the_parting || conclusion_.cause == Cause::undetermined) continue;
        conclusion_.next_step = fmt::format(
            "The game has a {} fault, but no replay shows that it explains frame {}. Mend it, and record the match "
            "again.",
            name_of(conclusion_.cause), frame_);
        conclusion_.cause = Cause::undetermined;
        conclusion_.suspects.clear();
    }
}

/// Nothing is left but what no recording holds. That is shown by elimination, so nothing may be left out.
void Inquiry::eliminate(const std::vector<const Subject*>& unexplained) {
    for (const Subject* subject : unexplained) {
        if (!rules_out_the_rest(*subject)) return;
    }
    // Some ticks read the clock only when they are run again.
    for (const Subject* subject : unexplained) {
        if (subject->as_played && varies(*subject->as_played, repeats_as_played)) return;
    }
    const Trial& baseline = unexplained.front()->baseline;
    if (varies(baseline, repeats_before_giving_up) || varies(baseline, 1, long_pause_ms)) return;
    if (varies_later_ || repeat_failed_) {
        return advise("Make repeated replays of the game agree with each other first, then run this again.");
    }
    conclusion_.cause = Cause::unrecorded_influence;
    for (const Subject* subject : unexplained) {
        conclusion_.suspects.push_back(name(subject->track));
        note(
            fmt::format("No replay in its own build reproduces {}: not on its guesses, not with its rollbacks. The "
                        "runs agree with each other, and the guard saw no write.",
                        name(subject->track)));
    }
}

Trial Inquiry::try_mode(Subject& subject, ReplayMode mode) {
    GameRun run = subject.baseline.run;
    run.options.mode = mode;
    run.options.until = frame_;
    if (run.detail) run.detail->first = std::max<Frame>(std::min(run.detail->first, *subject.baseline.miss - 1), 0);
    Trial trial = lab_.run(std::string(mode_name(mode)), std::move(run));
    if (!trial.replay && !subject.not_run) subject.not_run = trial;
    return trial;
}

/// Unsaved state can keep a tick from asking a query at all, and a wrong guess then stands. Guessed may arrive at the
/// same state that way, but it asks what the track did not.
bool Inquiry::guesses_explain(Subject& subject, const Trial& guessed) {
    if (!guessed.reproduces(frame_)) return false;
    const Frame tick = *subject.baseline.miss - 1;
    TickAlignment records = align_shared_checkpoints({tracks_[subject.track], *guessed.replay}, tick);
    if (!records.known.front()) {
        // A light track has no records, but a faithful replay of it has.
        const Trial as_played = try_mode(subject, ReplayMode::as_played);
        if (!as_played.reproduces(frame_)) return false;
        records = align_shared_checkpoints({*as_played.replay, *guessed.replay}, tick);
    }
    if (records.first_mismatch) lab_.remark(fmt::format("On the guesses alone, tick {} takes another course.", tick));
    return !records.first_mismatch;
}

bool Inquiry::adoption_explains(Subject& subject) {
    if (subject.baseline.run.options.mode == ReplayMode::cold) return false;
    // A state that is loaded at the miss, or after it, would bring the track back whatever the cause.
    const std::optional<Frame> adopted = first_adoption(tracks_[subject.track], *subject.baseline.miss - 1);
    if (!adopted) return false;
    const Trial cold = try_mode(subject, ReplayMode::cold);
    if (!cold.reproduces(frame_)) return false;
    establish(Cause::snapshot_incomplete, subject, cold, false,
              fmt::format("Loading the state that {} adopted at frame {} into a fresh game reproduces it: a game that "
                          "has played holds something that the state does not. The stale side may be either.",
                          name(subject.track), *adopted));
    return true;
}

/// Each experiment adds one thing to those before it: the adopted state, the guesses, the rollbacks.
bool Inquiry::explain_miss(Subject& subject) {
    if (adoption_explains(subject)) return true;
    const std::string& track = name(subject.track);
    const Trial guessed = try_mode(subject, ReplayMode::guessed);
    if (guesses_explain(subject, guessed)) {
        const std::string shown = fmt::format("The inputs that {}'s final passes really used reproduce it", track);
        if (info(subject.track).rollback) {
            establish(Cause::unsafe_query, subject, guessed, true,
                      shown + ": a wrong guess changed the state, and no query called for a rollback.");
        } else {
            establish(Cause::undetermined, subject, guessed, true,
                      shown + ": it was recorded with rollback off, so its wrong guesses stand.");
            advise("Switch SessionOptions::rollback on, and record the match again.");
        }
        return true;
    }
    // As-played uses the same guesses, so it tells them from the rollbacks only if guessed has been tried.
    if (!guessed.replay) return false;

    Trial as_played = try_mode(subject, ReplayMode::as_played);
    if (!as_played.reproduces(frame_)) {
        if (as_played.replay) subject.as_played = std::move(as_played);
        return false;
    }
    establish(Cause::snapshot_incomplete, subject, as_played, true,
              fmt::format("Replaying {}'s saves and loads as they happened reproduces it: the tick reads something "
                          "that a load does not put back.",
                          track));
    if (conclusion_.cause != Cause::nondeterministic) name_the_rollback(subject, as_played);
    return true;
}

void Inquiry::establish(Cause cause, const Subject& subject, const Trial& proof, bool suspect, std::string evidence) {
    const bool is_first = conclusion_.cause == Cause::undetermined;
    if (is_first && !stands_apart(subject, proof)) return;
    note(std::move(evidence));
    if (suspect) conclusion_.suspects.push_back(name(subject.track));
    if (!is_first) return;
    conclusion_.cause = cause;
    offer_debugger(proof.run, tick_that_parts(subject.baseline, proof, *subject.baseline.miss));
}

bool Inquiry::rules_out_the_rest(const Subject& subject) {
    const std::string& track = name(subject.track);
    const detail::TrackInfo& played = info(subject.track);
    const detail::TrackInfo& replayed = subject.baseline.replay->info();
    const auto lacking = [this](std::string evidence, std::string next_step) {
        note(std::move(evidence));
        advise(std::move(next_step));
        return false;
    };
    if (float_modes_differ(subject)) return false;
    if (played.setup.build_id.empty() && !is_log(tracks_[subject.track])) {
        return lacking(
            fmt::format("{} has no build id, so the replay may have run in another build.", track),
            fmt::format("Set {}, or link with --build-id, and record the match again.", api(subject.track).build_id));
    }
    if (!played.setup.build_id.empty() && played.setup.build_id != replayed.setup.build_id) {
        return lacking(fmt::format("{} was recorded by build {}, and replayed in build {}.", track,
                                   played.setup.build_id, replayed.setup.build_id),
                       fmt::format("Name the build that {0} ran, with --game {0}=COMMAND.", track));
    }
    if (subject.baseline.plain_cause == Cause::write_outside_tick) {
        return lacking(fmt::format("The guard saw a write on {} just before the replay leaves it.", track),
                       fmt::format("Diagnose {} alone, mend that write, and record the match again.", track));
    }
    if (!is_the_divergence(subject.baseline.miss)) {
        return lacking(fmt::format("The replay leaves {} {}, so it does not rebuild the match as it was played.", track,
                                   recorded_.diverged ? "where the peers still agree" : "at its very start"),
                       fmt::format("Put all that the game's start and rules depend on into {}, and use it on replay.",
                                   api(subject.track).options));
    }
    if (played.origin == detail::Origin::imported) {
        return lacking(
            fmt::format("{} is a log, which does not hold the game's saves, so it was not replayed as played.", track),
            fmt::format("Use {}'s own recording, made through the C or C++ API.", track));
    }
    if (subject.not_run) {
        return lacking(fmt::format("{} could not be replayed {}.", track, subject.not_run->name),
                       played.origin != detail::Origin::own
                           ? fmt::format("Get {}'s own recording, which has its whole schedule.", track)
                           : fmt::format("Mend this, and try again: {}.", subject.not_run->failure.message()));
    }
    if (const Frame first = tracks_[subject.track].summary().frames->first;
        first > 0 && !joins_at(subject.track, first)) {
        return lacking(
            fmt::format("{}'s recording begins at frame {}, in a game that had played already.", track, first),
            "Record from the start of the match, so that all of it can be replayed.");
    }
    if (!played.guard) {
        const std::string_view guard = api(subject.track).guard;
        return lacking(fmt::format("No replay reproduces {}, and nothing watched for writes between its ticks.", track),
                       "Look for a write to the world between ticks, or for something that the tick reads and no "
                       "recording holds. " +
                           (guard.empty() ? "Showing the state both after each tick and just before the next"
                                          : "Recording with " + std::string(guard)) +
                           " tells the two apart.");
    }
    if (!same_in(played, replayed, {"cpu", "floating_point"}) && recorded_.verdict.symptom == Symptom::float_rounding) {
        return lacking(fmt::format("{} ran on another CPU or in another floating-point mode than its replay.", track),
                       fmt::format("Run this again on a machine like {}'s.", track));
    }
    return true;
}

/// A replay does not take on its track's mode, so a mode that differs is enough to keep the two apart.
bool Inquiry::float_modes_differ(const Subject& subject) {
    const Frame tick = *subject.baseline.miss - 1;
    std::vector<const Track*> sides;
    sides.reserve(involved_.size() + 1);
    for (const std::size_t track : involved_) sides.push_back(&tracks_[track]);
    if (sides.size() == 1) sides.push_back(&*subject.baseline.replay);
    std::set<std::string> modes;
    std::vector<std::string> named;
    for (const Track* side : sides) {
        const std::string mode = float_mode_in(*side, tick);
        if (mode.empty()) continue;
        modes.insert(mode);
        named.push_back(fmt::format("{} on {}", detail::quoted_text(mode), side->name()));
    }
    if (modes.size() < 2) return false;
    note(fmt::format("No replay reproduces {}, and replays do not take on its floating-point mode.",
                     name(subject.track)));
    advise(
        fmt::format("The floating-point mode was {}. Set one mode before each tick, since a driver or a library may "
                    "change it, and record the match again.",
                    listed(named)));
    return true;
}

}  // namespace forkpoint::analysis
