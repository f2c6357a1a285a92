#include <gtest/gtest.h>

#include <cmath>
#include <forkpoint/digest.hpp>
#include <forkpoint/fixed.hpp>
#include <forkpoint/input_timeline.hpp>
#include <forkpoint/simulated_link.hpp>
#include <forkpoint/state_history.hpp>

namespace forkpoint {
namespace {

using std::chrono::milliseconds;

constexpr Fixed largest = Fixed::from_raw(INT32_MAX);
constexpr Fixed smallest = Fixed::from_raw(INT32_MIN);
constexpr Fixed tiny = Fixed::from_raw(1);

// Undefined behaviour in a constant expression does not compile.
static_assert(largest + tiny == smallest && smallest - tiny == largest && -smallest == smallest);
static_assert(smallest / -tiny == Fixed{} && smallest * smallest == Fixed{} && Fixed::from_int(1 << 24) == Fixed{});
static_assert(hypot(smallest, smallest).raw() == static_cast<std::int32_t>(3037000499));

TEST(Fixed, ProductsRoundDownAndQuotientsTowardsZero) {
    EXPECT_EQ(Fixed::ratio(1, 4).raw(), 64);
    EXPECT_EQ(Fixed::ratio(-1, 3).raw(), -85);
    EXPECT_EQ((-tiny * Fixed::ratio(1, 2)).raw(), -1);
    EXPECT_EQ(Fixed::ratio(-1, 2).to_int(), -1);
    EXPECT_EQ(Fixed::from_int(7) / Fixed::from_int(2), Fixed::ratio(7, 2));
}

TEST(Fixed, DivisionByZeroSaturates) {
    EXPECT_EQ(tiny / Fixed{}, largest);
    EXPECT_EQ(-tiny / Fixed{}, smallest);
    EXPECT_EQ(Fixed{} / Fixed{}, Fixed{});
}

TEST(Fixed, RootsRoundDown) {
    XorShift random(3);
    for (int i = 0; i < 2000; ++i) {
        const Fixed value = Fixed::from_raw(static_cast<std::int32_t>(random.next() >> (33 + i % 30)));
        ASSERT_EQ(sqrt(value).raw(), static_cast<int>(std::sqrt(value.raw() * 256.0))) << value.raw();
    }
    EXPECT_EQ(sqrt(-tiny), Fixed{});
    EXPECT_EQ(length(Point{Fixed::from_int(30000), Fixed::from_int(-40000)}), Fixed::from_int(50000));
}

TEST(XorShift, GivesThePublishedSequence) {
    XorShift random(0x5EED);
    EXPECT_EQ(random.next(), 0x0000179481ea4510U);
    EXPECT_EQ(random.below(1000), 0xc7ba571331eed59a % 1000);
    EXPECT_EQ(random.below(0), 0U);
    EXPECT_EQ(XorShift(0).state(), 1U);
}

TEST(Digest, IsFnv1aOverLittleEndianBytes) {
    EXPECT_EQ(Digest().add('a').value(), 0xaf63dc4c8601ec8c);
    EXPECT_EQ(Digest().add(0x626f6f66).add(std::int16_t{0x7261}).value(), 0x85944171f73967e8);  // "foobar"
}

TEST(StateHistory, KeepsItsCapacityAndSaysWhatItLacks) {
    StateHistory<int> history(3);
    for (int frame = 0; frame < 5; ++frame) history.save(frame, frame * 10);
    int world = -1;
    EXPECT_EQ(history.load(1, world).code(), Code::not_found);
    EXPECT_FALSE(history.contains(-1));
    ASSERT_TRUE(history.load(2, world));
    EXPECT_EQ(world, 20);
    EXPECT_EQ(history.hash_at(4), hash(40));
}

TEST(InputTimeline, ALateInputAlsoCorrectsTheGuessesAfterIt) {
    InputTimeline<int> timeline(7);
    for (int frame = 0; frame < 4; ++frame) EXPECT_EQ(timeline.use(frame), 7);
    timeline.confirm(2, 9);
    timeline.confirm(2, 1);
    EXPECT_EQ(timeline.confirmed_until(), 0);
    EXPECT_EQ(timeline.first_mispredicted(), 2);
    EXPECT_EQ(timeline.use(2), 9);
    EXPECT_EQ(timeline.first_mispredicted(), 3);
    timeline.confirm(0, 7);
    timeline.confirm(1, 7);
    timeline.forget_before(100);
    EXPECT_EQ(timeline.first_mispredicted(), 3);
    EXPECT_EQ(timeline.use(3), 9);
    EXPECT_FALSE(timeline.first_mispredicted());
}

std::vector<int> arrivals(LinkOptions options) {
    options.latency = milliseconds(50);
    options.jitter = milliseconds(40);
    SimulatedLink<int> link(options);
    for (int i = 0; i < 1000; ++i) link.send(0, 1, i, milliseconds(i));
    EXPECT_FALSE(link.receive(1, milliseconds(49)));
    EXPECT_FALSE(link.receive(0, milliseconds(100000)));
    std::vector<int> arrived;
    while (const auto message = link.receive(1, milliseconds(100000))) arrived.push_back(*message);
    return arrived;
}

TEST(SimulatedLink, KeepsOrderUnlessToldOtherwiseAndLosesItsShare) {
    EXPECT_EQ(arrivals({}).size(), 1000U);
    EXPECT_TRUE(std::ranges::is_sorted(arrivals({})));
    EXPECT_FALSE(std::ranges::is_sorted(arrivals({.reorder = true})));
    EXPECT_NEAR(static_cast<double>(arrivals({.loss = 0.25}).size()), 750, 50);
    EXPECT_EQ(arrivals({.loss = 0.25, .resend = true}).size(), 1000U);
    EXPECT_EQ(arrivals({.reorder = true, .seed = 5}), arrivals({.reorder = true, .seed = 5}));
    EXPECT_NE(arrivals({.reorder = true, .seed = 5}), arrivals({.reorder = true, .seed = 7}));
}

}  // namespace
}  // namespace forkpoint
