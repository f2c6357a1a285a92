#pragma once

#include <compare>
#include <concepts>
#include <forkpoint/fields.hpp>

namespace forkpoint {

/// A signed 32-bit number with 8 fractional bits. Every operation is defined for every input and gives the same
/// bits everywhere: a result that does not fit wraps.
class Fixed {
public:
    static constexpr int fraction_bits = 8;

    constexpr Fixed() = default;
    static constexpr Fixed from_raw(std::int32_t raw) { return wrap(raw); }
    static constexpr Fixed from_int(std::int32_t whole) { return wrap(std::int64_t{whole} << fraction_bits); }
    /// Rounds towards zero. Division by zero gives the largest value of the numerator's sign, and 0 / 0 is 0.
    static constexpr Fixed ratio(std::int32_t numerator, std::int32_t denominator) {
        if (denominator != 0) return wrap((std::int64_t{numerator} << fraction_bits) / denominator);
        if (numerator == 0) return {};
        return wrap(numerator > 0 ? INT32_MAX : INT32_MIN);
    }
    /// These would silently lose the fraction. Write ratio(3, 2) for 1.5.
    template <std::floating_point Real>
    static Fixed from_int(Real) = delete;
    template <class A, class B>
        requires std::floating_point<A> || std::floating_point<B>
    static Fixed ratio(A, B) = delete;

    constexpr std::int32_t raw() const { return raw_; }
    /// Rounds down.
    constexpr std::int32_t to_int() const { return raw_ >> fraction_bits; }
    /// Exact. For drawing.
    constexpr double to_double() const { return raw_ / double{1 << fraction_bits}; }

    friend constexpr Fixed operator+(Fixed a, Fixed b) { return wrap(std::int64_t{a.raw_} + b.raw_); }
    friend constexpr Fixed operator-(Fixed a, Fixed b) { return wrap(std::int64_t{a.raw_} - b.raw_); }
    friend constexpr Fixed operator-(Fixed a) { return Fixed{} - a; }
    /// Rounds down.
    friend constexpr Fixed operator*(Fixed a, Fixed b) {
        return wrap((std::int64_t{a.raw_} * b.raw_) >> fraction_bits);
    }
    /// As ratio().
    friend constexpr Fixed operator/(Fixed a, Fixed b) { return ratio(a.raw_, b.raw_); }
    constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
    constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
    constexpr Fixed& operator*=(Fixed other) { return *this = *this * other; }
    constexpr Fixed& operator/=(Fixed other) { return *this = *this / other; }
    constexpr auto operator<=>(const Fixed&) const = default;

    friend constexpr Fixed abs(Fixed a) { return a.raw_ < 0 ? -a : a; }
    /// Rounds down. The root of a negative number is 0.
    friend constexpr Fixed sqrt(Fixed a) {
        return a.raw_ < 0 ? Fixed{} : root_of(static_cast<std::uint64_t>(a.raw_) << fraction_bits);
    }
    /// The root of a*a + b*b, rounded down, with no overflow on the way.
    friend constexpr Fixed hypot(Fixed a, Fixed b) {
        return root_of(static_cast<std::uint64_t>(std::int64_t{a.raw_} * a.raw_) +
                       static_cast<std::uint64_t>(std::int64_t{b.raw_} * b.raw_));
    }

private:
    static constexpr Fixed wrap(std::int64_t raw) {
        Fixed result;
        result.raw_ = static_cast<std::int32_t>(raw);
        return result;
    }
    static constexpr Fixed root_of(std::uint64_t raw_square) {
        std::uint64_t root = 0;
        for (std::uint64_t bit = std::uint64_t{1} << 31; bit != 0; bit >>= 1) {
            if ((root | bit) * (root | bit) <= raw_square) root |= bit;
        }
        return wrap(static_cast<std::int64_t>(root));
    }

    std::int32_t raw_ = 0;
};

template <>
struct detail::Codec<Fixed> : PlainCodec<Fixed> {
    static Type describe(SchemaBuilder& /*builder*/) {
        return {.kind = Kind::fixed, .width = sizeof(Fixed), .fraction_bits = Fixed::fraction_bits};
    }
};

/// A position or a direction in fixed point.
struct Point {
    Fixed x;
    Fixed y;

    friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Point operator*(Point a, Fixed factor) { return {a.x * factor, a.y * factor}; }
    friend constexpr Point operator/(Point a, Fixed divisor) { return {a.x / divisor, a.y / divisor}; }
    constexpr Point& operator+=(Point other) { return *this = *this + other; }
    constexpr Point& operator-=(Point other) { return *this = *this - other; }
    constexpr bool operator==(const Point&) const = default;

    friend constexpr Fixed dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
    friend constexpr Fixed length(Point a) { return hypot(a.x, a.y); }
    /// Wraps from a distance of 2,896 on; length() does not.
    friend constexpr Fixed distance_squared(Point a, Point b) { return dot(a - b, a - b); }
};
FORKPOINT_FIELDS(Point, x, y)

}  // namespace forkpoint
