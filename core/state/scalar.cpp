#include "core/state/scalar.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <forkpoint/detail/hash.hpp>
#include <limits>

namespace forkpoint::detail {
namespace {

/// How far rounding alone is taken to move a result in one tick.
constexpr std::uint64_t rounding_ulps = 16;
/// Near zero, cancellation leaves the error of much larger operands: this many times the type's epsilon.
constexpr int noise_epsilons = 64;

using Outcome = std::optional<ScalarDifference>;

Outcome differs_unless(bool equal) {
    return equal ? Outcome() : ScalarDifference{};
}

bool is_number(const Value& value) {
    return value.shape() == Shape::integer || value.shape() == Shape::real || value.shape() == Shape::fixed;
}

bool is_single(const Value& value) {
    return value.shape() == Shape::real && value.width() == sizeof(float);
}

template <class Real>
Outcome compare_reals(Real a, Real b) {
    using Bits = std::conditional_t<sizeof(Real) == sizeof(std::uint32_t), std::uint32_t, std::uint64_t>;
    if (std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b)) return std::nullopt;
    if (std::isnan(a) || std::isnan(b)) return ScalarDifference{};
    const auto rank = [](Real real) {
        constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
        const auto bits = std::bit_cast<Bits>(real);
        return static_cast<Bits>((bits & sign) != 0 ? ~bits : bits | sign);
    };
    const std::uint64_t ulps = std::max(rank(a), rank(b)) - std::min(rank(a), rank(b));
    const double difference = std::abs(static_cast<double>(a) - static_cast<double>(b));
    if (!std::isfinite(difference)) return ScalarDifference{Change::value, ulps};
    // Smallness alone says nothing, as a game may count in millionths: the leading half of the digits must agree too.
    const bool noise = difference <= noise_epsilons * std::numeric_limits<Real>::epsilon() &&
                       ulps <= std::uint64_t{1} << (std::numeric_limits<Real>::digits / 2);
    return ScalarDifference{Change::value, ulps, ulps <= rounding_ulps || noise, difference};
}

Outcome apart_by(double difference) {
    return ScalarDifference{.difference = difference};
}

std::uint64_t magnitude_of(const Value& whole) {
    return whole.negative() ? 0 - whole.extended_bits() : whole.bits();
}

/// Subtracts before converting, since neighbours beyond 2^53 are the same double.
double distance_of_wholes(const Value& a, const Value& b) {
    const std::uint64_t x = magnitude_of(a);
    const std::uint64_t y = magnitude_of(b);
    if (a.negative() != b.negative()) return static_cast<double>(x) + static_cast<double>(y);
    return static_cast<double>(std::max(x, y) - std::min(x, y));
}

bool fits_single(double number) {
    return std::abs(number) <= std::numeric_limits<float>::max();
}

bool is_widened_single(double number) {
    return fits_single(number) && static_cast<float>(number) == number;
}

/// Whether the number is a whole one that no double holds exactly.
bool beyond_double(const Value& value) {
    if (value.shape() == Shape::real) return false;
    const std::uint64_t magnitude = magnitude_of(value);
    return magnitude != 0 &&
           64 - std::countl_zero(magnitude) - std::countr_zero(magnitude) > std::numeric_limits<double>::digits;
}

Outcome compare_numbers(const Value& a, const Value& b) {
    const double x = *a.number();
    const double y = *b.number();
    if (a.shape() != Shape::real && b.shape() != Shape::real) {
        const auto scale = [](const Value& v) { return v.shape() == Shape::fixed ? v.type().fraction_bits : 0; };
        if (scale(a) != scale(b) && !is_json(a) && !is_json(b)) return x == y ? Outcome() : apart_by(std::abs(x - y));
        if (a.extended_bits() == b.extended_bits() && a.negative() == b.negative()) return std::nullopt;
        return apart_by(std::ldexp(distance_of_wholes(a, b), -static_cast<int>(std::max(scale(a), scale(b)))));
    }
    if (is_single(a) && is_single(b)) {
        if (a.bits() == b.bits()) return std::nullopt;
        if (std::isnan(x) || std::isnan(y)) return ScalarDifference{};
        return compare_reals(static_cast<float>(x), static_cast<float>(y));
    }
    // JSON holds a float by the shortest decimal that gives it back, which as a double is another number.
    const bool single_and_json = (is_single(a) && is_json(b)) || (is_single(b) && is_json(a));
    if (single_and_json && fits_single(x) && fits_single(y)) {
        return compare_reals(static_cast<float>(x), static_cast<float>(y));
    }
    // A game's floats are widened on their way into JSON, which makes 2^29 ULPs of one.
    if (is_json(a) && is_json(b) && x != y && is_widened_single(x) && is_widened_single(y)) {
        const Outcome narrow = compare_reals(static_cast<float>(x), static_cast<float>(y));
        if (narrow && narrow->ulps <= rounding_ulps) return narrow;
    }
    const Outcome outcome = compare_reals(x, y);
    return outcome ? outcome : differs_unless(!beyond_double(a) && !beyond_double(b));
}

/// Bytes, NaN and the infinities are strings in JSON.
bool written_as(const Value& typed, const Value& json) {
    return (typed.shape() == Shape::bytes || (typed.shape() == Shape::real && !std::isfinite(*typed.number()))) &&
           is_json(json) && json.shape() == Shape::text;
}

}  // namespace

std::optional<ScalarDifference> compare_scalars(const Value& a, const Value& b) {
    if (is_number(a) && is_number(b)) return compare_numbers(a, b);
    if (written_as(a, b) || written_as(b, a)) return differs_unless(a.json() == b.json());
    if (a.shape() != b.shape()) return ScalarDifference{Change::type};
    if (a.shape() == Shape::null) return differs_unless(a.wrapping() == b.wrapping() || is_json(a) != is_json(b));
    return differs_unless(a.bits() == b.bits() && text_of(a.content()) == text_of(b.content()));
}

std::uint64_t scalar_token(const Value& value) {
    switch (value.shape()) {
        case Shape::integer:
        case Shape::fixed: return value.extended_bits();
        case Shape::text: return hash_bytes(value.content());
        case Shape::bytes: return hash_bytes(bytes_of(hex_text(value.content())));
        case Shape::real: {
            const double number = *value.number();
            const bool whole = std::abs(number) < 0x1p63 && number == std::trunc(number);
            if (whole) return static_cast<std::uint64_t>(static_cast<std::int64_t>(number));
            [[fallthrough]];
        }
        default: return hash_bytes(bytes_of(value.json()), 1);
    }
}

}  // namespace forkpoint::detail
