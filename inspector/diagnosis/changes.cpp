// Every replay keeps to its own track. Which single change takes it off?

#include <fmt/format.h>

#include <algorithm>

#include "inspector/diagnosis/inquiry.hpp"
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

}  // namespace

void Inquiry::explain_by_changes() {
    const bool whole =
        std::ranges::all_of(subjects_, [this](const Subject& each) { return each.baseline.covers(frame_); });
    std::vector<std::string> names(subjects_.size());
    std::ranges::transform(subjects_, names.begin(), [&](const Subject& subject) {
        return whole ? name(subject.track) : name(subject.track) + " " + subject.baseline.extent(frame_);
    });
    note(fmt::format("Replays on confirmed inputs, in {} own seat, reproduce {}{}, disturbed or not.",
                     names.size() == 1 ? "its" : "each one's", listed(names),
                     whole ? fmt::format(" through frame {}", frame_) : ""));
    if (recorded_.conflict) return advise("Record again with checkpoints in the tick, to see where the passes part.");
    if (!recorded_.diverged) return try_other_seats(subjects_.front());

    const auto pairs = opposed_pairs();
    for (const auto experiment : {&Inquiry::seat_explains, &Inquiry::build_explains, &Inquiry::options_matter}) {
        for (const auto& [subject, other] : pairs) {
            if ((this->*experiment)(*subject, other)) return;
        }
    }
    advise(fmt::format(
        "Neither the seat nor the build alone changes the result. Check that the game takes its seat from {}, and see "
        "what else differs in the setup table of `forkpoint report`.",
        api(subjects_.front().track).seat));
}

void Inquiry::try_other_seats(const Subject& subject) {
    advise("Nothing shows this peer to be wrong. Add another peer's recording of the match.");
    std::vector<Player> others = remote_players(tracks_[subject.track]);
    others.resize(std::min(others.size(), most_other_seats));
    for (const Player player : others) {
        GameRun run = subject.baseline.run;
        run.options.seat = {player};
        const Trial trial = lab_.run(fmt::format("seat of player {}", player), std::move(run));
        // A start that differs may only mean that the options were made for the recorded seat.
        if (!trial.miss || *trial.miss == trial.replay->summary().frames->first) continue;
        frame_ = *trial.miss;
        conclusion_.witness = trial.replay;
        conclusion_.witness->rename(fmt::format("{} (in seat {})", name(subject.track), player));
        if (!stands_apart(subject, trial)) return;
        conclusion_.cause = Cause::seat_dependent;
        note(fmt::format("With only the seat changed, to player {}'s, the same inputs give another state {}.", player,
                         frame_));
        return offer_debugger(subject.baseline.run, tick_that_parts(subject.baseline, trial, frame_));
    }
}

/// Each track that can be replayed, with one track from each group that it disagrees with.
std::vector<std::pair<const Inquiry::Subject*, std::size_t>> Inquiry::opposed_pairs() const {
    const auto group_of = [this](std::size_t track) {
        for (const std::vector<std::size_t>& group : recorded_.groups) {
            if (!lab_.judge_events && std::ranges::count(group, track) != 0) return group.front();
        }
        return track;
    };
    std::vector<std::pair<const Subject*, std::size_t>> pairs;
    std::set<std::pair<std::size_t, std::size_t>> met;
    for (const Subject& subject : subjects_) {
        for (const std::size_t other : involved_) {
            const std::pair groups(group_of(subject.track), group_of(other));
            if (groups.first != groups.second && met.insert(groups).second) pairs.emplace_back(&subject, other);
        }
    }
    return pairs;
}

/// The run, if borrowing one thing from `other` makes it leave its track just where the peers part.
std::optional<Trial> Inquiry::altered(const Subject& subject, std::size_t other, const std::string& what, GameRun run) {
    Trial trial = lab_.run(fmt::format("{} of {}", what, name(other)), std::move(run));
    if (!is_the_divergence(trial.miss)) return {};
    const std::optional<Frame> parting = lab_.parting(tracks_[other], *trial.replay);
    const bool becomes_other = !parting || *parting > frame_;
    if (becomes_other) lab_.remark(fmt::format("It reproduces {} instead.", name(other)));
    // A track that was never replayed might have a fault of its own, unless this very run accounts for it.
    const bool other_is_checked = std::ranges::count(subjects_, other, &Subject::track) != 0;
    if ((!becomes_other && !other_is_checked) || !stands_apart(subject, trial)) return {};
    note(fmt::format("With only the {} changed to {}'s, the replay of {} {} at frame {}.", what, name(other),
                     name(subject.track), becomes_other ? "follows " + name(other) + " instead" : "leaves its track",
                     *trial.miss));
    offer_debugger(subject.baseline.run, tick_that_parts(subject.baseline, trial, *trial.miss));
    return trial;
}

bool Inquiry::seat_explains(const Subject& subject, std::size_t other) {
    if (info(other).local_players == info(subject.track).local_players) return false;
    GameRun run = subject.baseline.run;
    run.options.seat = info(other).local_players;
    if (altered(subject, other, "seat", std::move(run))) conclusion_.cause = Cause::seat_dependent;
    return conclusion_.cause != Cause::undetermined;
}

bool Inquiry::build_explains(const Subject& subject, std::size_t other) {
    GameRun run = subject.baseline.run;
    run.command = lab_.plan(other).command;
    if (run.command.empty() || run.command == subject.baseline.run.command) return false;
    const std::optional<Trial> trial = altered(subject, other, "build", std::move(run));
    if (!trial) return conclusion_.cause != Cause::undetermined;

    const detail::TrackInfo& before = subject.baseline.replay->info();
    const detail::TrackInfo& after = trial->replay->info();
    const bool same_build = before.setup.build_id.empty() && after.setup.build_id.empty()
                                ? trial->run.command.front() == subject.baseline.run.command.front()
                                : before.setup.build_id == after.setup.build_id;
    if (same_build && same_in(before, after, {"compiler", "standard_library", "cpu", "floating_point"})) {
        note("The two commands start the same build, so what matters is how they start it.");
        advise("Find what the two --game commands set differently, and make it part of the match's setup.");
    } else {
        conclusion_.cause = Cause::build_differs;
    }
    return true;
}

/// Options are the game's own business: one may be a rule that should have matched, or a seat by another name.
bool Inquiry::options_matter(const Subject& subject, std::size_t other) {
    if (info(other).setup.options == info(subject.track).setup.options) return false;
    GameRun run = subject.baseline.run;
    run.options.options_of = name(other);
    if (!altered(subject, other, "options", std::move(run))) return conclusion_.cause != Cause::undetermined;
    advise(fmt::format("The tick depends on an option in which {} and {} differ: {}. Give all peers the same.",
                       name(subject.track), name(other), listed(differing_options(info(subject.track), info(other)))));
    return true;
}

}  // namespace forkpoint::analysis
