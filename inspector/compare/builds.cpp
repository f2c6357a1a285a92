#include "inspector/compare/builds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/base/traits.hpp"
#include "inspector/model/trait_words.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

namespace trait = formats::trait;
using Differences = std::vector<BuildDifference>;

/// Cancellation can make this many of one within a tick.
constexpr std::uint64_t most_ulps_of_rounding = 1 << 12;

bool is_math_trait(std::string_view key) {
    return key.starts_with(trait::math_prefix);
}

bool is_about_rounding(std::string_view key) {
    return is_math_trait(key) || key == trait::fused_multiply_add || key == trait::float_expressions ||
           key == trait::long_double;
}

/// Whether two groups of agreeing peers have no value in common. What peers differ in and still agree explains nothing.
bool separates_groups(const BuildDifference& entry, const Comparison& comparison) {
    std::vector<std::set<std::string>> held;
    for (const std::vector<std::size_t>& group : comparison.groups) {
        std::set<std::string> values;
        for (const std::size_t side : group) {
            if (entry.values[side]) values.insert(*entry.values[side]);
        }
        const auto is_apart = [&](const auto& other) {
            return std::ranges::find_first_of(values, other) == values.end();
        };
        if (values.empty()) continue;
        if (std::ranges::any_of(held, is_apart)) return true;
        held.push_back(std::move(values));
    }
    return false;
}

/// In the order of formats::trait::all, and then the libraries.
Differences differing_traits(const Comparison& comparison, const Tracks& tracks) {
    if (comparison.conflict || !comparison.first_diverging_frame || comparison.sides.size() != tracks.size()) return {};
    std::vector<std::string> keys(std::begin(trait::all), std::end(trait::all));
    keys.emplace_back("standard_library");
    std::set<std::string> functions;
    for (const Track& track : tracks) {
        for (const auto& entry : track.info().environment) {
            if (is_math_trait(entry.first)) functions.insert(entry.first);
        }
    }
    keys.insert(keys.end(), functions.begin(), functions.end());
    Differences found;
    for (const std::string& key : keys) {
        BuildDifference entry{key};
        for (const Track& track : tracks) {
            const auto& environment = track.info().environment;
            const auto stated = environment.find(key);
            entry.values.push_back(stated == environment.end() ? std::nullopt : std::optional(stated->second));
        }
        if (separates_groups(entry, comparison)) found.push_back(std::move(entry));
    }
    return found;
}

/// How the fields of the first diverging state look.
class Signs {
public:
    explicit Signs(const Comparison& comparison) : comparison_(comparison) {
        if (comparison.fields_frame == comparison.first_diverging_frame && !comparison.fields_are_raw)
            fields_ = comparison.fields;
    }

    /// Whatever else differs may have followed from that.
    bool show_rounding() const {
        return comparison_.verdict.symptom != Symptom::random_draw && any([](const FieldDiff& diff) {
                   return diff.rounding || diff.ulps.value_or(UINT64_MAX) <= most_ulps_of_rounding;
               });
    }

    /// Whether the values alone point to it.
    bool point_to(std::string_view key) const {
        if (key == trait::long_double) return false;  // Few games have any.
        if (is_about_rounding(key) || show_rounding()) return is_about_rounding(key) && show_rounding();
        if (key == trait::nan_sign) return any(is_nan_everywhere);
        if (key == trait::float_to_int) return any(has_limit_of_an_integer);
        if (key == trait::char_sign) return any([](const FieldDiff& diff) { return diff.difference == 256; });
        if (key == trait::long_width) {
            return any([](const FieldDiff& diff) {
                return !diff.ulps && diff.difference > 0 && std::fmod(*diff.difference, 0x1p32) == 0;
            });
        }
        const TickAlignment* tick = telling_tick(comparison_);
        if (key == trait::argument_order) return tick && tick->draws_swapped;
        return comparison_.verdict.symptom == Symptom::order;
    }

    /// Whether something that the tick does could have left these values.
    bool allow(const Operation& operation) const {
        if (show_rounding()) return is_about_rounding(operation.trait);
        const bool is_off_by_one = any([](const FieldDiff& diff) { return !diff.ulps && diff.difference == 1; });
        if (is_about_rounding(operation.trait)) return is_off_by_one;
        // A negative number is out of range only for an unsigned type, of which ARM makes 0.
        const bool is_small_negative = operation.operand < 0 && operation.operand > -0x1p31;
        return !is_small_negative ||
               any([](const FieldDiff& diff) { return std::ranges::count(diff.values, "0") != 0; });
    }

private:
    template <class Test>
    bool any(const Test& test) const {
        return std::ranges::any_of(fields_, test, &FieldFinding::diff);
    }

    static bool is_nan_everywhere(const FieldDiff& diff) {
        return !diff.difference && std::ranges::all_of(diff.values, [](const std::optional<std::string>& value) {
            return value && (value->find("nan") < 2 || value->find("NaN") < 2);
        });
    }

    static bool has_limit_of_an_integer(const FieldDiff& diff) {
        constexpr std::string_view limits[] = {"-2147483648",          "2147483647",          "2147483648",
                                               "4294967295",           "9223372036854775807", "9223372036854775808",
                                               "-9223372036854775808", "18446744073709551615"};
        return std::ranges::any_of(diff.values, [&](const std::optional<std::string>& value) {
            return value && std::ranges::count(limits, *value) != 0;
        });
    }

    const Comparison& comparison_;
    std::span<const FieldFinding> fields_;
};

template <class Test>
Differences those_of(Differences differences, const Test& test) {
    std::erase_if(differences, [&](const BuildDifference& each) { return !test(each); });
    return differences;
}

const Operation* operation_for(const BuildDifference& difference, const std::optional<TracedTick>& traced) {
    if (!traced) return nullptr;
    const auto found = std::ranges::find(traced->operations, difference.name, &Operation::trait);
    return found == traced->operations.end() ? nullptr : &*found;
}

/// The values and the trace each narrow them down. The trace follows no branches, so any function that the tick
/// calls may still have a part.
Differences those_that_fit(const Differences& differing, const Signs& signs, const std::optional<TracedTick>& traced) {
    const auto is_shown = [&](const BuildDifference& each) {
        const bool is_idle = traced && is_about_rounding(each.name) && !operation_for(each, traced) &&
                             !traced->functions.contains(each.name);
        return signs.point_to(each.name) && !is_idle;
    };
    Differences used = those_of(differing, [&](const BuildDifference& each) {
        const Operation* operation = operation_for(each, traced);
        return operation && signs.allow(*operation);
    });
    for (const Differences& some : {those_of(used, is_shown), those_of(differing, is_shown)}) {
        if (!some.empty()) return some;
    }
    return used;
}

std::string values_by_side(const BuildDifference& difference, const Comparison& comparison) {
    std::vector<std::string> parts;
    for (std::size_t side = 0; side < difference.values.size(); ++side) {
        if (difference.values[side])
            parts.push_back(
                fmt::format("{} on {}", detail::quoted_text(*difference.values[side]), comparison.sides[side]));
    }
    return listed(parts);
}

void tell_of_fitting(Comparison& comparison, const std::optional<TracedTick>& traced) {
    Verdict& verdict = comparison.verdict;
    Differences untraced_functions;
    const auto tell = [&](std::span<const BuildDifference> some, const std::string& values, const std::string& more) {
        verdict.note("build-difference-fits",
                     fmt::format("The builds differ in {}{}, which {} the symptom.{}", describe_differences(some),
                                 values, verdict.cause == Cause::build_differs ? "fits" : "would fit", more));
    };
    for (BuildDifference& difference : verdict.build_differences) {
        const Operation* operation = operation_for(difference, traced);
        if (operation) difference.location = operation->place;
        if (is_math_trait(difference.name) && !operation) {
            untraced_functions.push_back(difference);
            continue;
        }
        tell({&difference, 1},
             is_math_trait(difference.name) ? "" : " (" + values_by_side(difference, comparison) + ")",
             operation ? fmt::format(" On its way to the field, the tick {} at {}.", describe_operation(*operation),
                                     describe_with_function(operation->place))
                       : "");
    }
    if (!untraced_functions.empty()) tell(untraced_functions, "", "");
}

/// The tick's own operations may be innocent, if it reads what was computed before it.
void tell_of_table(Verdict& verdict, const Differences& differing, const Location& table) {
    const auto may_have_filled_it = [&](const BuildDifference& each) {
        return is_about_rounding(each.name) && each.name != trait::long_double &&
               std::ranges::count(verdict.build_differences, each.name, &BuildDifference::name) == 0;
    };
    const Differences others = those_of(differing, may_have_filled_it);
    if (others.empty() || !std::ranges::all_of(verdict.build_differences, is_about_rounding, &BuildDifference::name))
        return;
    verdict.note("table-may-differ",
                 fmt::format("On its way to the field, the tick reads a table outside the state at {}. If that is "
                             "computed, it may carry a difference in {}.",
                             describe_with_function(table), describe_differences(others)));
}

void tell_of_all(Comparison& comparison, const Differences& differing) {
    std::string text =
        fmt::format("The builds differ in {}. The symptom singles out none of these.", describe_differences(differing));
    if (Signs(comparison).show_rounding()) {
        text +=
            " They may have acted before the tick, or a library may be built with fused multiply-add: a fingerprint "
            "has the flags of the file that opens the recorder.";
    }
    comparison.verdict.note("build-differences-open", std::move(text));
}

}  // namespace

bool differ_in_math(const detail::TrackInfo& a, const detail::TrackInfo& b) {
    return std::ranges::any_of(a.environment, [&](const auto& entry) {
        const auto other = b.environment.find(entry.first);
        return is_math_trait(entry.first) && other != b.environment.end() && other->second != entry.second;
    });
}

bool fingerprints_differ(const Comparison& comparison, const Tracks& tracks) {
    return !differing_traits(comparison, tracks).empty();
}

void name_build_differences(Comparison& comparison, const Tracks& tracks, const std::optional<TracedTick>& traced) {
    Verdict& verdict = comparison.verdict;
    verdict.build_differences.clear();
    std::erase_if(verdict.findings, [](const Finding& each) { return each.code == "build-difference-fits"; });
    if ((verdict.cause != Cause::build_differs && verdict.cause != Cause::undetermined) ||
        verdict.mechanism != Mechanism::none)
        return;
    const Differences differing = differing_traits(comparison, tracks);
    verdict.build_differences = those_that_fit(differing, Signs(comparison), traced);
    tell_of_fitting(comparison, traced);
    if (traced && traced->table) tell_of_table(verdict, differing, *traced->table);
    if (verdict.cause == Cause::build_differs && verdict.build_differences.empty() && !differing.empty())
        tell_of_all(comparison, differing);
}

}  // namespace forkpoint::analysis
