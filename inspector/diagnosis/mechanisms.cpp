// Which of the game's surroundings does its result depend on?

#include <fmt/format.h>

#include <algorithm>

#include "inspector/diagnosis/steps.hpp"
#include "inspector/run/other_platforms.hpp"
#include "inspector/run/preloading.hpp"

namespace forkpoint::analysis {
namespace {

/// How far past their parting two runs are repeated. What goes by chance may come out alike once, but not for long.
constexpr Frame frames_repeated_past = 120;

GameRun all_turned(const Inquiry& inquiry, const Trial& trial, std::span<const Knob> knobs, std::uint32_t round) {
    GameRun run = held_still(inquiry, trial, round);
    for (const Knob& knob : knobs) knob.turn(run.variation, round, recorded_cores(*trial.replay));
    return run;
}

/// The round of a run's first, second and later disturbance.
std::uint32_t round_of(std::uint32_t disturbance) {
    return std::max(disturbance, 1U) - 1;
}

/// The second holds every knob still, since the plain run may be like all the others: its garbage is not zero either.
GameRun disturbed(const Inquiry& inquiry, const Trial& trial, std::uint32_t disturbance) {
    return disturbance == 1 ? held_still(inquiry, trial)
                            : all_turned(inquiry, trial, all_knobs(), round_of(disturbance));
}

std::uint32_t disturbances_of(const Inquiry& inquiry, const Trial& trial) {
    return static_cast<std::uint32_t>(std::ranges::count(inquiry.surroundings.varied, trial.run));
}

/// A game that does not survive the frames after the one in question may still have something to say on that one.
Trial probe_as_far_as_it_goes(Inquiry& inquiry, GameRun run) {
    Trial trial = inquiry.lab.probe(run);
    const bool hung = trial.outcome.failure.code() == Code::timed_out;
    if (trial.replay || hung || run.variation.until <= inquiry.frame) return trial;
    run.variation.until = inquiry.frame;
    return inquiry.lab.probe(std::move(run));
}

void log_varied(Lab& lab, Trial& trial, std::string name, std::optional<Frame> leaves_calm_at) {
    if (std::ranges::count(lab.log, trial.run, &LoggedRun::run) != 0) return;
    trial.name = std::move(name);
    trial.outcome.leaves_calm_at = leaves_calm_at;
    lab.enter(trial);
}

/// The disturbances of one run that change nothing share an entry of the log.
void log_quiet(Lab& lab, Trial& trial, const std::string& name) {
    const auto shared = std::ranges::find_if(lab.log, [&](const LoggedRun& each) {
        const Outcome& outcome = each.outcome;
        return each.name == name && each.run.track == trial.run.track && outcome.failure && !outcome.leaves_calm_at;
    });
    if (shared == lab.log.end()) return log_varied(lab, trial, name, {});
    ++shared->outcome.same_with_others;
}

/// The run again, with the states around a frame.
GameRun around(const Lab& lab, GameRun run, Frame frame) {
    const Frame last = frame + frames_repeated_past;
    run.variation.until = std::min(run.variation.until.value_or(last), last);
    if (lab.judges_by_hash()) run.detail = FrameRange{std::max<Frame>(frame - 1, 0), last};
    return run;
}

/// Repeats both runs, and finds the fields. False if they do not part there again.
bool holds_when_repeated(Inquiry& inquiry, Dependence& found) {
    Lab& lab = inquiry.lab;
    const GameRun good = around(lab, found.good.run, found.frame);
    const GameRun bad = around(lab, found.bad.run, found.frame);
    const int repeats = found.frame <= frames_of_short_match ? 2 : 1;
    for (int repeat = 1; repeat <= repeats; ++repeat) {
        lab.expect(good, repeat);
        lab.expect(bad, repeat);
    }
    const bool races = found.knob->label == all_knobs().back().label;
    for (int repeat = 1; repeat <= repeats; ++repeat) {
        const Trial good_again = lab.probe(good, repeat);
        const Trial bad_again = lab.probe(bad, repeat);
        if (!good_again.replay) return false;
        const std::optional<Frame> wavers = lab.parting(*found.good.replay, *good_again.replay);
        if (wavers && *wavers <= found.frame) return false;
        const bool parts = bad_again.replay && lab.parting(*good_again.replay, *bad_again.replay) == found.frame;
        if (!parts && !races) return false;
        if (parts && found.fields.empty()) {
            found.fields = lab.fields_apart(*good_again.replay, *bad_again.replay, found.frame);
        }
    }
    if (found.fields.empty()) found.fields = lab.fields_apart(*found.good.replay, *found.bad.replay, found.frame);
    return true;
}

bool is_known(const Inquiry& inquiry, const Dependence& found) {
    return std::ranges::any_of(inquiry.surroundings.dependences, [&](const Dependence& known) {
        if (!known.bad.replay) return !found.bad.replay;
        if (!found.bad.replay) return known.knob == found.knob;
        // What shows in the same place through another knob is the same fault, as with a race and the core count.
        const bool same_place = known.frame == found.frame && known.fields == found.fields;
        return known.knob && (same_place || (known.mechanism() == found.mechanism() && known.frame <= found.frame));
    });
}

/// Turns one knob at a time, as in that round, until one gives the proof.
std::optional<Proof> turn_each_knob(Inquiry& inquiry, const Trial& trial, std::uint32_t round) {
    Lab& lab = inquiry.lab;
    const GameRun still = held_still(inquiry, trial, round);
    const Trial calm = lab.probe(still);
    const auto matter_together = [&](std::span<const Knob> knobs) {
        const Trial varied = probe_as_far_as_it_goes(inquiry, all_turned(inquiry, trial, knobs, round));
        return !varied.replay || lab.parting(*calm.replay, *varied.replay);
    };
    std::span<const Knob> left = knobs_in_order(lab.info_of(trial.run));
    if (!calm.replay || !matter_together(left)) return {};
    while (!left.empty()) {
        for (const Knob& next : left.first(std::min<std::size_t>(left.size(), is_short(inquiry) ? 4 : 2))) {
            lab.expect(turned(inquiry, trial, next, round));
        }
        const Knob& knob = left.front();
        left = left.subspan(1);
        std::optional<Dependence> found =
            try_pair(inquiry, trial, knob, round, still, turned(inquiry, trial, knob, round));
        if (!found || is_known(inquiry, *found)) continue;
        log_pair(inquiry, *found);
        Dependence& kept = inquiry.surroundings.dependences.emplace_back(std::move(*found));
        if (std::optional<Proof> proof = proof_if_it_matches(inquiry, kept)) return proof;
        if (left.size() > 1 && !matter_together(left)) break;
    }
    return {};
}

/// Whether the game differs from itself by then with every knob at rest, so that turning one would show nothing.
bool wavers_at_rest(Inquiry& inquiry, const Trial& trial, Frame frame) {
    Lab& lab = inquiry.lab;
    const GameRun still = held_still(inquiry, trial);
    const GameRun again = around(lab, still, frame);
    lab.expect(still);
    lab.expect(again, 1);
    const Trial first = lab.probe(still);
    const Trial second = lab.probe(again, 1);
    const std::optional<Frame> parting =
        first.replay && second.replay ? lab.parting(*first.replay, *second.replay) : std::nullopt;
    return parting && *parting <= frame;
}

/// Whether what has been found would make a varied run part from the plain one by then.
bool is_accounted_for(const Inquiry& inquiry, std::optional<Frame> parting) {
    return std::ranges::any_of(inquiry.surroundings.dependences, [&](const Dependence& known) {
        if (!known.bad.replay || !parting) return !parting && known.knob;
        return known.frame <= std::max(*parting, inquiry.frame);
    });
}

/// A disturbed run has failed, or has left the plain one.
std::optional<Proof> find_the_knob(Inquiry& inquiry, const Trial& trial, const Trial& varied, std::uint32_t round) {
    const std::optional<Frame> parting = varied.outcome.leaves_calm_at;
    if (is_accounted_for(inquiry, parting)) return {};
    std::vector<Dependence>& dependences = inquiry.surroundings.dependences;
    const auto is_located = [&] {
        return std::ranges::any_of(dependences, [&](const Dependence& known) {
            return known.bad.replay && (!parting || known.frame <= *parting || known.frame <= inquiry.frame);
        });
    };
    // The plain run is a setting of its own, so the knob that matters may need another round's value to show.
    const std::uint32_t rounds = parting && wavers_at_rest(inquiry, trial, *parting) ? 0 : is_short(inquiry) ? 4 : 2;
    for (std::uint32_t tried = 0; tried < rounds && !is_located(); ++tried) {
        const std::uint32_t other = tried == 0 ? round : tried <= round ? tried - 1 : tried;
        if (std::optional<Proof> proof = turn_each_knob(inquiry, trial, other)) return proof;
    }
    if (!parting || is_located()) return {};
    Lab& lab = inquiry.lab;
    Dependence& rest =
        dependences.emplace_back(Dependence{.plain = trial, .good = trial, .bad = varied, .frame = *parting});
    const Trial good = lab.probe(around(lab, trial.run, *parting));
    const Trial bad = lab.probe(around(lab, varied.run, *parting));
    if (good.replay && bad.replay) rest.fields = lab.fields_apart(*good.replay, *bad.replay, *parting);
    return proof_if_it_matches(inquiry, rest);
}

}  // namespace

GameRun held_still(const Inquiry& inquiry, const Trial& trial, std::uint32_t round) {
    GameRun run = trial.run;
    hold_still(run.variation, round);
    if (!run.detail && inquiry.lab.judges_by_hash()) run.detail = FrameRange{inquiry.frame, inquiry.frame};
    return run;
}

GameRun turned(const Inquiry& inquiry, const Trial& trial, const Knob& knob, std::uint32_t round) {
    return all_turned(inquiry, trial, {&knob, 1}, round);
}

std::optional<Dependence> try_pair(Inquiry& inquiry, const Trial& plain, const Knob& knob, std::uint32_t round,
                                   const GameRun& good, const GameRun& bad) {
    Lab& lab = inquiry.lab;
    lab.expect(good);
    lab.expect(bad);
    Dependence found{.knob = &knob, .round = round, .plain = plain, .good = lab.probe(good)};
    if (!found.good.replay) return {};
    found.bad = probe_as_far_as_it_goes(inquiry, bad);
    if (!found.bad.replay) return found;
    const std::optional<Frame> parting = lab.parting(*found.good.replay, *found.bad.replay);
    if (!parting) return {};
    found.frame = *parting;
    if (!holds_when_repeated(inquiry, found)) return {};
    return found;
}

void log_pair(Inquiry& inquiry, Dependence& dependence) {
    if (!dependence.knob) return;
    const std::string& base = dependence.plain.name;
    log_varied(inquiry.lab, dependence.good, base + ", held still", {});
    log_varied(inquiry.lab, dependence.bad, fmt::format("{}, {}", base, dependence.knob->label),
               dependence.bad.replay ? std::optional(dependence.frame) : std::nullopt);
}

bool can_vary_surroundings(Inquiry& inquiry, const Trial& trial) {
    const auto [known, is_new] = inquiry.surroundings.can_vary.try_emplace(trial.run.command);
    if (!is_new) return known->second;
    GameRun run = held_still(inquiry, trial);
    run.variation.until = trial.replay->summary().frames->first;
    const std::string obstacle = why_out_of_reach(trial.replay->info());
    known->second = obstacle.empty() && inquiry.lab.delivers(std::move(run));
    if (!known->second) {
        inquiry.note("mechanisms-not-varied",
                     fmt::format("Memory, addresses, clocks, threads and the floating-point mode could not be varied "
                                 "from outside {}, as {}. So no mechanism is named.",
                                 command_text(trial.run.command), obstacle.empty() ? preload_obstacles() : obstacle));
    }
    return known->second;
}

void expect_varied(Inquiry& inquiry, const Trial& trial, int count) {
    const std::uint32_t first = disturbances_of(inquiry, trial);
    for (int i = 0; i < count; ++i) inquiry.lab.expect(disturbed(inquiry, trial, first + i));
}

std::optional<Proof> vary_surroundings(Inquiry& inquiry, const Trial& trial, int count) {
    Lab& lab = inquiry.lab;
    // Every varied run would only show that one again.
    if (is_accounted_for(inquiry, 0)) return {};
    expect_varied(inquiry, trial, count);
    for (int i = 0; i < count; ++i) {
        const std::uint32_t disturbance = disturbances_of(inquiry, trial);
        inquiry.surroundings.varied.push_back(trial.run);
        Trial varied = probe_as_far_as_it_goes(inquiry, disturbed(inquiry, trial, disturbance));
        const std::optional<Frame> parting = varied.replay ? lab.parting(*trial.replay, *varied.replay) : std::nullopt;
        if (varied.replay && !parting) {
            log_quiet(lab, varied, trial.name + ", disturbed");
            continue;
        }
        log_varied(lab, varied, trial.name + ", disturbed", parting);
        varied.outcome.leaves_calm_at = parting;
        std::optional<Proof> proof = find_the_knob(inquiry, trial, varied, round_of(disturbance));
        if (proof || is_accounted_for(inquiry, 0)) {
            lab.forget_expected();
            return proof;
        }
    }
    return {};
}

}  // namespace forkpoint::analysis
