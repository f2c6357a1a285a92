#pragma once

// Predicts a number from its last five values. docs/format.md defines the result in integers.

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace forkpoint::formats::codec {

inline constexpr std::size_t highest_order = 5;
/// Compilers turn a loop of fixed length into vector instructions.
inline constexpr std::size_t batch_rows = 16;

template <class Word>
using Batch = std::array<Word, batch_rows>;
/// The latest values come first.
template <class Word>
using Past = std::array<Batch<Word>, highest_order>;

/// The next value of the polynomial through `value(0)`, the latest, to `value(order - 1)`.
template <std::size_t order, class Value>
auto polynomial_step(const Value& value) {
    if constexpr (order == 1) return value(0);
    if constexpr (order == 2) return 2 * value(0) - value(1);
    if constexpr (order == 3) return 3 * (value(0) - value(1)) + value(2);
    if constexpr (order == 4) return 4 * (value(0) + value(2)) - 6 * value(1) - value(3);
    if constexpr (order == 5) return 5 * (value(0) - value(3) + 2 * (value(2) - value(1))) + value(4);
}

template <std::size_t order, class Word>
Batch<Word> extrapolate_integers(const Past<Word>& past) {
    Batch<Word> next;
    for (std::size_t i = 0; i < batch_rows; ++i)
        next[i] = polynomial_step<order>([&](std::size_t age) { return past[age][i]; });
    return next;
}

/// The values become integers, in units of the last place of the largest. Floating-point instructions only stand in
/// for the shifts that SSE2 lacks, and no rounding or flushing mode can change what they give:
///
/// - A product with a power of two is exact unless it underflows, and then it truncates to 0 however it was rounded.
///   So does a denormal, whether or not it is read as 0.
/// - The sum is cut to as many bits as a significand has before it is converted, and its product is a normal number.
/// - Infinities and NaNs enter no operation.
template <std::size_t order, class Word>
Batch<Word> extrapolate_reals(const Past<Word>& past) {
    using Real = std::conditional_t<sizeof(Word) == sizeof(float), float, double>;
    using Signed = std::make_signed_t<Word>;
    constexpr int fraction = std::numeric_limits<Real>::digits - 1;
    constexpr Word one = Word{1} << fraction;
    constexpr Word bias = std::numeric_limits<Real>::max_exponent - 1;
    constexpr auto exponent_bits = static_cast<Signed>((2 * bias + 1) * one);
    constexpr auto lowest = static_cast<Signed>((fraction + 1) * one);
    constexpr auto highest = static_cast<Signed>((2 * bias - 14) * one);
    const auto mask = [](bool set) { return Word{0} - Word{set}; };

    Batch<Word> next;
    for (std::size_t i = 0; i < batch_rows; ++i) {
        const auto exponent_at = [&](std::size_t age) {
            return age < order ? static_cast<Signed>(past[age][i]) & exponent_bits : 0;
        };
        const auto larger = [](Signed a, Signed b) { return a > b ? a : b; };
        const Signed exponent = larger(larger(larger(exponent_at(0), exponent_at(1)), exponent_at(2)),
                                       larger(exponent_at(3), exponent_at(4)));
        const Word usable = mask(exponent >= lowest) & mask(exponent <= highest);
        const auto scale = std::bit_cast<Real>(((2 * bias + fraction) * one - static_cast<Word>(exponent)) & usable);
        const auto unit = std::bit_cast<Real>((static_cast<Word>(exponent) - fraction * one) & usable);
        const Word sum = polynomial_step<order>([&](std::size_t age) {
            return static_cast<Word>(static_cast<Signed>(std::bit_cast<Real>(past[age][i] & usable) * scale));
        });
        const auto size = static_cast<Signed>(sum) ^ (static_cast<Signed>(sum) >> (8 * sizeof(Word) - 1));
        const Word cut = (mask(size >= Signed{2 * one}) & 1) | (mask(size >= Signed{4 * one}) & 31);
        const Real value = static_cast<Real>(static_cast<Signed>(sum & ~cut)) * unit;
        next[i] = std::bit_cast<Word>(value) | (past[0][i] & ~usable);
    }
    return next;
}

struct Predictor {
    std::size_t order = 1;
    /// On the values of floats or doubles, and not on their bits.
    bool real = false;

    template <class Word>
    Batch<Word> operator()(const Past<Word>& past) const {
        switch (order) {
            case 2: return real ? extrapolate_reals<2>(past) : extrapolate_integers<2>(past);
            case 3: return real ? extrapolate_reals<3>(past) : extrapolate_integers<3>(past);
            case 4: return real ? extrapolate_reals<4>(past) : extrapolate_integers<4>(past);
            case 5: return real ? extrapolate_reals<5>(past) : extrapolate_integers<5>(past);
            default: return past[0];
        }
    }
};

}  // namespace forkpoint::formats::codec
