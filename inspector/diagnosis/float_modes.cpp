// Nearly every game with floats changes with the mode, so a mode counts only if it brings the track back.

#include <fmt/format.h>

#include <algorithm>

#include "inspector/diagnosis/steps.hpp"

namespace forkpoint::analysis {
namespace {

/// Tries each mode from the tick that goes wrong, and then from the start, as it may have shaped what no state shows.
std::optional<Proof> try_float_modes(Inquiry& inquiry, const Subject& subject, const std::vector<std::string>& modes,
                                     Frame through) {
    Lab& lab = inquiry.lab;
    const Trial& baseline = subject.baseline;
    const Frame miss = *baseline.outcome.miss;
    const std::string own = float_mode_in(*baseline.replay, miss - 1);
    std::vector<std::pair<GameRun, std::string>> runs;
    for (const std::optional<Frame> from : {std::optional(miss - 1), std::optional<Frame>()}) {
        for (std::size_t mode = 0; mode < formats::float_modes.size(); ++mode) {
            const std::string name = recorded_name_of(mode);
            if (name == own || std::ranges::count(modes, name) == 0) continue;
            GameRun& run = runs.emplace_back(held_still(inquiry, baseline), name).first;
            run.variation.float_mode = formats::float_modes[mode];
            run.variation.vary_from = from;
        }
    }
    if (runs.empty() || miss == 0 || !inquiry.is_the_divergence(miss) || !can_vary_surroundings(inquiry, baseline))
        return {};
    for (const auto& each : runs) lab.expect(each.first);
    for (const auto& [run, name] : runs) {
        Trial bad = lab.probe(run);
        if (!bad.reproduces(through)) continue;
        lab.forget_expected();
        GameRun still = run;
        still.variation.float_mode.clear();
        Trial good = lab.probe(still);
        if (good.outcome.miss != miss) continue;
        good.name = baseline.name + ", held still";
        bad.name = baseline.name + ", other float mode";
        lab.enter(good);
        lab.enter(bad);
        const std::string& track = inquiry.name(subject.track);
        const std::optional<Frame> from = run.variation.vary_from;
        inquiry.note("float-mode-reproduces",
                     fmt::format("A replay in the floating-point mode \"{}\" leaves {} at frame {}. With only the mode "
                                 "changed to \"{}\"{}, it reproduces {} {}.",
                                 own, track, miss, name, from ? fmt::format(" from tick {} on", *from) : "", track,
                                 bad.outcome.extent(std::max(through, run.variation.until.value_or(through)))));
        return Proof{.cause = Cause::unrecorded_influence,
                     .good = good.run,
                     .bad = bad.run,
                     .tick = lab.parting(*good.replay, *bad.replay).value_or(miss) - 1,
                     .suspects = {track},
                     .mechanism = Mechanism::float_mode};
    }
    return {};
}

}  // namespace

std::optional<Proof> take_on_float_modes(Inquiry& inquiry) {
    std::optional<Proof> proof;
    for (const Subject& subject : inquiry.subjects) {
        if (!inquiry.misses(subject)) continue;
        const Track& track = inquiry.tracks[subject.track];
        // Later ones too: a rollback runs an earlier tick in the mode of its own time.
        std::vector<std::string> modes{float_mode_in(track, -1)};
        for (const detail::Note& note : track.notes()) {
            if (note.kind == "float-mode") modes.push_back(note.text);
        }
        std::optional<Proof> found = try_float_modes(inquiry, subject, modes, inquiry.frame);
        if (found && proof) proof->suspects.push_back(track.name());
        if (!proof) proof = std::move(found);
    }
    return proof;
}

// One last bit comes out right by luck half of the time, so such a mode must hold for as long as the baseline runs.
std::optional<Proof> try_unrecorded_float_modes(Inquiry& inquiry, const Subject& subject) {
    constexpr Frame fewest_frames_held = 30;
    const Frame last = subject.baseline.replay->summary().frames->last;
    const bool looks_like_rounding = inquiry.recorded.verdict.symptom == Symptom::float_rounding;
    if (!looks_like_rounding || !is_short(inquiry) || last < inquiry.frame + fewest_frames_held) return {};
    return try_float_modes(inquiry, subject,
                           {recorded_name_of(1), recorded_name_of(2), recorded_name_of(4), recorded_name_of(6)}, last);
}

}  // namespace forkpoint::analysis
