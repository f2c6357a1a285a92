#include "inspector/model/trait_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/traits.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t most_functions_named = 8;

struct TraitText {
    std::string_view key;
    std::string_view subject;
    std::string_view fix;
};

constexpr TraitText trait_texts[] = {
    {formats::trait::fused_multiply_add, "fused multiply-add",
     "Switch fused multiply-add off on every platform, in the libraries that the tick uses too: -ffp-contract=off, or "
     "/fp:precise without /fp:contract. GCC has it on by default wherever the processor has the instruction."},
    {formats::trait::float_expressions, "the order and precision of float expressions",
     "Build the tick without -ffast-math, -Ofast and /fp:fast. On 32-bit x86, add -msse2 -mfpmath=sse."},
    {formats::trait::long_double, "the precision of long double", "Use double, and no literals like 1.0L."},
    {formats::trait::float_to_int, "float-to-int casts that are out of range",
     "Clamp the number to the integer's range before the cast, and rule out NaN. To wrap a negative number into an "
     "unsigned type, cast it to a signed one first. -fsanitize=float-cast-overflow finds the others."},
    {formats::trait::nan_sign, "the sign of a new NaN",
     "Keep NaN out of the state: look for a division of zero by zero, or the root of a negative number."},
    {formats::trait::char_sign, "the sign of char",
     "Use int8_t or uint8_t for small numbers, or build every platform with -fsigned-char."},
    {formats::trait::long_width, "the width of long",
     "Use int32_t or int64_t in place of long, in literals like 1L too."},
    {formats::trait::argument_order, "the order in which arguments are evaluated",
     "Give each call that draws a random number or changes the world a statement of its own."},
    {"standard_library", "the standard library",
     "Use no standard distribution, shuffle, hash table or rand() in the tick, and sort with a key that has no ties."},
    {formats::trait::math_prefix, "",
     "Ship one implementation of the function with the game, built without fused multiply-add. Or use a table of "
     "constants, or fixed point. Only +, -, *, / and sqrt round alike everywhere."},
};

const TraitText& text_of_trait(std::string_view key) {
    const auto* found = std::ranges::find(trait_texts, key, &TraitText::key);
    return found == std::end(trait_texts) ? found[-1] : *found;
}

std::string function_in(std::string_view key) {
    return key.starts_with(formats::trait::math_prefix) ? std::string(key.substr(formats::trait::math_prefix.size()))
                                                        : "";
}

}  // namespace

std::string describe_differences(std::span<const BuildDifference> differences) {
    std::vector<std::string> subjects;
    std::vector<std::string> functions;
    for (const BuildDifference& difference : differences) {
        if (std::string function = function_in(difference.name); !function.empty()) {
            functions.push_back(std::move(function));
        } else {
            subjects.emplace_back(text_of_trait(difference.name).subject);
        }
    }
    if (functions.size() > most_functions_named) {
        // Those that games call most come first.
        const auto rank = [](const std::string& name) {
            constexpr std::string_view common[] = {"sin", "sinf", "cos", "cosf", "pow", "powf", "atan2", "atan2f"};
            return std::ranges::find(common, name) - std::begin(common);
        };
        std::ranges::stable_sort(functions, {}, rank);
        const auto more = static_cast<std::int64_t>(functions.size() - most_functions_named + 1);
        functions.resize(most_functions_named);
        functions.back() = counted(more, "more function");
    }
    if (!functions.empty()) subjects.push_back("the results of " + listed(functions));
    return listed(subjects);
}

std::string describe_operation(const Operation& operation) {
    if (operation.operand) return fmt::format("casts {:g} to an integer", *operation.operand);
    if (operation.trait == formats::trait::char_sign) return "widens a signed byte";
    if (operation.trait == formats::trait::long_double) return "computes with a long double";
    const std::string function = function_in(operation.trait);
    return function.empty() ? "multiplies and adds" : "calls " + function;
}

std::string_view fix_for_trait(std::string_view trait) {
    return text_of_trait(trait).fix;
}

}  // namespace forkpoint::analysis
