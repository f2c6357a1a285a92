#include <fmt/format.h>

#include <algorithm>

#include "inspector/compare/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

const detail::TickRecord& any_record(const AlignedRecord& row) {
    return **std::find_if(row.sides.rbegin(), row.sides.rend(), [](const auto& side) { return side.has_value(); });
}

std::string at_site(const detail::SitePtr& site) {
    return site ? " at " + describe(site) : "";
}

Symptom symptom_of(const Comparison& comparison) {
    if (const TickAlignment* tick = telling_tick(comparison); tick && tick->draws_differ) return Symptom::random_draw;
    const auto& fields = comparison.fields;
    const auto any = [&](Change change) {
        return std::any_of(fields.begin(), fields.end(),
                           [&](const FieldFinding& f) { return f.diff.change == change; });
    };
    if (fields.empty()) return Symptom::none;
    if (any(Change::order)) return Symptom::order;
    if (any(Change::presence)) return Symptom::presence;
    const bool rounding =
        std::all_of(fields.begin(), fields.end(), [](const FieldFinding& f) { return f.diff.rounding; });
    return rounding ? Symptom::float_rounding : Symptom::value;
}

/// "nothing on A and C; draw below(9) = 4 on B", or "query of player 0 = true on A; false on B".
std::string row_by_side(const TickAlignment& alignment, const AlignedRecord& row, std::span<const std::string> sides) {
    std::vector<std::pair<std::string, std::vector<std::string>>> texts;
    const std::vector<std::string> described = describe_sides(row);
    for (std::size_t side = 0; side < sides.size(); ++side) {
        if (!alignment.known[side]) continue;
        const std::string text = row.sides[side] ? described[side] : "nothing";
        auto entry = std::find_if(texts.begin(), texts.end(), [&](const auto& each) { return each.first == text; });
        if (entry == texts.end()) entry = texts.insert(texts.end(), {text, {}});
        entry->second.push_back(sides[side]);
    }
    std::string result;
    const std::string subject = describe_subject(row);
    const bool shared =
        std::all_of(texts.begin(), texts.end(), [&](const auto& each) { return each.first.starts_with(subject); });
    for (const auto& [text, names] : texts) {
        result += result.empty() ? text : "; " + text.substr(shared ? subject.size() : 0);
        result += " on " + listed(names);
    }
    return result;
}

/// Whether an extra draw could as well be the one before it, for all that kinds, bounds and lines can tell.
bool has_lookalike(const TickAlignment& alignment) {
    const std::size_t parting = *alignment.parting;
    const AlignedRecord& row = alignment.rows[parting];
    if (!alignment.draws_differ || alignment.draws_swapped || any_record(row).kind != detail::RecordKind::draw)
        return false;
    for (const std::size_t i : {parting - 1, parting + 1}) {
        if (i >= alignment.rows.size()) continue;
        const detail::TickRecord& neighbour = any_record(alignment.rows[i]);
        if (neighbour.kind != detail::RecordKind::draw || neighbour.bound != any_record(row).bound) continue;
        for (const auto& side : alignment.rows[i].sides) {
            if (side && describe(side->site) != describe(neighbour.site)) return true;
        }
    }
    return false;
}

}  // namespace

detail::SitePtr parting_site(const TickAlignment& alignment) {
    return alignment.parting ? any_record(alignment.rows[*alignment.parting]).site : nullptr;
}

std::string describe_parting(const TickAlignment& alignment, std::span<const std::string> sides) {
    if (!alignment.parting) return {};
    const AlignedRecord& row = alignment.rows[*alignment.parting];
    const detail::TickRecord& record = any_record(row);
    const std::string at = at_site(record.site);
    std::vector<std::string> with;
    std::vector<std::string> without;
    for (std::size_t side = 0; side < sides.size(); ++side) {
        if (alignment.known[side]) (row.sides[side] ? with : without).push_back(sides[side]);
    }
    const std::string name = detail::quoted_text(record.name);
    switch (record.kind) {
        case detail::RecordKind::draw:
            if (is_outside_draw(record) && !without.empty()) {
                return fmt::format("{} made a random draw between ticks{}", listed(with), at);
            }
            if (alignment.draws_swapped) return fmt::format("the same random draws were made in another order{}", at);
            if (without.empty()) return fmt::format("the random draw{} gave different results", at);
            if (with.size() > without.size()) return fmt::format("{} left out the random draw{}", listed(without), at);
            return fmt::format("{} made an extra random draw{}", listed(with), at);
        case detail::RecordKind::query:
            if (without.empty()) {
                const bool asked_alike = std::all_of(row.sides.begin(), row.sides.end(), [&](const auto& side) {
                    return !side || side->value == record.value;
                });
                return fmt::format("the query{} got different {}", at, asked_alike ? "answers" : "arguments");
            }
            return fmt::format("only {} asked the query{}", listed(with), at);
        case detail::RecordKind::checkpoint:
            if (without.empty()) return fmt::format("it happened before checkpoint {}{}", name, at);
            return fmt::format("only {} reached checkpoint {}{}", listed(with), name, at);
        default:
            if (without.empty()) return fmt::format("event {}{} carried different data", name, at);
            return fmt::format("only {} emitted event {}{}", listed(with), name, at);
    }
}

std::string describe_checkpoint(const TickAlignment& alignment, std::span<const std::string> sides) {
    const AlignedRecord& row = alignment.rows[*alignment.parting];
    if (is_one_sided(alignment, row))
        return fmt::format("{} in tick {}", describe_parting(alignment, sides), alignment.tick);
    return fmt::format("checkpoint {}{} differs in tick {}", detail::quoted_text(any_record(row).name),
                       at_site(any_record(row).site), alignment.tick);
}

void state_symptom(Comparison& comparison) {
    Verdict& verdict = comparison.verdict;
    verdict.symptom = symptom_of(comparison);
    if (!comparison.guilty_tick) return;
    const TickAlignment& tick = *telling_tick(comparison);
    if (!tick.parting) {
        // A log has events at most, and no way to add a checkpoint.
        const auto is_event = [](const AlignedRecord& row) {
            return any_record(row).kind == detail::RecordKind::event;
        };
        if (std::all_of(tick.rows.begin(), tick.rows.end(), is_event) || verdict.cause != Cause::undetermined) return;
        verdict.note(
            "records-agree",
            fmt::format("Every query, draw, checkpoint and event of tick {} agrees. More trace() checkpoints would "
                        "narrow down the line.",
                        tick.tick));
        return;
    }
    if (const detail::SitePtr site = parting_site(tick)) verdict.location = location_of(*site);
    const auto tell = [&](std::string_view what, std::size_t row) {
        verdict.note("records-part", fmt::format("{}{}: {}.", what, at_site(any_record(tick.rows[row]).site),
                                                 row_by_side(tick, tick.rows[row], comparison.sides)));
    };
    tell(fmt::format("In tick {} the {} part", tick.tick, comparison.conflict ? "passes" : "tracks"), *tick.parting);
    if (comparison.stray_tick) {
        const TickAlignment& later = *comparison.guilty_tick;
        verdict.note("generator-moved",
                     fmt::format("That moved the generator, so the draw{} gave different results in tick {}.",
                                 at_site(parting_site(later)), later.tick));
        return;
    }
    if (tick.first_mismatch != tick.parting) tell("Just before, they differ", *tick.first_mismatch);
    if (*tick.first_mismatch > 0) {
        const detail::TickRecord& agreed = any_record(tick.rows[*tick.first_mismatch - 1]);
        const bool checkpoint = agreed.kind == detail::RecordKind::checkpoint;
        verdict.note("records-last-agree",
                     fmt::format("They last agree{}: {}.", at_site(agreed.site),
                                 checkpoint ? "checkpoint " + detail::quoted_text(agreed.name) : describe(agreed)));
    }
    if (has_lookalike(tick)) {
        verdict.note(
            "draw-ambiguous",
            "The draw next to that one has the same bound, and the tracks' lines differ, so either may be the extra "
            "one.");
    }
}

}  // namespace forkpoint::analysis
