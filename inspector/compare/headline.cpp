#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "inspector/compare/steps.hpp"
#include "inspector/model/blame_words.hpp"
#include "inspector/model/line_words.hpp"
#include "inspector/model/trait_words.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t longest_field_list = 48;

/// A difference that is no distance, such as a missing element, outweighs any that is.
double weight_of(const FieldFinding* field) {
    return field->diff.rounding ? 0 : field->diff.difference.value_or(std::numeric_limits<double>::infinity());
}

/// ", in rng, coin.x and 3 more fields". Where not all fit, it names those that are furthest apart.
std::string in_fields(const Comparison& comparison) {
    if (comparison.fields.empty() || comparison.fields_frame != comparison.first_diverging_frame) return {};
    const std::size_t total = comparison.fields.size();
    std::vector<const FieldFinding*> named;
    std::size_t length = 0;
    for (const FieldFinding& field : comparison.fields) {
        named.push_back(&field);
        length += field.diff.path.size();
    }
    if (total > 3 || length > longest_field_list) {
        std::ranges::stable_sort(named, std::greater(), weight_of);
        named.resize(std::min<std::size_t>(total, 2));
    }
    std::vector<std::string> paths;
    length = 0;
    for (const FieldFinding* field : named) {
        length += field->diff.path.size();
        if (paths.empty() || length <= longest_field_list) paths.push_back(field->diff.path);
    }
    if (const auto more = static_cast<std::int64_t>(total - paths.size()); more > 0)
        paths.push_back((comparison.fields_truncated ? "over " : "") + counted(more, "more field"));
    return ", in " + listed(paths);
}

std::string agreement_headline(const Comparison& comparison) {
    if (comparison.sides.size() == 1) {
        return fmt::format("{} does not contradict itself in {}, but there is no other track to compare it with.",
                           comparison.sides[0], describe_frames(comparison.compared));
    }
    std::vector<std::string> compared;
    for (std::size_t side = 0; side < comparison.sides.size(); ++side) {
        if (comparison.took_part.empty() || comparison.took_part[side]) compared.push_back(comparison.sides[side]);
    }
    std::vector<std::string> buts = comparison.text ? comparison.text->doubts : std::vector<std::string>();
    if (comparison.checkpoint_mismatch)
        buts.push_back(describe_checkpoint(*comparison.checkpoint_mismatch, comparison.sides));
    if (comparison.other_bytes) buts.push_back(describe(*comparison.other_bytes));
    const char* finding = comparison.unchecked_frames > 0 ? "show no difference"
                          : buts.empty()                  ? "are identical"
                                                          : "agree";
    if (comparison.unchecked_frames > 0)
        buts.push_back(counted(comparison.unchecked_frames, "frame") + " could not be checked");
    std::string text = fmt::format("{} {}", listed(compared), finding);
    if (!comparison.text || comparison.text->has_frames) text += " in " + describe_frames(comparison.compared);
    if (comparison.text && comparison.text->has_passes) text += ", in each frame's last pass";
    if (comparison.has_rules) text += ", apart from what the given rules leave out";
    if (!comparison.schema_only.empty()) {
        text += ", in the fields that they share";
    } else if (comparison.partial_layout || comparison.other_bytes) {
        text += ", in the fields that their layout names";
    }
    if (!buts.empty()) text += "; but " + listed(buts);
    return text + '.';
}

std::string what_differs(const Comparison& comparison) {
    if (!comparison.first_diverging_frame) {
        std::vector<std::string> parts;
        if (const auto names = setup_mismatches(comparison); !names.empty())
            parts.push_back("the setup differs in " + listed(names));
        if (const auto frame = comparison.first_checksum_mismatch)
            parts.push_back(fmt::format("the game's checksums first differ at frame {}", *frame));
        if (const auto tick = comparison.first_event_mismatch)
            parts.push_back(fmt::format("the events first differ in tick {}", *tick));
        if (comparison.unchecked_frames > 0) return "Not all states could be compared, and " + listed(parts);
        return (comparison.schema_only.empty() ? "The states agree, but " : "The states have different fields, and ") +
               listed(parts);
    }
    const Frame frame = *comparison.first_diverging_frame;
    const std::string fields = in_fields(comparison);
    if (comparison.conflict && !comparison.conflict->of_passes()) {
        return fmt::format("State {} {} differs from state {} {}{}", frame, comparison.sides[1], frame,
                           comparison.sides[0], fields);
    }
    if (comparison.conflict)
        return fmt::format("Two passes of tick {} disagree about state {}{}", frame - 1, frame, fields);
    if (comparison.adopter) {
        return fmt::format("State {} already differs as {} adopted it{}", frame, comparison.sides[*comparison.adopter],
                           fields);
    }
    if (began_before_from(comparison))
        return fmt::format("State {}, the first that was looked at, already differs{}", frame, fields);
    if (comparison.exact) {
        const std::string state = comparison.from > 0 ? fmt::format("From {} on, state", comparison.from) : "State";
        return fmt::format("{} {} is the first that differs{}", state, frame,
                           comparison.by_checksum ? ", by the game's checksum" : fields);
    }
    if (!comparison.last_equal_frame)
        return fmt::format("State {}, the first that can be compared, already differs{}", frame, fields);
    return fmt::format("The tracks diverged between frames {} and {}{}", *comparison.last_equal_frame, frame, fields);
}

/// What differs and why, in one sentence, where no variable is proven.
std::string divergence_sentence(const Comparison& comparison) {
    const Verdict& verdict = comparison.verdict;
    std::vector<std::string> clauses;
    // Beside a cause, only a stray draw says enough to be worth the words.
    const TickAlignment* tick = telling_tick(comparison);
    const bool tick_matters = meaning_of(verdict).empty() ||
                              (verdict.symptom == Symptom::random_draw && !comes_from_outside(verdict.cause)) ||
                              (verdict.cause == Cause::write_outside_tick && parts_between_ticks(tick));
    if (tick_matters && tick && tick->parting) {
        std::vector<std::string> sides = comparison.sides;
        for (std::string& side : sides) side.insert(0, comparison.conflict ? "the " : "");
        clauses.push_back(describe_parting(*tick, sides));
        if (comparison.stray_tick) {
            clauses.back() += fmt::format(", {} tick {}", parts_between_ticks(tick) ? "before" : "in", tick->tick);
        }
    }
    const bool already_said = verdict.cause == Cause::setup_differs && !comparison.first_diverging_frame;
    if (!meaning_of(verdict).empty() && !already_said) {
        clauses.emplace_back(meaning_of(verdict));
        if (const auto names = setup_mismatches(comparison); !names.empty())
            clauses.back() += " (" + listed(names) + ")";
        if (!verdict.suspects.empty()) {
            clauses.back() += fmt::format(" ({}: {})", verdict.suspects.size() == 1 ? "suspect" : "suspects",
                                          listed(verdict.suspects));
        }
    }
    std::string text = what_differs(comparison);
    const char* link = parts_between_ticks(tick) ? ", so " : ", because ";
    for (std::size_t i = 0; i < clauses.size(); ++i) text += (i == 0 ? ": " : link) + clauses[i];
    if (verdict.suspects.empty() && !verdict.outliers.empty()) {
        text += fmt::format("; {} {} in the minority", listed(verdict.outliers),
                            verdict.outliers.size() == 1 ? "is" : "are");
    }
    if (verdict.cause == Cause::build_differs && !verdict.build_differences.empty())
        text +=
            fmt::format(". What fits is that they differ in {}{}", describe_differences(verdict.build_differences),
                        verdict.has("table-may-differ") ? ", unless it comes from a table that the tick reads" : "");
    return text + '.';
}

}  // namespace

std::string headline_of(const Comparison& comparison) {
    if (!comparison.diverged) {
        return agreement_headline(comparison) +
               (comparison.from > 0 ? fmt::format(" Frames before {} were not looked at.", comparison.from) : "");
    }
    if (comparison.text && comparison.first_diverging_frame) return text_headline(comparison);
    const std::string blamed = blame_sentence(comparison.verdict);
    const std::string details = blame_details(comparison);
    return (blamed.empty() ? divergence_sentence(comparison) : what_differs(comparison) + ". " + blamed) +
           (details.empty() ? "" : ' ' + details);
}

}  // namespace forkpoint::analysis
