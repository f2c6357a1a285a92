// The checks that change who plays the match, and how often each tick runs.

#include <fmt/format.h>

#include <algorithm>

#include "formats/job/logging_game.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/workflows/examination.hpp"

namespace forkpoint::analysis {
namespace {

constexpr Frame deepest_invented_rollback = 8;
constexpr std::size_t most_seats_without_a_peer = 8;
constexpr Frame rejoin_samples = 16;
constexpr std::size_t most_recorded_joins = 8;
/// Short of the end of the match, a joiner plays for so many ticks.
constexpr Frame ticks_after_joining = 1200;

/// A game in lockstep has no code to save and load with.
bool ever_saves(const Track& track) {
    constexpr Frame frames_looked_at = 256;
    const Frame first = track.summary().frames.value_or(FrameRange{}).first;
    for (Frame frame = first; frame < first + frames_looked_at; ++frame) {
        const std::optional<detail::FrameRecord> record = track.read(frame, steps_only);
        if (record && std::ranges::count(record->steps, detail::StepKind::save, &detail::Step::kind) != 0) return true;
    }
    return track.summary().rollbacks > 0;
}

/// The first few states that peers took over from others.
std::set<Frame> recorded_joins(const Examination& exam) {
    std::set<Frame> frames;
    for (const auto& peer : exam.peers) {
        const Track& track = exam.tracks[peer.first];
        for (const FrameRange extent : track.extents()) {
            for (const detail::FrameHead& head : track.heads(extent)) {
                if (head.adoption != detail::Adoption::none && frames.size() < most_recorded_joins)
                    frames.insert(head.frame);
            }
        }
    }
    return frames;
}

}  // namespace

CheckPlan plan_rollbacks(const Examination& exam) {
    CheckPlan plan;
    std::vector<std::string> counts;
    for (const auto& [index, playbook] : exam.peers) {
        const Track& track = exam.tracks[index];
        if (!ever_saves(track)) continue;
        Role good = plain_role(track, exam.games);
        good.options = playbook.info.setup.options;
        Role bad = good;
        good.name += " (straight)";
        if (has_whole_schedule(track, playbook)) {
            bad.schedule = track;
        } else {
            bad.detours = detours_of(track, {playbook.first, playbook.last()});
        }
        const std::int64_t count = bad.schedule ? track.summary().rollbacks : std::ssize(bad.detours);
        if (!bad.schedule && count == 0) continue;
        counts.push_back(
            fmt::format("{}'s {}", track.name(), counts.empty() ? counted(count, "rollback") : std::to_string(count)));
        const GameRun good_run = &playbook == &exam.playbook() ? exam.plain_run : exam.stage.cast(playbook, good);
        const GameRun bad_run = exam.stage.cast(playbook, bad);
        plan.pairings.push_back({fmt::format("A run with {}'s rollbacks", track.name()), &playbook, std::move(good),
                                 std::move(bad), good_run, bad_run});
    }
    plan.text = counts.empty() ? "No peer saved or rolled back." : "Nothing changes with " + listed(counts) + '.';
    return plan;
}

CheckPlan plan_rollback_every_frame(const Examination& exam) {
    if (std::ranges::none_of(exam.tracks, ever_saves))
        return {"No peer saved or rolled back, so the game may not be able to."};
    // No deeper than the game is made for.
    Frame deepest = 0;
    for (const Track& track : exam.tracks)
        deepest = std::max({deepest, track.summary().longest_rollback, Frame{track.info().prediction_window}});
    Role bad = exam.plain;
    bad.deepest_rollback = deepest == 0 ? deepest_invented_rollback : std::min(deepest, deepest_invented_rollback);
    CheckPlan plan{fmt::format("A rollback to every state, over up to {} on wrong guesses, changes nothing.",
                               counted(bad.deepest_rollback, "tick"))};
    plan.pairings.push_back(exam.against_reference("A run that rolls back to every state", std::move(bad)));
    plan.pairings.back().good.name += " (straight)";
    return plan;
}

CheckPlan plan_guesses(const Examination& exam) {
    const auto& environment = exam.playbook().info.environment;
    // Release 1 did not name the API.
    if ((environment.contains("api") && environment.at("api") != "session") ||
        formats::is_of_a_logging_game(exam.playbook().info))
        return {"The game has its own netcode, which asks no queries."};
    Role bad = exam.plain;
    bad.guesses = true;
    CheckPlan plan{"A wrong guess that changes no query's answer changes no state."};
    plan.pairings.push_back(exam.against_reference("A run in which wrong guesses stand unless a query objects", bad));
    plan.pairings.back().good.name += " (straight)";
    return plan;
}

CheckPlan plan_seats(const Examination& exam) {
    CheckPlan plan;
    std::set<Player> unseated;
    for (const Turn& turn : exam.playbook().turns) {
        for (const detail::PlayerInput& input : turn.inputs) unseated.insert(input.player);
    }
    unseated.erase(detail::shared_input);
    std::vector<std::string> names;
    for (const auto& [index, playbook] : exam.peers) {
        Role peer = plain_role(exam.tracks[index], exam.games);
        peer.options = playbook.info.setup.options;
        if (peer.seat.size() == 1) unseated.erase(peer.seat.front());
        const Role& plain = exam.plain;
        if (std::tie(peer.seat, peer.options, peer.command) == std::tie(plain.seat, plain.options, plain.command))
            continue;
        names.push_back(peer.name);
        const bool has_own_options = peer.options != plain.options;
        plan.pairings.push_back(exam.against_reference(
            fmt::format("A run as {}, in its seat{}{},", peer.name, has_own_options ? ", with its options" : "",
                        peer.command != plain.command ? " and in its build" : ""),
            peer));
        plan.pairings.back().may_start_apart = has_own_options;
    }
    for (const Player player : unseated) {
        if (names.size() >= exam.peers.size() + most_seats_without_a_peer) break;
        Role sitter = exam.plain;
        sitter.seat = {player};
        sitter.name += fmt::format(" (in seat {})", player);
        names.push_back(describe_player(player));
        Pairing& pairing = plan.pairings.emplace_back(
            exam.against_reference(fmt::format("A run in {}'s seat", names.back()), std::move(sitter)));
        // The options may have been made for the recorded seat.
        pairing.may_refuse = pairing.may_start_apart = true;
    }
    plan.text = names.empty()
                    ? "The match has no other seat."
                    : fmt::format("As {}, the game computes what it does as {}.", listed(names), exam.plain.name);
    return plan;
}

std::vector<Frame> frames_to_rejoin_at(const Examination& exam) {
    const Playbook& playbook = exam.playbook();
    std::set<Frame> frames = recorded_joins(exam);
    // Odd steps, so that the samples do not all fall on one beat of a game that does things every so many ticks.
    const Frame step = std::ssize(playbook.turns) / (rejoin_samples + 1) | 1;
    for (Frame sample = 1; sample <= rejoin_samples; ++sample)
        frames.insert(playbook.first + sample * step - sample % 3);
    std::erase_if(frames, [&](Frame frame) { return frame <= playbook.first || frame >= playbook.last(); });
    return {frames.begin(), frames.end()};
}

CheckPlan plan_rejoin(const Examination& exam) {
    if (!exam.reference->info().loadable) return {"The game cannot load a state from another process."};
    CheckPlan plan;
    // A loaded state has zeros for its pointers, which a game with no joiners has never had to survive.
    const bool has_joiners = !recorded_joins(exam).empty();
    if (!has_joiners) plan.excuse = "If the game never sends its state to a joiner, add --skip rejoin.";
    for (const Frame frame : exam.samples) {
        std::optional<StoredState> state = stored_state(*exam.reference, frame);
        if (!state) continue;
        Role joiner = exam.plain;
        joiner.name += " (rejoined)";
        joiner.joins_at = frame;
        const Playbook rest = exam.playbook().until(frame + ticks_after_joining).joined_at(frame, std::move(*state));
        const GameRun run = exam.stage.cast(rest, joiner);
        plan.pairings.push_back({fmt::format("A fresh process that loads state {}", frame), &exam.playbook(),
                                 exam.plain, std::move(joiner), exam.plain_run, run, true, false, !has_joiners});
    }
    plan.text = plan.pairings.empty() ? "There is no state to load."
                                      : fmt::format("A fresh process goes on alike from each of {}.",
                                                    counted(std::ssize(plan.pairings), "state"));
    return plan;
}

}  // namespace forkpoint::analysis
