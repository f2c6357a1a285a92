// Every replay keeps to its own track. Which single change takes it off?

#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/builds.hpp"
#include "inspector/diagnosis/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t most_other_seats = 3;

std::vector<Player> remote_players(const Track& track) {
    std::set<Player> players;
    for (const formats::InputChange& change : track.input_changes(*track.summary().frames))
        players.insert(change.player);
    players.erase(detail::shared_input);
    for (const Player local : track.info().local_players) players.erase(local);
    return {players.begin(), players.end()};
}

std::vector<std::string> differing_options(const detail::TrackInfo& a, const detail::TrackInfo& b) {
    std::map<std::string, std::string> unshared;
    std::ranges::set_symmetric_difference(a.setup.options, b.setup.options, std::inserter(unshared, unshared.end()));
    std::vector<std::string> names;
    names.reserve(unshared.size());
    for (const auto& option : unshared) names.push_back(detail::quoted_text(option.first));
    return names;
}

/// Each track that can be replayed, with one track from each group that it disagrees with.
std::vector<std::pair<const Subject*, std::size_t>> opposed_pairs(const Inquiry& inquiry) {
    const auto group_of = [&](std::size_t track) {
        for (const std::vector<std::size_t>& group : inquiry.recorded.groups) {
            if (!inquiry.lab.judge_events && std::ranges::count(group, track) != 0) return group.front();
        }
        return track;
    };
    std::vector<std::pair<const Subject*, std::size_t>> pairs;
    std::set<std::pair<std::size_t, std::size_t>> met;
    for (const Subject& subject : inquiry.subjects) {
        for (const std::size_t other : inquiry.involved) {
            const std::pair groups(group_of(subject.track), group_of(other));
            if (groups.first != groups.second && met.insert(groups).second) pairs.emplace_back(&subject, other);
        }
    }
    return pairs;
}

/// A run with one thing borrowed from another track, and the proof that this makes it leave its own just where the
/// peers part. If repeats show that to be chance, it is their proof.
struct Borrowing {
    Trial trial;
    std::optional<Proof> proof;
};

Borrowing borrow(Inquiry& inquiry, const Subject& subject, std::size_t other, const std::string& what, GameRun run,
                 Cause cause) {
    Borrowing result{inquiry.lab.run(fmt::format("{} of {}", what, inquiry.name(other)), std::move(run))};
    const Trial& trial = result.trial;
    if (!inquiry.is_the_divergence(trial.outcome.miss)) return result;
    const std::optional<Frame> parting = inquiry.lab.parting(inquiry.tracks[other], *trial.replay);
    const bool becomes_other = !parting || *parting > inquiry.frame;
    if (becomes_other) inquiry.lab.logged(trial).follows = inquiry.name(other);
    // A track that was never replayed might have a fault of its own, unless this very run accounts for it.
    const bool other_is_checked = std::ranges::count(inquiry.subjects, other, &Subject::track) != 0;
    if (!becomes_other && !other_is_checked) return result;
    result.proof = rule_out_chance(inquiry, subject, trial);
    if (result.proof) return result;
    inquiry.note("one-change-matters",
                 fmt::format("With only the {} changed to {}'s, the replay of {} {} at frame {}.", what,
                             inquiry.name(other), inquiry.name(subject.track),
                             becomes_other ? "follows " + inquiry.name(other) + " instead" : "leaves its track",
                             *trial.outcome.miss));
    result.proof = proof_of(inquiry, cause, subject, trial, *trial.outcome.miss);
    return result;
}

bool is_one_build(const Trial& a, const Trial& b) {
    const detail::TrackInfo& before = a.replay->info();
    const detail::TrackInfo& after = b.replay->info();
    const bool same_program = before.setup.build_id.empty() && after.setup.build_id.empty()
                                  ? a.run.command.front() == b.run.command.front()
                                  : before.setup.build_id == after.setup.build_id;
    return same_program && !differ_in_math(before, after) &&
           same_in(before, after, {"compiler", "standard_library", "cpu", "floating_point"});
}

}  // namespace

std::optional<Proof> tell_of_reproduction(Inquiry& inquiry) {
    const bool whole = std::ranges::all_of(
        inquiry.subjects, [&](const Subject& each) { return each.baseline.outcome.covers(inquiry.frame); });
    std::vector<std::string> names(inquiry.subjects.size());
    std::ranges::transform(inquiry.subjects, names.begin(), [&](const Subject& subject) {
        return whole ? inquiry.name(subject.track)
                     : inquiry.name(subject.track) + " " + subject.baseline.outcome.extent(inquiry.frame);
    });
    inquiry.note("replays-reproduce",
                 fmt::format("Replays on confirmed inputs, in {} own seat, reproduce {}{}{}.",
                             names.size() == 1 ? "its" : "each one's", listed(names),
                             whole ? fmt::format(" through frame {}", inquiry.frame) : "",
                             inquiry.surroundings.dependences.empty() ? ", disturbed or not" : ""));
    if (inquiry.recorded.conflict)
        inquiry.advise("Record again with checkpoints in the tick, to see where the passes part.");
    return {};
}

std::optional<Proof> try_other_seats(Inquiry& inquiry) {
    const Subject& subject = inquiry.subjects.front();
    inquiry.advise("Nothing shows this peer to be wrong. Add another peer's recording of the match.");
    std::vector<Player> others = remote_players(inquiry.tracks[subject.track]);
    others.resize(std::min(others.size(), most_other_seats));
    GameRun run = subject.baseline.run;
    for (const Player player : others) {
        run.variation.seat = {player};
        inquiry.lab.expect(run);
    }
    for (const Player player : others) {
        run.variation.seat = {player};
        const Trial trial = inquiry.lab.run(fmt::format("seat of player {}", player), run);
        // A start that differs may only mean that the options were made for the recorded seat.
        if (!trial.outcome.miss || *trial.outcome.miss == trial.replay->summary().frames->first) continue;
        inquiry.frame = *trial.outcome.miss;
        inquiry.witness = trial.replay;
        inquiry.witness->rename(fmt::format("{} (in seat {})", inquiry.name(subject.track), player));
        if (std::optional<Proof> chance = rule_out_chance(inquiry, subject, trial)) return chance;
        inquiry.note("one-change-matters",
                     fmt::format("With only the seat changed, to player {}'s, the same inputs give another state {}.",
                                 player, inquiry.frame));
        return proof_of(inquiry, Cause::seat_dependent, subject, trial, inquiry.frame);
    }
    return {};
}

std::optional<Proof> borrow_the_seat(Inquiry& inquiry) {
    for (const auto& [subject, other] : opposed_pairs(inquiry)) {
        if (inquiry.info(other).local_players == inquiry.info(subject->track).local_players) continue;
        GameRun run = subject->baseline.run;
        run.variation.seat = inquiry.info(other).local_players;
        Borrowing result = borrow(inquiry, *subject, other, "seat", std::move(run), Cause::seat_dependent);
        if (result.proof) return std::move(result.proof);
    }
    return {};
}

std::optional<Proof> borrow_the_build(Inquiry& inquiry) {
    for (const auto& [subject, other] : opposed_pairs(inquiry)) {
        GameRun run = subject->baseline.run;
        run.command = inquiry.lab.plan(other).command;
        if (run.command.empty() || run.command == subject->baseline.run.command) continue;
        Borrowing result = borrow(inquiry, *subject, other, "build", std::move(run), Cause::build_differs);
        if (!result.proof) continue;
        if (result.proof->cause == Cause::build_differs && is_one_build(subject->baseline, result.trial)) {
            inquiry.note("one-build-two-commands",
                         "The two commands start the same build, so what matters is how they start it.");
            inquiry.advise("Find what the two --game commands set differently, and make it part of the match's setup.");
            result.proof->cause = Cause::undetermined;
        }
        return std::move(result.proof);
    }
    return {};
}

// Options are the game's own business: one may be a rule that should have matched, or a seat by another name.
std::optional<Proof> borrow_the_options(Inquiry& inquiry) {
    for (const auto& [subject, other] : opposed_pairs(inquiry)) {
        const std::vector<std::string> differing = differing_options(inquiry.info(subject->track), inquiry.info(other));
        if (differing.empty()) continue;
        GameRun run = subject->baseline.run;
        run.variation.options_of = inquiry.name(other);
        Borrowing result = borrow(inquiry, *subject, other, "options", std::move(run), Cause::undetermined);
        if (!result.proof) continue;
        inquiry.advise(
            fmt::format("The tick depends on an option in which {} and {} differ: {}. Give all peers the same.",
                        inquiry.name(subject->track), inquiry.name(other), listed(differing)));
        return std::move(result.proof);
    }
    return {};
}

std::optional<Proof> advise_on_other_differences(Inquiry& inquiry) {
    inquiry.advise(fmt::format(
        "Neither the seat nor the build alone changes the result. Check that the game takes its seat from {}, and see "
        "what else differs in the setup table of `forkpoint report`.",
        inquiry.api(inquiry.subjects.front().track).seat));
    return {};
}

}  // namespace forkpoint::analysis
