// How far apart two numbers are, and how that is put into words.

#include <cmath>
#include <forkpoint/fixed.hpp>
#include <limits>

#include "tests/core/state/states.hpp"

namespace state_test {

template <class Number>
forkpoint::FieldDiff between(Number a, Number b) {
    return diff_of({a, b}).fields.at(0);
}

TEST(Distance, SmallNumbersThatDifferInTheirFirstDigitAreNotRounding) {
    EXPECT_FALSE(between(1e-6F, 6e-6F).rounding);
    EXPECT_FALSE(between(1e-20, 6e-20).rounding);
    EXPECT_FALSE(between(0.0F, 1e-7F).rounding);
    EXPECT_TRUE(between(0.5F - 0.49F, 0.5F - std::nextafter(0.49F, 0.0F)).rounding);
}

TEST(Distance, IsPlainForFloatsFixedPointAndIntegers) {
    using Fixed = forkpoint::Fixed;
    EXPECT_EQ(between(1.5F, -2.0F).difference, 3.5);
    EXPECT_EQ(between(Fixed::from_raw(0), Fixed::from_raw(-1)).difference, 0x1p-8);
    EXPECT_EQ(between(-3, 4).difference, 7);
    EXPECT_EQ(between(~std::uint64_t{0}, ~std::uint64_t{1}).difference, 1);
    EXPECT_EQ(diff_of({5, 1, 9}).fields.at(0).difference, 8);
    EXPECT_FALSE(between(1.0, std::numeric_limits<double>::infinity()).difference);
    EXPECT_FALSE(diff_of({1.0, 2.0, std::nan("")}).fields.at(0).difference);
    EXPECT_FALSE(between(true, false).difference);
}

TEST(Distance, IsGivenInUlpsOnlyWhereTheyAreFew) {
    using forkpoint::detail::distance_text;
    EXPECT_EQ(distance_text(between(1.0F, std::nextafter(1.0F, 2.0F))), "1.19e-07 apart, 1 ULP");
    EXPECT_EQ(distance_text(between(1000.0, 1000.0004)), "0.0004 apart");
    EXPECT_EQ(distance_text(between(0.25, 1500.75)), "1500.5 apart");
    EXPECT_EQ(distance_text(between(0, 12345)), "12345 apart");
    EXPECT_EQ(distance_text(between(true, false)), "");
}

}  // namespace state_test
