// The checks that change what lies around the game.

#include <fmt/format.h>

#include <algorithm>

#include "inspector/diagnosis/knobs.hpp"
#include "inspector/diagnosis/lab.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/run/other_platforms.hpp"
#include "inspector/run/preloading.hpp"
#include "inspector/workflows/examination.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::uint32_t rounds_in_a_short_match = 8;
constexpr std::uint32_t rounds_in_a_long_match = 3;

Variation at_rest(std::uint32_t round) {
    Variation variation;
    hold_still(variation, round);
    return variation;
}

template <class Wanted>
Variation with_knobs_turned(const Examination& exam, std::uint32_t round, const Wanted& is_wanted) {
    Variation variation = at_rest(round);
    for (const Knob& knob : all_knobs()) {
        if (is_wanted(knob.mechanism)) knob.turn(variation, round, recorded_cores(*exam.reference));
    }
    return variation;
}

std::string subjects_of(Mechanism mechanism) {
    std::vector<std::string> subjects;
    for (const Knob& knob : all_knobs()) {
        if (knob.mechanism == mechanism) subjects.emplace_back(knob.subject);
    }
    return listed(subjects);
}

/// Why turning a knob would show nothing. Empty if it would.
std::string why_not_varied(const Examination& exam) {
    if (const std::string obstacle = why_out_of_reach(exam.reference->info()); !obstacle.empty())
        return fmt::format("The game cannot be varied from outside, as {}.", obstacle);
    GameRun still = exam.varied("", {}, at_rest(0)).bad_run;
    if (exam.stage.hashes_may_mislead()) still.detail.reset();
    exam.stage.expect(still);
    exam.stage.expect(still, 1);
    try {
        if (!exam.stage.compare(exam.stage.result_of(still), exam.stage.result_of(still, 1)).diverged) return {};
        return "Two runs differ even with all of their surroundings held still.";
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled) throw;
        return error.code() == Code::unsupported
                   ? fmt::format("The game cannot be varied from outside, as {}.", preload_obstacles())
                   : fmt::format("The game does not run with its surroundings held still: {}.", error.what());
    }
}

}  // namespace

// Nearly every game with floats changes with the mode, so only those count that the peers were seen to differ in.
CheckPlan plan_float_modes(const Examination& exam) {
    std::map<std::string, std::optional<Frame>> since;
    for (const auto& peer : exam.peers) {
        const Track& track = exam.tracks[peer.first];
        since.try_emplace(float_mode_in(track, -1));
        for (const detail::Note& note : track.notes()) {
            if (note.kind == "float-mode") since.try_emplace(note.text, note.frame);
        }
    }
    since.erase("");
    if (since.size() < 2) return {"All peers ran in one floating-point mode."};
    CheckPlan plan{"The floating-point modes that the peers were in change nothing."};
    for (std::size_t mode = 0; mode < formats::float_modes.size(); ++mode) {
        const auto seen = since.find(recorded_name_of(mode));
        if (seen == since.end()) continue;
        Variation good = at_rest(0);
        if (seen->second) good.vary_from = std::clamp(*seen->second, exam.playbook().first, exam.playbook().last() - 1);
        Variation bad = good;
        bad.float_mode = formats::float_modes[mode];
        plan.pairings.push_back(exam.varied(fmt::format("A run in the mode \"{}\"", seen->first), good, bad));
    }
    return plan;
}

// All knobs are turned at once, and one mechanism at a time only in the rounds where that matters.
std::map<std::string_view, CheckPlan> plan_surroundings(const Examination& exam, const std::set<std::string>& skipped) {
    const Playbook& playbook = exam.playbook();
    std::map<std::string_view, CheckPlan> plans;
    CheckPlan& repeat = plans["repeat"];
    repeat.text = "Another run, with a shuffled heap and pauses, comes out alike.";
    repeat.pairings.push_back(exam.varied("A run with a shuffled heap and pauses", {},
                                          {.shuffle = 1, .pause_at = (playbook.first + playbook.last()) / 2}));
    const std::string obstacle = why_not_varied(exam);
    const auto is_checked = [&](Mechanism each) { return !skipped.contains(std::string(name_of(each))); };
    const std::uint32_t rounds = !obstacle.empty()                                     ? 0
                                 : std::ssize(playbook.turns) <= frames_of_short_match ? rounds_in_a_short_match
                                                                                       : rounds_in_a_long_match;
    std::vector<Pairing> together;
    for (std::uint32_t round = 0; round < rounds; ++round) {
        together.push_back(exam.varied("A run in other surroundings", {}, with_knobs_turned(exam, round, is_checked)));
        exam.expect(together.back());
    }
    std::vector<std::uint32_t> suspicious;
    for (std::uint32_t round = 0; round < rounds; ++round) {
        if (exam.hear(together[round]).outcome != CheckOutcome::passed) suspicious.push_back(round);
    }
    // The plain run is a setting of its own, which may differ from all that the library makes.
    if (rounds > 0) repeat.pairings.push_back(exam.varied("A run with its surroundings held still", {}, at_rest(0)));
    if (!suspicious.empty()) repeat.pairings.push_back(together[suspicious.front()]);

    for (const Knob& knob : all_knobs()) {
        const auto [entry, is_new] = plans.try_emplace(name_of(knob.mechanism), CheckPlan{obstacle});
        if (!is_new || rounds == 0) continue;
        CheckPlan& plan = entry->second;
        const std::string subjects = subjects_of(knob.mechanism);
        plan.text = fmt::format("Nothing changes with {}, in {} settings.", subjects, rounds);
        if (suspicious.empty()) plan.pairings.push_back(together.front());
        for (const std::uint32_t round : suspicious) {
            const auto is_this = [&](Mechanism each) { return each == knob.mechanism; };
            plan.pairings.push_back(exam.varied(fmt::format("With only {} changed, a run", subjects), at_rest(round),
                                                with_knobs_turned(exam, round, is_this)));
        }
    }
    return plans;
}

}  // namespace forkpoint::analysis
