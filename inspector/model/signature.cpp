#include "inspector/model/signature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <set>

#include "inspector/model/blame_words.hpp"
#include "inspector/model/line_words.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t longest_signature = 120;

/// One stands for all: of a cache's key and value, one match may prove both and the next only one.
std::string proven_variable(const Verdict& verdict) {
    std::set<std::string> names;
    for (const Variable& variable : verdict.variables) {
        if (!variable.proven) continue;
        const bool is_static = variable.declared && !variable.declared->function.empty();
        names.insert((is_static ? variable.declared->function + "::" : "") +
                     (variable.whole.empty() ? detail::general_path(variable.name) : variable.whole));
    }
    return names.empty() ? "" : *names.begin();
}

/// A name from the symbol table has them, and one from the debug information has not.
std::string without_parameters(const std::string& function) {
    return function.substr(0, function.find('('));
}

/// Counted from the start of its function, so that it outlasts changes to the rest of the file.
std::string lasting_name_of(const Location& location) {
    if (location.function_line != 0 && location.line >= location.function_line)
        return fmt::format("{}+{}", location.function, location.line - location.function_line);
    return fmt::format("{}:{}", location.file.substr(location.file.find_last_of("/\\") + 1), location.line);
}

/// The first of the game's own fields that differ. Null if they are not known.
const FieldDiff* leading_field(const Comparison& comparison) {
    if (comparison.fields.empty() || comparison.fields_frame != comparison.first_diverging_frame) return nullptr;
    if (comparison.text) return &comparison.fields[comparison.text->leading_field].diff;
    const auto is_the_games = [](const FieldFinding& field) { return !field.diff.path.starts_with("$session"); };
    const auto own = std::ranges::find_if(comparison.fields, is_the_games);
    return &(own == comparison.fields.end() ? comparison.fields.front() : *own).diff;
}

/// The list that holds that field, or else its member at the root.
std::string kind_of_entity(const Comparison& comparison) {
    const FieldDiff* field = leading_field(comparison);
    if (!field || comparison.fields_are_raw) return field ? "bytes" : "";
    if (comparison.text) return kind_of_line(*comparison.fields[comparison.text->leading_field].line);
    const std::string& path = field->path;
    if (path.starts_with("[\"")) return path.substr(0, path.find("\"]") + 2);
    const std::size_t subscript = path.find('[');
    return subscript == std::string::npos ? path.substr(0, path.find('.')) : path.substr(0, subscript) + "[]";
}

bool parts_at_a_draw(const Comparison& comparison) {
    const TickAlignment* tick = telling_tick(comparison);
    return comparison.verdict.symptom == Symptom::random_draw && tick && tick->parting &&
           first_record(tick->rows[*tick->parting]).kind == detail::RecordKind::draw;
}

/// A write, a checkpoint or a query only stands near the fault, and which differs first changes from match to match.
bool is_the_guilty_line(const Location& location, const Comparison& comparison) {
    if (location.line == 0) return false;
    if (location.how != How::record) return location.how != How::write;
    return parts_at_a_draw(comparison) || !comparison.first_diverging_frame;
}

std::string best_evidence(const Comparison& comparison) {
    const Verdict& verdict = comparison.verdict;
    // These touch whatever field comes first.
    if (verdict.cause == Cause::input_differs || verdict.mechanism == Mechanism::float_mode) return {};
    std::vector<std::string> rows;
    for (const SetupRow& row : comparison.setup) {
        if (row.part == SetupPart::must_match && row.differs) rows.push_back(row.name);
    }
    if (!rows.empty()) return fmt::format("{}", fmt::join(rows, ","));

    // Where the surroundings are at fault, a variable only carries the fault, and is not proven in every match.
    const bool has_line = verdict.location && is_the_guilty_line(*verdict.location, comparison);
    std::string variable = proven_variable(verdict);
    if (!variable.empty() && (verdict.mechanism == Mechanism::none || !has_line)) return variable;
    if (has_line) return lasting_name_of(*verdict.location);
    if (!comparison.first_diverging_frame) return comparison.first_event_mismatch ? "events" : "checksum";

    std::vector<std::string> parts{kind_of_entity(comparison)};
    if (verdict.location) parts.push_back(without_parameters(verdict.location->function));
    const FieldDiff* field = leading_field(comparison);
    if (verdict.cause == Cause::undetermined && field && field->change != Change::value)
        parts.emplace_back(name_of(field->change));
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, ":"));
}

}  // namespace

std::string signature_of(const Comparison& comparison) {
    if (!comparison.diverged) return {};
    const Verdict& verdict = comparison.verdict;
    std::string text(verdict.mechanism == Mechanism::none ? name_of(verdict.cause) : name_of(verdict.mechanism));
    if (const std::string evidence = best_evidence(comparison); !evidence.empty()) text += ':' + evidence;
    if (text.size() <= longest_signature) return text;
    return fmt::format("{}{:08x}", abridged(text, longest_signature - 16),
                       detail::hash_bytes(detail::bytes_of(text)) >> 32);
}

std::string describe_bug(const Comparison& comparison) {
    const Verdict& verdict = comparison.verdict;
    if (std::string blamed = blame_sentence(verdict); !blamed.empty()) return blamed;
    const std::string entity = best_evidence(comparison).empty() ? "" : kind_of_entity(comparison);
    std::string text = !meaning_of(verdict).empty()       ? capitalised(meaning_of(verdict))
                       : comparison.first_diverging_frame ? "The cause is not known"
                       : comparison.first_event_mismatch  ? "The events differ while the states agree"
                                                          : "The game's checksums differ while the states agree";
    if (verdict.location && is_the_guilty_line(*verdict.location, comparison)) {
        const bool is_a_draw = verdict.location->how == How::record && parts_at_a_draw(comparison);
        return fmt::format("{}. {} {}.", text, is_a_draw ? "The random draws part at" : "It shows at",
                           describe_with_function(*verdict.location));
    }
    if (entity.empty()) return text + '.';
    const std::string function = verdict.location ? without_parameters(verdict.location->function) : "";
    return fmt::format("{}. It first shows in `{}`{}.", text, entity,
                       function.empty() ? "" : ", by way of " + function);
}

}  // namespace forkpoint::analysis
