#include "inspector/model/blame_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/base/folders.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t most_variables_named = 3;
constexpr std::size_t longest_variable_name = 80;
constexpr std::size_t longest_value_told = 24;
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
        items.push_back(quoted_name(*variable));
        if (!variable->declared || variable->declared->file.empty()) continue;
        const std::string& file = variable->declared->file;
        items.back() += fmt::format(" ({}:{})", file.substr(file.find_last_of("/\\") + 1), variable->declared->line);
    }
    if (named < variables.size()) items.push_back(fmt::format("{} more", variables.size() - named));
    return listed(items);
}

/// Whether its two values are short enough for a sentence. The table of variables has the others.
bool has_values_to_tell(const Variable& variable) {
    const auto is_short = [](const std::string& value) { return value.size() <= longest_value_told; };
    return variable.values.size() > 1 && variable.values[0] != variable.values[1] &&
           std::ranges::all_of(variable.values, is_short);
}

/// "Tick 211 reads it at ai.c:93: 4 on a straight run, 9 after B's rollback from 209."
std::string tell_of_read(const Variable& variable, const std::string& subject, const Contrast& runs) {
    const std::string values =
        has_values_to_tell(variable)
            ? fmt::format("{} {}, {} {}", variable.values[0], runs.good, variable.values[1], runs.bad)
            : fmt::format("one value {}, another {}", runs.good, runs.bad);
    if (!variable.read_at) return fmt::format("Before tick {} {} holds {}.", runs.tick, subject, values);
    return fmt::format("Tick {} reads {} at {}: {}.", runs.tick, subject, describe(*variable.read_at), values);
}

std::string tell_of_transplant(const Variables& proven, const Contrast& runs, const Comparison& comparison) {
    // Where the peers went wrong alike before they parted, the experiment was about that earlier state.
    const std::string effect = comparison.first_diverging_frame.value_or(runs.tick + 1) == runs.tick + 1
                                   ? "the desync is gone"
                                   : fmt::format("both runs give the same state {}", runs.tick + 1);
    if (proven.size() > 1) return fmt::format("With the values that they have {}, {}.", runs.good, effect);
    const Variable& variable = *proven.front();
    const bool is_repeated = has_values_to_tell(variable) && variable.values[0].size() <= longest_value_repeated &&
                             variable.values[0].find(' ') == std::string::npos;
    const Cause cause = comparison.verdict.cause;
    const bool was_lost = cause == Cause::snapshot_incomplete || cause == Cause::unsafe_query;
    return fmt::format("With {} {}, {}.", is_repeated ? variable.values[0] : "the first",
                       was_lost ? "put back" : "in both", effect);
}

/// The function of another library, such as rand(), inside which it happens. Empty if there is none.
std::string library_call_at(const Location& location) {
    const auto own = std::ranges::find(location.stack, false, &Location::foreign);
    if (own == location.stack.begin() || std::prev(own)->module == location.module) return {};
    return abridged(std::prev(own)->function, longest_variable_name);
}

std::string tell_of_line(const Location& location, const Contrast& runs) {
    const std::string place = describe_with_function(location);
    if (location.how == How::record) return {};
    if (runs.bad.empty()) {
        return location.how == How::write ? fmt::format("Tick {} writes the field at {}.", runs.tick, place)
                                          : fmt::format("The line to look at in tick {} is {}.", runs.tick, place);
    }
    if (location.how == How::write) return fmt::format("In tick {}, a write that differs is at {}.", runs.tick, place);
    const std::string call = library_call_at(location);
    return fmt::format("Tick {} {} at {}{}.", runs.tick,
                       location.how == How::read ? "reads a value that differs" : "takes another branch", place,
                       call.empty() ? "" : ", inside its call of " + call);
}

/// Members that are merely left out of the state are not worth the words beside anything that was seen.
std::string tell_of_candidates(const Verdict& verdict) {
    Variables candidates = variables_of(verdict, false);
    const auto is_unseen = [](const Variable* each) { return !each->read_at && each->values.empty(); };
    const How how = verdict.location ? verdict.location->how : How::record;
    if (verdict.mechanism != Mechanism::none || how == How::read || how == How::branch ||
        !std::ranges::all_of(candidates, is_unseen))
        std::erase_if(candidates, is_unseen);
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
        if (verdict.cause == Cause::snapshot_incomplete) {
            const bool on_joining = verdict.has("adoption-reproduces") && !verdict.has("schedule-reproduces");
            return fmt::format("{} {}.", on_joining ? "The state that a peer is sent lacks" : "A load does not restore",
                               names);
        }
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
        if (verdict.mechanism == Mechanism::float_mode && verdict.contrast)
            sentences.push_back(
                fmt::format("A replay misses the peer's result {}, and gives it {}.", runs.good, runs.bad));
        sentences.push_back(tell_of_candidates(verdict));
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
