// A track on its own can only contradict itself: in two passes of a tick that began alike and ended differently, or
// in a state that it showed twice.

#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/guard.hpp"
#include "inspector/compare/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

bool states_differ(const Track& track, const detail::Conflict& conflict, detail::DiffOptions options) {
    options.limit = 1;
    return !detail::diff_states(states_of(track, conflict), options).fields.empty();
}

TickAlignment align_conflict(const detail::Conflict& conflict) {
    const detail::Step* const passes[] = {&conflict.first_pass, &conflict.second_pass};
    // A pass that follows a load never has the draws that came between the ticks, be they harmless or not.
    return align_passes(conflict.frame - 1, passes, {.outside_draws = false});
}

bool events_differ(const detail::Conflict& conflict) {
    const TickAlignment alignment = align_conflict(conflict);
    return std::any_of(alignment.rows.begin(), alignment.rows.end(), [](const AlignedRecord& row) {
        return !row.agrees && (row.sides[0] ? row.sides[0] : row.sides[1])->kind == detail::RecordKind::event;
    });
}

void list_conflict_fields(Comparison& comparison, const Track& track, const detail::Conflict& conflict,
                          const detail::DiffOptions& options) {
    const Tracks alone{track};
    FinalStates before(alone, conflict.frame - 1);
    list_fields(comparison, conflict.frame, states_of(track, conflict), before.state(0), options);
    comparison.fields_agreed_frame = conflict.frame - 1;
}

void explain_conflict(Comparison& comparison, const Track& track, const detail::Conflict& conflict) {
    Verdict& verdict = comparison.verdict;
    verdict.suspects = {track.name()};
    verdict.note("passes-disagree",
                 fmt::format("{} ran tick {} twice from the same state and inputs, with different results.",
                             track.name(), conflict.frame - 1));
    state_symptom(comparison);
    for (const detail::Step* pass : {&conflict.first_pass, &conflict.second_pass}) {
        if (pass->outside_write.empty()) continue;
        if (!write_stands_out(track, conflict.frame - 1, *pass, Precedent::all_passes)) continue;
        verdict.cause = Cause::write_outside_tick;
        verdict.note("guard-write",
                     fmt::format("The guard found {} changed just before the {} pass.", pass->outside_write,
                                 pass == &conflict.first_pass ? "first" : "second"));
    }
    const auto stray = std::ranges::find_if(conflict.first_pass.records, detail::is_outside_draw);
    const auto& parting = comparison.guilty_tick->parting;
    const bool draw_moved = parting &&
                            first_record(comparison.guilty_tick->rows[*parting]).kind == detail::RecordKind::draw &&
                            !comparison.guilty_tick->draws_differ;
    if (stray != conflict.first_pass.records.end()) {
        verdict.note("draw-between-ticks",
                     fmt::format("Before the first pass, a random draw was made between ticks{}{}.",
                                 stray->site ? " at " : "", describe(stray->site)));
        if (draw_moved) verdict.cause = Cause::write_outside_tick;
        if (draw_moved && stray->site) verdict.location = location_of(*stray->site);
    }
    if (verdict.cause != Cause::undetermined) return;
    verdict.wants_game = can_replay({track});
    verdict.next_step = !verdict.wants_game
                            ? "The tick reads something outside the logged state and inputs. Look for a variable that "
                              "is not saved, a clock or an address."
                            : "The tick reads something outside its state and inputs. Add --game COMMAND to learn "
                              "whether that is a variable "
                              "that is not saved, or a clock, an address or the like.";
}

}  // namespace

void compare_passes(Comparison& comparison, const Track& track, const CompareOptions& options) {
    std::vector<detail::Conflict> conflicts = track.conflicts();
    std::erase_if(conflicts, [&](const detail::Conflict& conflict) { return conflict.frame < options.from; });
    std::stable_sort(conflicts.begin(), conflicts.end(),
                     [](const auto& a, const auto& b) { return a.frame < b.frame; });
    std::vector<FrameRange>& ranges = comparison.diverged_ranges;
    const detail::Conflict* first = nullptr;
    const detail::Conflict* first_in_events = nullptr;
    for (const detail::Conflict& conflict : conflicts) {
        if (!first_in_events && events_differ(conflict)) first_in_events = &conflict;
        if (!states_differ(track, conflict, options.diff)) continue;
        if (!first) first = &conflict;
        if (ranges.empty() || conflict.frame > ranges.back().last + 1)
            ranges.push_back({conflict.frame, conflict.frame});
        ranges.back().last = conflict.frame;
    }
    comparison.from = first ? std::min(options.from, std::max<Frame>(first->frame - 1, 0)) : options.from;
    if (const auto& held = track.summary().frames; held && comparison.from <= held->last)
        comparison.compared = {{std::max(held->first, comparison.from), held->last}};
    if (first_in_events) comparison.first_event_mismatch = first_in_events->frame - 1;
    if (first) {
        comparison.first_diverging_frame = first->frame;
        comparison.last_equal_frame = first->frame - 1;
        comparison.groups = {{0}, {1}};
        list_conflict_fields(comparison, track, *first, options.diff);
    }
    if (first && !first->of_passes()) {
        const bool loaded = first->second_pass.kind == detail::StepKind::load;
        comparison.diverged = true;
        comparison.sides = {loaded ? "as saved" : "as first shown", loaded ? "as loaded" : "as shown again"};
        comparison.conflict = *first;
        state_symptom(comparison);
        explain_change(comparison, track, *first);
    } else if (const detail::Conflict* shown = first ? first : first_in_events) {
        comparison.diverged = true;
        comparison.sides = {"first pass", "second pass"};
        comparison.conflict = *shown;
        comparison.guilty_tick = align_conflict(*shown);
        explain_conflict(comparison, track, *shown);
    } else {
        if (comparison.compared.empty()) {
            throw formats::Error(Code::not_found,
                                 fmt::format("{} has no final frame{}, so there is nothing to compare", track.name(),
                                             options.from > 0 ? fmt::format(" from {} on", options.from) : ""));
        }
        comparison.last_equal_frame = track.summary().frames->last;
        comparison.verdict.next_step = "To compare it with another peer, add that peer's file.";
        comparison.verdict.wants_game = can_replay({track});
        if (comparison.verdict.wants_game)
            comparison.verdict.next_step += " To check it against a replay, add --game COMMAND.";
        comparison.warnings.emplace_back(
            "There is one track only. Any ticks that it ran twice from the same state and inputs, as a sync test "
            "does, were compared; nothing was compared with another peer.");
    }
    if (!options.frame || options.frame == comparison.fields_frame) return;
    const auto wanted =
        std::find_if(conflicts.begin(), conflicts.end(), [&](const auto& each) { return each.frame == options.frame; });
    if (wanted != conflicts.end()) {
        list_conflict_fields(comparison, track, *wanted, options.diff);
    } else {
        comparison.warnings.push_back(fmt::format("No two passes disagree about frame {}.", *options.frame));
    }
}

}  // namespace forkpoint::analysis
