#include "formats/json/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

namespace forkpoint::formats::json {
namespace {

/// Printers choose differently among the texts of up to this many digits that restore a double.
constexpr std::size_t double_digits = std::numeric_limits<double>::max_digits10;
/// The exact value of a double has no more digits.
constexpr std::size_t longest_double = 767;
/// With more zeros than these around its digits, a kept number is spelled with an exponent.
constexpr std::int64_t most_padding = 40;

template <class T>
std::optional<T> all_of_text(std::string_view text) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<Number> whole_number(std::string_view text) {
    if (!text.starts_with('-')) return all_of_text<std::uint64_t>(text);
    const auto negative = all_of_text<std::int64_t>(text);
    return negative == 0 ? std::optional<Number>(-0.0) : negative;
}

/// The magnitude 0.digits * 10^point. The digits neither begin nor end with a zero.
struct Decimal {
    std::string digits;
    std::int64_t point = 0;
    bool operator==(const Decimal&) const = default;
};

std::optional<Decimal> decimal_of(std::string_view text) {
    const auto all_digits = [](std::string_view part) {
        return !part.empty() && std::ranges::all_of(part, [](char c) { return c >= '0' && c <= '9'; });
    };
    Decimal decimal;
    if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
        const auto exponent = all_of_text<std::int32_t>(text.substr(mark + (text.substr(mark + 1, 1) == "+" ? 2 : 1)));
        if (!exponent) return {};
        decimal.point = *exponent;
        text = text.substr(0, mark);
    }
    const std::string_view whole = text.substr(0, text.find('.'));
    if (!all_digits(whole)) return {};
    decimal.digits = whole;
    if (whole.size() < text.size()) {
        if (!all_digits(text.substr(whole.size() + 1))) return {};
        decimal.digits += text.substr(whole.size() + 1);
    }
    const std::size_t zeros = decimal.digits.find_first_not_of('0');
    if (zeros == std::string::npos) return Decimal();
    decimal.point += std::ssize(whole) - static_cast<std::int64_t>(zeros);
    decimal.digits.erase(decimal.digits.find_last_not_of('0') + 1).erase(0, zeros);
    // Its exponent must be one that can be read again.
    if (!std::in_range<std::int32_t>(decimal.point - std::ssize(decimal.digits))) return {};
    return decimal;
}

Decimal rounded(double magnitude, std::size_t digits) {
    char text[longest_double + 16];
    const int precision = static_cast<int>(std::min(digits, longest_double)) - 1;
    const char* end = std::to_chars(text, text + sizeof text, magnitude, std::chars_format::scientific, precision).ptr;
    return decimal_of({text, end}).value_or(Decimal());
}

/// Whether some printer could have written these digits for this double.
bool explains(double magnitude, const Decimal& decimal, bool written_out) {
    const std::size_t count = decimal.digits.size();
    if (count <= double_digits) return true;
    // The zeros at the end of a whole number are digits like the others.
    if (written_out && decimal.point >= std::ssize(decimal.digits))
        return rounded(magnitude, longest_double) == decimal;
    if (rounded(magnitude, count) == decimal) return true;
    // JavaScript and .NET round a tie up, where C rounds it to even.
    Decimal tie = decimal;
    --tie.digits.back();
    tie.digits += '5';
    return rounded(magnitude, longest_double) == tie;
}

/// Whether the text has a fraction, and no more digits than a double: nearly every float in a log.
bool is_short_fraction(std::string_view text) {
    std::size_t digits = 0;
    bool after_point = false;
    bool fraction = false;
    for (const char c : text) {
        if (c == 'e' || c == 'E') break;
        const bool nonzero = c >= '1' && c <= '9';
        if (nonzero || (c == '0' && digits > 0)) ++digits;
        fraction = fraction || (nonzero && after_point);
        after_point = after_point || c == '.';
    }
    return fraction && digits <= double_digits;
}

std::string spelled(const Decimal& decimal) {
    const std::string& digits = decimal.digits;
    const std::int64_t point = decimal.point;
    const std::int64_t count = std::ssize(digits);
    const auto zeros = [](std::int64_t many) { return std::string(static_cast<std::size_t>(many), '0'); };
    if (point < -most_padding || point > count + most_padding) return fmt::format("{}e{}", digits, point - count);
    if (point >= count) return digits + zeros(point - count);
    if (point <= 0) return "0." + zeros(-point) + digits;
    return std::string(digits).insert(static_cast<std::size_t>(point), 1, '.');
}

}  // namespace

std::optional<Number> read_number(std::string_view text) {
    if (auto whole = whole_number(text)) return whole;
    if (const auto real = is_short_fraction(text) ? all_of_text<double>(text) : std::nullopt) return *real;
    const bool negative = text.starts_with('-');
    const std::string_view magnitude = text.substr(negative ? 1 : 0);
    if (magnitude == "NaN") return std::numeric_limits<double>::quiet_NaN();
    if (magnitude == "Infinity" || magnitude == "Inf") return negative ? -HUGE_VAL : HUGE_VAL;
    const std::optional<Decimal> decimal = decimal_of(magnitude);
    if (!decimal) return {};

    const std::optional<double> real = all_of_text<double>(text);
    const std::int64_t count = std::ssize(decimal->digits);
    const bool written_out = text.find_first_of("eE") == std::string_view::npos;
    // A printer of doubles ends such a number with zeros or an exponent, so this is a wider type's whole number.
    if (written_out && count > std::numeric_limits<double>::digits10 && decimal->point == count) {
        if (auto whole = whole_number(text.substr(0, text.find('.')))) return whole;
    }
    if (real && explains(std::abs(*real), *decimal, written_out)) return *real;
    std::string kept = (negative ? "-" : "") + spelled(*decimal);
    if (auto whole = whole_number(kept)) return whole;
    return kept;
}

}  // namespace forkpoint::formats::json
