#include "inspector/staging/playbook.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/job/logging_game.hpp"
#include "inspector/compare/states.hpp"

namespace forkpoint::analysis {
namespace {

/// Reads the inputs of one tick after another, from a track or else from its peers.
class TurnReader {
public:
    TurnReader(const Tracks& tracks, const Track& own) {
        const auto schema_of = [](const Track& track) {
            return track.info().input_schema ? track.info().input_schema->id() : 0;
        };
        sources_.push_back({&own, own.gaps()});
        for (const Track& other : tracks) {
            if (&other != &own && is_played(other) && schema_of(other) == schema_of(own))
                sources_.push_back({&other, other.gaps()});
        }
    }

    std::optional<Turn> turn(Frame tick) const {
        for (const Source& source : sources_) {
            std::optional<detail::FrameRecord> record = source.read(tick);
            if (!record || !record->inputs) continue;
            const detail::Step* pass = record->last_pass();
            return Turn{std::move(*record->inputs), pass ? pass->context : Bytes()};
        }
        // A game tends to stop soon after a desync, and guesses are as good a match as any.
        const Source& own = sources_.front();
        const std::optional<FrameRange>& settled = own.track->summary().frames;
        const std::optional<detail::FrameRecord> record =
            settled && tick >= settled->last ? own.read(tick) : std::nullopt;
        const detail::Step* pass = record ? record->last_pass() : nullptr;
        return pass ? std::optional(Turn{pass->inputs, pass->context}) : std::nullopt;
    }

private:
    struct Source {
        const Track* track = nullptr;
        std::vector<formats::Gap> gaps;

        /// What is stored inside a gap may be guesses that were taken for final.
        std::optional<detail::FrameRecord> read(Frame tick) const {
            const auto covers = [&](const formats::Gap& gap) { return !gap.states_only && gap.frames.contains(tick); };
            return std::ranges::any_of(gaps, covers) ? std::nullopt : track->read(tick, steps_only);
        }
    };
    std::vector<Source> sources_;
};

}  // namespace

Playbook Playbook::until(Frame frame) const {
    return {info, first, start, {turns.begin(), turns.begin() + std::clamp<Frame>(frame - first, 0, last() - first)}};
}

Playbook Playbook::joined_at(Frame frame, StoredState state) const {
    return {info, frame, std::move(state), {turns.begin() + (frame - first), turns.end()}};
}

bool is_played(const Track& track) {
    return track.info().origin != detail::Origin::replay;
}

std::optional<StoredState> stored_state(const Track& track, Frame frame) {
    std::optional<detail::FrameRecord> record = track.read(frame, state_only);
    if (!record || !record->state) return {};
    return StoredState{track.info().state_schema, std::move(*record->state), std::move(record->unmapped)};
}

Playbook playbook_of(const Tracks& tracks, std::size_t track, Frame from) {
    const Track& own = tracks.at(track);
    const auto lacking = [&](const std::string& what) {
        return formats::Error(Code::not_found, fmt::format("{} cannot be played again, as it {}", own.name(), what));
    };
    const TurnReader reader(tracks, own);
    Playbook playbook{.info = own.info(), .first = from};
    if (formats::is_of_a_logging_game(own.info())) playbook.info.environment[formats::logging_game_key] = "true";
    if (from == 0 && !reader.turn(0) &&
        formats::counts_from_one(own.info(), own.summary().frames.value_or(FrameRange{}).first)) {
        playbook.first = 1;
    } else if (from > 0 || !reader.turn(0)) {
        const std::vector<FrameRange> stored = own.state_ranges();
        if (from == 0 && !stored.empty()) playbook.first = stored.front().first;
        if (own.info().loadable) playbook.start = stored_state(own, playbook.first);
        if (!playbook.start) {
            throw lacking(from > 0 ? fmt::format("has no state {} that can be loaded", from)
                                   : "lacks the first inputs, and has no state that can be loaded; add the recording "
                                     "of a peer that was there from the start");
        }
    }
    for (Frame tick = playbook.first; tick < own.summary().last_recorded; ++tick) {
        std::optional<Turn> turn = reader.turn(tick);
        if (!turn) break;
        playbook.turns.push_back(std::move(*turn));
    }
    if (playbook.turns.empty()) throw lacking("holds no inputs");
    return playbook;
}

// The passes that a rollback throws away are the last before it, in each of the ticks that it goes back over.
std::vector<Detour> detours_of(const Track& track, FrameRange range) {
    std::vector<Detour> detours;
    struct Open {
        std::size_t index = 0;
        std::uint64_t order = 0;
        Frame until = 0;
    };
    std::vector<Open> open;
    for (Frame frame = range.first; frame <= range.last; ++frame) {
        const detail::FrameRecord record = track.read(frame, steps_only).value_or(detail::FrameRecord{});
        for (const detail::Step& step : record.steps) {
            if (step.kind != detail::StepKind::load || step.cause == detail::LoadCause::adoption) continue;
            open.push_back({detours.size(), step.order, step.from});
            detours.push_back({frame});
        }
        std::erase_if(open, [&](const Open& each) {
            const auto thrown_away = std::find_if(record.steps.rbegin(), record.steps.rend(), [&](const auto& step) {
                return step.kind == detail::StepKind::pass && step.order < each.order;
            });
            if (frame >= each.until || thrown_away == record.steps.rend()) return true;
            detours[each.index].turns.push_back({thrown_away->inputs, thrown_away->context});
            return false;
        });
    }
    return detours;
}

std::vector<std::pair<Frame, Player>> input_changes_of(const Playbook& playbook) {
    std::vector<std::pair<Frame, Player>> changes;
    for (Frame tick = playbook.first + 1; tick < playbook.last(); ++tick) {
        const detail::Inputs& before = playbook.turn(tick - 1).inputs;
        for (const detail::PlayerInput& input : playbook.turn(tick).inputs) {
            const auto old = std::ranges::find(before, input.player, &detail::PlayerInput::player);
            if (old != before.end() && old->data != input.data) changes.emplace_back(tick, input.player);
        }
    }
    return changes;
}

}  // namespace forkpoint::analysis
