#include "recorder/platform/fingerprint.hpp"

#include <fmt/format.h>
#include <forkpoint/detail/arithmetic.h>
#include <forkpoint/detail/math_functions.h>

#include <array>
#include <cmath>
#include <forkpoint/detail/hash.hpp>
#include <limits>
#include <numbers>
#include <vector>

#include "formats/base/traits.hpp"
#include "formats/json/default_floats.hpp"

namespace forkpoint::detail {
namespace {

using Operands = std::array<double, 3>;

/// Two good libraries may round only one result in a few hundred apart.
constexpr std::uint64_t arguments_tried = 1024;

double answer(Arithmetic game, int question, const Operands& in) {
    double out = 0;
    if (game(question, in.data(), &out) == 0) forkpoint_detail_math_function(question, in.data(), &out);
    return out;
}

/// In (0, 1), with all bits in use. Like all that follows, it takes no more than one rounding on any machine.
double fraction(std::uint64_t index) {
    return static_cast<double>((index * 0x9E3779B97F4A7C15) >> 11 | 1) * 0x1p-53;
}

/// Within the function's domain, and of the sizes that games use. Recordings hold hashes of the results, so these
/// never change.
Operands arguments_for(std::string_view function, std::uint64_t index) {
    const double x = fraction(index + 1);
    const double y = fraction((index + 1) * (index + 7));
    const double sign = index % 2 == 0 ? 1 : -1;
    const auto scale = static_cast<double>(1U << (index / 2 % 8));
    if (function == "asin" || function == "acos") return {sign * x};
    if (function == "pow") return {x * scale, sign * y * 4};
    if (function.starts_with("log")) return {x * scale};
    if (function.starts_with("exp") || function == "tanh") return {sign * x * scale / 4};
    // Near a multiple of a right angle, a result shows how many digits of pi the library has.
    if (index <= 16) return {static_cast<double>(index) * (std::numbers::pi / 2), y};
    return {sign * x * scale, y * 16};
}

std::string hash_of_results(Arithmetic game, int question, std::string_view function) {
    std::vector<double> results(arguments_tried);
    for (std::uint64_t index = 0; index < arguments_tried; ++index)
        results[index] = answer(game, question, arguments_for(function, index));
    return fmt::format("{:08x}", hash_bytes(std::as_bytes(std::span(results))) >> 32);
}

}  // namespace

std::map<std::string, std::string> arithmetic_of(Arithmetic game) {
    namespace trait = formats::trait;
    if (!game) return {};
    const formats::json::DefaultFloats no_traps;
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const auto keeps = [&](double tiny) { return answer(game, FORKPOINT_DETAIL_ADD_AND_SUBTRACT, {1, tiny}) != 0; };
    const bool fuses = answer(game, FORKPOINT_DETAIL_MULTIPLY_ADD, {1 + 0x1p-40, 1 - 0x1p-40, -1}) != 0;
    const bool is_negative = std::signbit(answer(game, FORKPOINT_DETAIL_SUBTRACT, {infinity, infinity}));
    return {
        {trait::fused_multiply_add, fuses ? "on" : "off"},
        {trait::float_expressions, keeps(0x1p-100)  ? "reordered"
                                   : keeps(0x1p-60) ? "extra precision"
                                                    : "as written"},
        {trait::float_to_int,
         fmt::format("(int)3e9 is {:.0f}, (unsigned)-1.0 is {:.0f}", answer(game, FORKPOINT_DETAIL_TO_INT, {3e9}),
                     answer(game, FORKPOINT_DETAIL_TO_UNSIGNED, {-1}))},
        {trait::long_double,
         fmt::format("{:.0f} bits of precision", answer(game, FORKPOINT_DETAIL_DIGITS_OF_LONG_DOUBLE, {}))},
        {trait::nan_sign, is_negative ? "negative" : "positive"},
        {trait::char_sign, answer(game, FORKPOINT_DETAIL_TO_CHAR, {200}) < 0 ? "signed" : "unsigned"},
        {trait::long_width, fmt::format("{:.0f} bits", answer(game, FORKPOINT_DETAIL_BITS_OF_LONG, {}))},
        {trait::argument_order,
         answer(game, FORKPOINT_DETAIL_TWO_ARGUMENTS, {}) == 12 ? "left to right" : "right to left"},
    };
}

std::map<std::string, std::string> math_functions_of(Arithmetic game) {
    if (!game) return {};
    const formats::json::DefaultFloats no_traps;
    std::map<std::string, std::string> entries;
    const auto add = [&](int question, std::string_view function) {
        const std::string key = fmt::format("{}{}", formats::trait::math_prefix, function);
        entries[key] = hash_of_results(game, question, function);
        entries[key + 'f'] = hash_of_results(game, question + 1, function);
    };
#define FORKPOINT_ADD_FUNCTION(question, name) add(question, #name);
    FORKPOINT_DETAIL_MATH_FUNCTIONS(FORKPOINT_ADD_FUNCTION, FORKPOINT_ADD_FUNCTION)
#undef FORKPOINT_ADD_FUNCTION
    return entries;
}

}  // namespace forkpoint::detail
