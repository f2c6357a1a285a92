// A state that a game showed twice, with other content, was changed by no tick. Nor was one that had another hash when
// its tick ended.

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <set>

#include "inspector/compare/guard.hpp"
#include "inspector/compare/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

std::optional<std::uint64_t> hash_of_state(const Track& track, Frame frame) {
    const std::vector<detail::FrameHead> heads = track.heads({frame, frame});
    return heads.empty() ? std::nullopt : heads.front().hash;
}

/// Absent also where a rollback has undone the change since.
std::optional<detail::Conflict> standing_change(const Track& track, Frame frame) {
    for (detail::Conflict& conflict : track.conflicts()) {
        if (conflict.frame != frame || conflict.of_passes()) continue;
        if (hash_of_state(track, frame) == detail::hash_bytes(conflict.second_state)) return std::move(conflict);
    }
    return {};
}

/// A draw between two showings of a state is recorded with the pass that follows.
void name_outside_draw(Verdict& verdict, const Track& track, Frame tick) {
    const auto record = track.read(tick, all_but_state);
    if (!record) return;
    for (const detail::Step& step : record->steps) {
        const auto draw = std::ranges::find_if(step.records, detail::is_outside_draw);
        if (draw == step.records.end() || !draw->site) continue;
        return verdict.note("draw-between-ticks", fmt::format("{} also made a random draw between those ticks, at {}.",
                                                              track.name(), describe(draw->site)));
    }
}

void explain_write(Verdict& verdict, const Track& track, Frame frame) {
    verdict.note("written-before-save",
                 fmt::format("On {} the guard found state {} changed between the end of tick {} and its saving. As "
                             "the tick left it, it agreed.",
                             track.name(), frame, frame - 1));
    name_outside_draw(verdict, track, frame);
    if (verdict.cause == Cause::undetermined) verdict.cause = Cause::write_outside_tick;
    if (std::ranges::count(verdict.suspects, track.name()) == 0) verdict.suspects.push_back(track.name());
}

}  // namespace

void explain_change(Comparison& comparison, const Track& track, const detail::Conflict& change) {
    Verdict& verdict = comparison.verdict;
    const bool loaded = change.second_pass.kind == detail::StepKind::load;
    std::vector<std::string> paths;
    for (FieldDiff& field : detail::diff_states(states_of(track, change), {.limit = 4}).fields)
        paths.push_back(std::move(field.path));
    if (loaded) {
        verdict.note(
            "state-changed-by-load",
            fmt::format("{} loaded state {} at frame {}, and it then differed from the state that was saved, in {}.",
                        track.name(), change.frame, change.second_pass.from, listed(paths)));
    } else {
        verdict.note("state-changed",
                     fmt::format("{} showed state {} twice with no tick in between, and it had changed, in {}.",
                                 track.name(), change.frame, listed(paths)));
        name_outside_draw(verdict, track, change.frame);
    }
    if (comparison.fields_are_raw) {
        verdict.next_step = raw_bytes_advice;
        verdict.wants_game = false;
        return;
    }
    if (verdict.cause == Cause::undetermined)
        verdict.cause = loaded ? Cause::snapshot_incomplete : Cause::write_outside_tick;
    if (std::ranges::count(verdict.suspects, track.name()) == 0) verdict.suspects.push_back(track.name());
}

bool explain_by_changed_states(Comparison& comparison, const Tracks& tracks, std::span<const TrackPair> pairs) {
    const Frame frame = *comparison.first_diverging_frame;
    std::set<std::size_t> sides;
    for (const TrackPair pair : pairs) sides.insert({pair.a, pair.b});
    std::map<std::size_t, detail::Conflict> changes;
    std::set<std::optional<std::uint64_t>> as_first_shown;
    std::vector<std::size_t> written;
    for (const std::size_t side : sides) {
        if (const std::optional<std::uint64_t> made = hash_before_write(tracks[side], frame)) {
            as_first_shown.insert(made);
            written.push_back(side);
            continue;
        }
        std::optional<detail::Conflict> change = standing_change(tracks[side], frame);
        as_first_shown.insert(change ? detail::hash_bytes(change->first_state) : hash_of_state(tracks[side], frame));
        if (change) changes.emplace(side, std::move(*change));
    }
    // The change is at fault only if the tracks agreed without it. Under rules, hashes cannot tell that.
    const auto touches_fields = [&](const auto& change) {
        return !detail::diff_states(states_of(tracks[change.first], change.second), comparison.rules).fields.empty();
    };
    const bool at_fault =
        comparison.has_rules ? std::ranges::any_of(changes, touches_fields) : as_first_shown.size() == 1;
    if (!written.empty() && as_first_shown.size() == 1) {
        for (const std::size_t side : written) explain_write(comparison.verdict, tracks[side], frame);
    } else if (changes.empty() || !at_fault) {
        return false;
    }
    for (const auto& [side, change] : changes) explain_change(comparison, tracks[side], change);
    return true;
}

}  // namespace forkpoint::analysis
