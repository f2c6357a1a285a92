#include "inspector/model/blame_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/base/folders.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t longest_variable_name = 80;
constexpr std::size_t longest_value_told = 40;
/// A longer value is not said twice.
constexpr std::size_t longest_value_repeated = 12;

using Variables = std::vector<const Variable*>;

Variables variables_of(const Verdict& verdict, bool proven) {
    Variables found;
    for (const Variable& variable : verdict.variables) {
        if (variable.proven == proven) found.push_back(&variable);
    }
    return found;
}

/// "`next_turn` (ai.c:88), `mood` (ai.c:89) and 4 more".
std::string listed_variables(const Variables& variables) {
    const std::size_t named = variables.size() <= most_variables_named ? variables.size() : most_variables_named - 1;
    std::vector<std::string> items;
    for (const Variable* variable : std::span(variables).first(named)) {
        const bool has_line = variable->declared && !variable->declared->file.empty();
        items.push_back(quoted_name(*variable) + (has_line ? " (" + describe(*variable->declared) + ")" : ""));
    }
    if (named < variables.size()) items.push_back(fmt::format("{} more", variables.size() - named));
    return listed(items);
}

bool has_two_values(const Variable& variable) {
    if (variable.values.size() < 2) return false;
    return abridged(variable.values[0], longest_value_told) != abridged(variable.values[1], longest_value_told);
}

/// "Tick 211 reads it at ai.c:93: 4 on a straight run, 9 after B's rollback from 209."
std::string tell_of_read(const Variable& variable, const std::string& subject, const Contrast& runs) {
    const std::string values = has_two_values(variable)
                                   ? fmt::format("{} {}, {} {}", abridged(variable.values[0], longest_value_told),
                                                 runs.good, abridged(variable.values[1], longest_value_told), runs.bad)
                                   : "";
    if (!variable.read_at)
        return values.empty() ? "" : fmt::format("Before tick {} {} is {}.", runs.tick, subject, values);
    return fmt::format("Tick {} reads {} at {}{}{}.", runs.tick, subject, describe(*variable.read_at),
                       values.empty() ? "" : ": ", values);
}

std::string tell_of_transplant(const Variables& proven, const Contrast& runs, const Comparison& comparison) {
    // Where the peers went wrong alike before they parted, the experiment was about that earlier state.
    const std::string effect = comparison.first_diverging_frame.value_or(runs.tick + 1) == runs.tick + 1
                                   ? "the desync is gone"
                                   : fmt::format("both runs give the same state {}", runs.tick + 1);
    if (proven.size() > 1) return fmt::format("With the values that they have {}, {}.", runs.good, effect);
    const Variable& variable = *proven.front();
    if (!has_two_values(variable) || variable.values[0].size() > longest_value_repeated)
        return fmt::format("With the value that it has {}, {}.", runs.good, effect);
    const Cause cause = comparison.verdict.cause;
    const bool was_lost = cause == Cause::snapshot_incomplete || cause == Cause::unsafe_query;
    return fmt::format("With {} {}, {}.", variable.values[0], was_lost ? "put back" : "in both", effect);
}

std::string tell_of_line(const Location& location, const Contrast& runs) {
    const std::string place = describe_with_function(location);
    switch (location.how) {
        case How::read:
            return runs.bad.empty() ? fmt::format("The line to look at in tick {} is {}.", runs.tick, place)
                                    : fmt::format("Tick {} reads a value that differs at {}.", runs.tick, place);
        case How::branch: return fmt::format("Tick {} takes another branch at {}.", runs.tick, place);
        case How::write: return fmt::format("Tick {} writes the field at {}.", runs.tick, place);
        case How::record: break;
    }
    return {};
}

std::string tell_of_candidates(const Variables& candidates) {
    if (candidates.empty()) return {};
    return fmt::format("{}, not proven: {}.", candidates.size() == 1 ? "A candidate" : "Candidates",
                       listed_variables(candidates));
}

}  // namespace

std::string quoted_name(const Variable& variable) {
    return '`' + abridged(variable.name, longest_variable_name) + '`';
}

Contrast contrast_in(const Comparison& comparison) {
    if (comparison.verdict.contrast) return *comparison.verdict.contrast;
    const auto& frame = comparison.first_diverging_frame;
    return {frame ? *frame - 1 : comparison.first_event_mismatch.value_or(0), "in one run", "in another"};
}

std::string blame_sentence(const Verdict& verdict) {
    const Variables proven = variables_of(verdict, true);
    if (proven.empty()) return {};
    const std::string names = listed_variables(proven);
    if (verdict.mechanism == Mechanism::none) {
        if (verdict.cause == Cause::snapshot_incomplete) return fmt::format("A load does not restore {}.", names);
        if (verdict.cause == Cause::build_differs) return fmt::format("The builds differ in {}.", names);
        if (verdict.cause == Cause::undetermined) return fmt::format("The tick depends on {}.", names);
    }
    return fmt::format("{}, through {}.", capitalised(meaning_of(verdict)), names);
}

std::string blame_details(const Comparison& comparison) {
    const Verdict& verdict = comparison.verdict;
    const Contrast runs = contrast_in(comparison);
    const Variables proven = variables_of(verdict, true);
    std::vector<std::string> sentences;
    const Location* named = verdict.location ? &*verdict.location : nullptr;
    if (proven.empty()) {
        if (named) sentences.push_back(tell_of_line(*named, runs));
        sentences.push_back(tell_of_candidates(variables_of(verdict, false)));
    } else {
        const auto read = std::ranges::find_if(proven, [](const Variable* each) { return each->read_at.has_value(); });
        const Variable& variable = **(read == proven.end() ? proven.begin() : read);
        sentences.push_back(tell_of_read(variable, proven.size() == 1 ? "it" : quoted_name(variable), runs));
        sentences.push_back(tell_of_transplant(proven, runs, comparison));
        if (variable.read_at) {
            named = &*variable.read_at;
        } else if (named) {
            sentences.push_back(tell_of_line(*named, runs));
        }
    }
    if (named) sentences.push_back(advice_on_debug_information(*named));
    std::erase(sentences, "");
    return fmt::format("{}", fmt::join(sentences, " "));
}

std::string advice_on_debug_information(const Location& location) {
    if (!location.file.empty()) return {};
    return fmt::format("For the line, build {} with -g, or put its debug file beside it.",
                       location.module.empty() ? "the game" : formats::shareable_source(location.module));
}

}  // namespace forkpoint::analysis
