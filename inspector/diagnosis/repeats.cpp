// Does the same run come out the same when it is disturbed? Where the preloaded library cannot vary the game's
// surroundings, the game shuffles its own heap and sleeps.

#include <fmt/format.h>

#include <algorithm>

#include "inspector/diagnosis/steps.hpp"

namespace forkpoint::analysis {
namespace {

constexpr int first_repeats = 2;
constexpr int repeats_of_a_proof = 2;
constexpr int repeats_once_suspicious = 8;
constexpr int repeats_before_giving_up = 4;
/// Over the paused ticks this adds up to more than a second, which a clock that counts seconds must notice.
constexpr std::uint32_t long_pause_ms = 275;

/// With no divergence to go by, the game's own alarm is the best hint at where to look.
Frame frame_of_interest(const Track& track) {
    const Frame last = track.summary().frames->last;
    for (const detail::Note& note : track.notes()) {
        if (note.kind == "alarm") return std::min(note.frame, last);
    }
    return last;
}

void tell_time_from_memory(Inquiry& inquiry, const Trial& calm, const GameRun& disturbed) {
    Lab& lab = inquiry.lab;
    const auto matters = [&](const char* what, GameRun run) -> std::optional<bool> {
        const Trial trial = lab.run(fmt::format("{}, only {}", calm.name, what), std::move(run));
        if (!trial.replay) return {};
        Outcome& outcome = lab.logged(trial);
        outcome.held_against_calm = true;
        outcome.leaves_calm_at = lab.parting(*calm.replay, *trial.replay);
        return outcome.leaves_calm_at.has_value();
    };
    GameRun paused = disturbed;
    paused.variation.shuffle = 0;
    GameRun shuffled = calm.run;
    shuffled.variation.shuffle = disturbed.variation.shuffle;
    const std::optional<bool> time = matters("paused", std::move(paused));
    const std::optional<bool> memory = matters("shuffled", std::move(shuffled));
    if (!time || !memory || time == memory) return;
    if (*time) {
        inquiry.note("pauses-matter",
                     "Sleeping alone changes the result and shuffling alone does not, which suggests a clock.");
    } else {
        inquiry.note("heap-matters",
                     "Shuffling alone changes the result and sleeping alone does not, which suggests an order of "
                     "addresses or uninitialised memory.");
    }
}

std::optional<Proof> repeat_shuffled(Inquiry& inquiry, const Trial& trial, int repeats, std::uint32_t pause_ms = 0) {
    Lab& lab = inquiry.lab;
    Repeats& so_far = inquiry.repeats;
    const bool aimless = !inquiry.recorded.diverged && !inquiry.witness;
    GameRun run = trial.run;
    run.variation.pause_at =
        std::max<Frame>((aimless ? frame_of_interest(inquiry.tracks[run.track]) : inquiry.frame) - 1, 0);
    if (pause_ms != 0) run.variation.pause_ms = pause_ms;
    for (int repeat = 1; repeat <= repeats; ++repeat) {
        run.variation.shuffle = so_far.shuffles + repeat;
        lab.expect(run);
    }
    // The repeats that change nothing share one entry of the log.
    std::optional<Trial> first_quiet;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        run.variation.shuffle = ++so_far.shuffles;
        Trial again = lab.attempt(run);
        again.name = trial.name + ", disturbed";
        const std::optional<Frame> parting = again.replay ? lab.parting(*trial.replay, *again.replay) : std::nullopt;
        if (again.replay && !parting && first_quiet) {
            lab.logged(*first_quiet).same_with_shuffles.push_back(run.variation.shuffle);
            continue;
        }
        again.outcome.held_against_calm = parting.has_value();
        again.outcome.leaves_calm_at = parting;
        lab.enter(again);
        if (!again.replay) {
            so_far.one_failed = true;
            return {};
        }
        if (!parting) {
            first_quiet = std::move(again);
        } else if (*parting <= inquiry.frame) {
            inquiry.note("repeats-differ",
                         fmt::format("Two runs of {} with the same inputs, seat and build differ at frame {}. One had "
                                     "its heap shuffled and slept between ticks.",
                                     inquiry.name(run.track), *parting));
            tell_time_from_memory(inquiry, trial, run);
            if (aimless) inquiry.witness = again.outcome.miss ? again.replay : trial.replay;
            // With no right answer to hold them against, no track is more wrong than another.
            return Proof{.cause = Cause::nondeterministic,
                         .good = trial.run,
                         .bad = run,
                         .tick = std::max<Frame>(*parting - 1, 0)};
        } else if (!so_far.differ_later || *parting < *so_far.differ_later) {
            if (!so_far.differ_later) repeats += repeats_once_suspicious;
            so_far.differ_later = parting;
            so_far.run = trial.run;
        }
    }
    return {};
}

/// One of each group of tracks that agree; and where a replay has left its track, only those.
std::vector<const Subject*> subjects_to_repeat(const Inquiry& inquiry) {
    std::vector<const Subject*> chosen;
    const auto is_missed = [&](const Subject& subject) { return inquiry.misses(subject); };
    const bool some_are_missed = std::ranges::any_of(inquiry.subjects, is_missed);
    for (const Subject& subject : inquiry.subjects) {
        const auto agrees = [&](const Subject* other) {
            return !inquiry.lab.judge_events && std::ranges::any_of(inquiry.recorded.groups, [&](const auto& group) {
                return std::ranges::count(group, subject.track) != 0 && std::ranges::count(group, other->track) != 0;
            });
        };
        if (is_missed(subject) == some_are_missed && std::ranges::none_of(chosen, agrees)) chosen.push_back(&subject);
    }
    // Whichever of the others a verdict comes to rest on is repeated then.
    if (some_are_missed) chosen.resize(1);
    return chosen;
}

}  // namespace

std::optional<Proof> repeat_the_baselines(Inquiry& inquiry) {
    for (const Subject* subject : subjects_to_repeat(inquiry)) {
        const Trial& baseline = subject->baseline;
        const int repeats = first_repeats + (is_short(inquiry) && can_vary_surroundings(inquiry, baseline) ? 2 : 0);
        if (std::optional<Proof> proof = repeat_disturbed(inquiry, baseline, repeats)) return proof;
    }
    return {};
}

std::optional<Proof> repeat_disturbed(Inquiry& inquiry, const Trial& trial, int repeats) {
    return can_vary_surroundings(inquiry, trial) ? vary_surroundings(inquiry, trial, repeats)
                                                 : repeat_shuffled(inquiry, trial, repeats);
}

std::optional<Proof> repeat_thoroughly(Inquiry& inquiry, const Trial& trial) {
    std::optional<Proof> proof =
        repeat_disturbed(inquiry, trial, repeats_before_giving_up / (is_short(inquiry) ? 1 : 2));
    return proof || can_vary_surroundings(inquiry, trial) ? proof : repeat_shuffled(inquiry, trial, 1, long_pause_ms);
}

std::optional<Proof> rule_out_chance(Inquiry& inquiry, const Subject& subject, const Trial& changed) {
    if (can_vary_surroundings(inquiry, subject.baseline) && can_vary_surroundings(inquiry, changed)) {
        expect_varied(inquiry, subject.baseline, 1);
        expect_varied(inquiry, changed, repeats_of_a_proof);
    }
    if (std::optional<Proof> proof = repeat_disturbed(inquiry, subject.baseline, 1)) return proof;
    if (std::optional<Proof> proof = repeat_disturbed(inquiry, changed, repeats_of_a_proof)) return proof;
    return see_through_change(inquiry, subject, changed);
}

// A race or a clock need not strike the same tick twice, so only another proven cause tells it from the match's fault.
void tell_of_later_variation(Inquiry& inquiry, Cause found) {
    const std::optional<Frame> later = inquiry.repeats.differ_later;
    if (!later || found == Cause::nondeterministic) return;
    const bool unexplained = found == Cause::undetermined;
    const std::string bearing =
        unexplained ? fmt::format(". That may be the fault that struck tick {} of the match", inquiry.frame - 1)
                    : " as well";
    inquiry.note("repeats-differ-later",
                 fmt::format("Repeated runs agree through frame {}, but differ at frame {}, so the game is "
                             "nondeterministic{}.",
                             inquiry.frame, *later, bearing));
    if (!unexplained) return;
    inquiry.next_step = "Make repeated replays of the game agree with each other first, then record again. " +
                        debugger_advice(inquiry.lab, inquiry.repeats.run, *later - 1);
    inquiry.wants_game = false;
}

}  // namespace forkpoint::analysis
