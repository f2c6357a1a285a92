#include "inspector/workflows/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/steps.hpp"
#include "inspector/diagnosis/knobs.hpp"
#include "inspector/workflows/examination.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::pair<std::string_view, CheckPlan (*)(const Examination&)> check_planners[] = {
    {"rollbacks", plan_rollbacks}, {"seats", plan_seats},
    {"rejoin", plan_rejoin},       {"rollback-every-frame", plan_rollback_every_frame},
    {"guesses", plan_guesses},     {"float-mode", plan_float_modes},
};

constexpr std::size_t fewest_ticks_of_a_shrunk_match = 240;

void find_peers(Examination& exam, std::vector<std::string>& warnings) {
    const Tracks& tracks = exam.tracks;
    std::set<std::uint64_t> seen;
    std::vector<std::string> obstacles;
    for (std::size_t index = 0; index < tracks.size(); ++index) {
        const Track& track = tracks[index];
        // What a peer sent is a few frames around an alarm.
        if (!is_played(track) || track.info().origin == detail::Origin::relayed) continue;
        if (!seen.insert(track.info().id).second) continue;
        try {
            if (exam.games.command_for(track).empty())
                throw formats::Error(Code::not_found, fmt::format("no game is named for {}", track.name()));
            exam.peers.emplace_back(index, playbook_of(tracks, index));
        } catch (const formats::Error& error) {
            if (error.code() != Code::not_found) throw;
            obstacles.emplace_back(error.what());
        }
    }
    if (exam.peers.empty())
        throw formats::Error(Code::not_found, obstacles.empty() ? "there is no peer's own track" : obstacles.front());
    warnings = std::move(obstacles);
    const auto first_of = [&](const auto& peer) {
        return tracks[peer.first].summary().frames.value_or(FrameRange{}).first;
    };
    std::ranges::stable_sort(exam.peers, {}, [&](const auto& peer) {
        return std::tuple(peer.second.first, first_of(peer), -peer.second.last());
    });
    const detail::TrackInfo lead = exam.playbook().info;
    for (auto& peer : exam.peers) {
        Playbook& playbook = peer.second;
        // A joiner got the world with the state, so its own options and seed need not be those of the match.
        if (first_of(peer) > playbook.first) {
            playbook.info.setup.options = lead.setup.options;
            playbook.info.seed = lead.seed;
        }
        const Track& track = tracks[peer.first];
        if (playbook.last() < track.summary().frames.value_or(FrameRange{}).last) {
            warnings.push_back(fmt::format("No recording has the inputs of tick {}, so {} was played only up to there.",
                                           playbook.last(), track.name()));
        }
    }
}

void make_reference(Examination& exam) {
    Stage& stage = exam.stage;
    exam.plain = plain_role(exam.tracks[exam.peers.front().first], exam.games);
    const GameRun start = stage.cast(exam.playbook().until(exam.playbook().first + 1), exam.plain);
    stage.expect(start);
    stage.expect(start, 1);
    const Track first = stage.result_of(start);
    stage.learn_from(first);
    // Pointers differ between any two processes, and every check would take that for a fault.
    const Comparison starts = stage.compare(first, stage.result_of(start, 1));
    if (starts.fields_are_raw && starts.first_diverging_frame == exam.playbook().first) {
        throw formats::Error(
            Code::unsupported,
            fmt::format("the raw bytes of two runs differ before any tick has run. {}", raw_bytes_advice));
    }
    exam.samples = frames_to_rejoin_at(exam);
    exam.plain_run = stage.cast(exam.playbook(), exam.plain);
    if (exam.plain_run.detail && first.info().loadable) exam.plain_run.states_at = exam.samples;
    exam.reference = stage.result_of(exam.plain_run);
}

/// A shrunk match ends where one build went wrong, and a half fix may only go wrong later. So it is played on with its
/// last inputs held. False if there is no need, or if the game does not survive that.
bool make_longer_reference(Examination& exam) {
    const Playbook& lead = exam.playbook();
    if (!is_staged(lead.info.setup.match_id) || lead.turns.size() >= fewest_ticks_of_a_shrunk_match) return false;
    auto recorded = exam.peers;
    for (auto& peer : exam.peers)
        peer.second.turns.resize(fewest_ticks_of_a_shrunk_match, Turn(peer.second.turns.back()));
    try {
        make_reference(exam);
        return true;
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled) throw;
    }
    exam.peers = std::move(recorded);
    return false;
}

/// The pairing that differs earliest stands for the check.
Check hear_check(const Examination& exam, std::string_view name, const CheckPlan& plan, CheckedMatch& match) {
    std::optional<Hearing> worst;
    const Pairing* culprit = nullptr;
    std::vector<std::string> left_out;
    for (const Pairing& pairing : plan.pairings) {
        Hearing hearing = exam.hear(pairing);
        if (pairing.bad.schedule && hearing.results.size() == 2)
            match.as_played.emplace(pairing.bad.name, hearing.results.back());
        if (hearing.outcome == CheckOutcome::skipped) left_out.push_back(hearing.text);
        if (hearing.outcome == CheckOutcome::skipped || hearing.outcome == CheckOutcome::passed) continue;
        const auto rank = [](const Hearing& each) {
            return std::tuple(each.outcome != CheckOutcome::failed, !each.frame, each.frame);
        };
        if (worst && rank(*worst) <= rank(hearing)) continue;
        worst = std::move(hearing);
        culprit = &pairing;
    }
    if (!worst && left_out.size() == plan.pairings.size())
        return {name, CheckOutcome::skipped, left_out.empty() ? plan.text : left_out.front()};
    if (!worst) {
        if (left_out.empty()) return {name, CheckOutcome::passed, plan.text};
        return {name, CheckOutcome::passed,
                fmt::format("{} of {} runs agree, and the rest were left out. {}",
                            plan.pairings.size() - left_out.size(), plan.pairings.size(), left_out.front())};
    }
    if (worst->outcome == CheckOutcome::failed && !match.breach)
        match.breach = {
            name, {*culprit->playbook, culprit->good, culprit->bad}, worst->frame, std::move(worst->results)};
    return {name, worst->outcome, worst->text + (plan.excuse.empty() ? "" : ' ' + plan.excuse)};
}

}  // namespace

std::string_view name_of(CheckOutcome outcome) {
    constexpr std::string_view names[] = {"passed", "failed", "skipped", "trouble"};
    return names[static_cast<std::size_t>(outcome)];
}

CheckedMatch run_checks(const Tracks& tracks, const Games& games, Stage& stage, const std::set<std::string>& skipped) {
    CheckedMatch match;
    Examination exam{tracks, games, stage};
    find_peers(exam, match.warnings);
    if (!make_longer_reference(exam)) make_reference(exam);
    match.frames = {exam.playbook().first, exam.playbook().last()};
    match.build = exam.reference->info();

    std::map<std::string_view, CheckPlan> plans;
    for (const auto& [name, planner] : check_planners) {
        if (skipped.contains(std::string(name))) continue;
        for (const Pairing& pairing : (plans[name] = planner(exam)).pairings) exam.expect(pairing);
    }
    const std::map<std::string_view, CheckPlan> surroundings = plan_surroundings(exam, skipped);
    for (const auto& [name, plan] : surroundings) {
        if (skipped.contains(std::string(name))) continue;
        for (const Pairing& pairing : (plans[name] = plan).pairings) exam.expect(pairing);
    }
    // The mechanisms come first, in the order of their knobs.
    std::vector<std::string_view> names;
    for (const Knob& knob : knobs_in_order(exam.playbook().info)) names.push_back(name_of(knob.mechanism));
    names.erase(std::unique(names.begin(), names.end()), names.end());
    std::ranges::copy(std::span(check_names).subspan(names.size()), std::back_inserter(names));
    for (const std::string_view name : names) {
        if (!plans.contains(name)) {
            match.checks.push_back({name, CheckOutcome::skipped, "It was left out with --skip."});
            continue;
        }
        Check& check = match.checks.emplace_back(hear_check(exam, name, plans.at(name), match));
        if (check.outcome != CheckOutcome::failed) continue;
        // Any change may leave other garbage behind or take another time, and a guess that falls is a rollback.
        const auto may_be_the_reason = [&](const Check& earlier) {
            const bool rolls_back = earlier.name == "rollbacks" || earlier.name == "rollback-every-frame";
            return earlier.outcome == CheckOutcome::failed && earlier.name != name &&
                   (surroundings.contains(earlier.name) || (rolls_back && name == "guesses"));
        };
        if (const auto reason = std::ranges::find_if(match.checks, may_be_the_reason); reason != match.checks.end()) {
            check.outcome = CheckOutcome::skipped;
            check.text += fmt::format(" That may follow from the failure of {}.", reason->name);
        }
    }
    return match;
}

}  // namespace forkpoint::analysis
