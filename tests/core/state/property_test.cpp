// Seeded random states and edits, checked against what the edits were.

#include <fmt/format.h>

#include <forkpoint/xorshift.hpp>

#include "tests/core/state/states.hpp"

namespace state_test {

using forkpoint::XorShift;

/// Small alphabets, so that duplicate keys and equal elements are common.
json random_json(XorShift& random, int depth) {
    const char* const names[] = {"id", "x", "odd name", "", "a.b"};
    const std::uint64_t kind = random.below(depth == 0 ? 4 : 8);
    if (kind < 4) return json::array({nullptr, random.below(3), names[random.below(5)], 0.5})[kind];
    json container = kind < 6 ? json::array() : json::object();
    for (std::uint64_t count = random.below(5); count > 0; --count) {
        json child = random_json(random, depth - 1);
        if (kind == 4) child = {{"id", random.below(4)}, {"v", child}};
        (container.is_array() ? container[container.size()] : container[names[random.below(5)]]) = child;
    }
    return container;
}

/// Replaces, removes or moves something. The result may equal the original.
void edit(json& value, XorShift& random) {
    if (!value.is_structured() || value.empty()) {
        value = random_json(random, 1);
        return;
    }
    const auto pick = [&] { return std::next(value.begin(), static_cast<std::ptrdiff_t>(random.below(value.size()))); };
    const auto child = pick();
    switch (random.below(8)) {
        case 0: value.erase(child); break;
        case 1: std::iter_swap(child, pick()); break;
        default: edit(*child, random);
    }
}

TEST(Property, TheDiffIsEmptyExactlyWhenTheStatesAreEqual) {
    XorShift random(1);
    int equal = 0;
    for (int round = 0; round < 3000; ++round) {
        const json a{{"p", random_json(random, 4)}, {"q", random_json(random, 3)}};
        json b = a;
        for (std::uint64_t edits = random.below(4); edits > 0; --edits) edit(b, random);
        SCOPED_TRACE(a.dump() + "\n" + b.dump());
        const std::vector<State> states{a, b};
        const StateDiff diff = diff_of(states);
        equal += a == b ? 1 : 0;
        ASSERT_EQ(diff.fields.empty(), a == b);
        ASSERT_EQ(diff_of({b, a, b}).fields.empty(), a == b);
        ASSERT_EQ(diff_of(states, {.limit = 1}).fields.size(), a == b ? 0U : 1U);
        for (const forkpoint::FieldDiff& field : diff.fields) {
            if (!field.values[0] || field.change == forkpoint::Change::order) continue;
            ASSERT_EQ(find_path(states[0].value(), field.path).text(), field.values[0]) << field.path;
        }
    }
    EXPECT_GT(equal, 500);
    EXPECT_LT(equal, 1500);
}

TEST(Property, EachEditOfAKeyedListIsExactlyOneLine) {
    XorShift random(2);
    for (int round = 0; round < 300; ++round) {
        Army a = army_of(static_cast<std::uint32_t>(random.below(200)));
        for (Unit& unit : a.units) std::swap(unit, a.units[random.below(round % 2 == 0 ? a.units.size() : 1)]);
        Army b;
        std::vector<std::string> expected;
        for (Unit unit : a.units) {
            const std::uint64_t fate = random.below(round % 3 == 0 ? 400 : 20);
            if (fate == 0) {
                expected.push_back(fmt::format("presence units[id={0}]: {{id: {0}, hp: 100}} | -", unit.id));
                continue;
            }
            if (fate == 1) {
                b.units.push_back({unit.id + 1000, 1});
                expected.push_back(fmt::format("presence units[id={0}]: - | {{id: {0}, hp: 1}}", unit.id + 1000));
            } else if (fate < 8) {
                expected.push_back(fmt::format("units[id={}].hp: 100 | {}", unit.id, --unit.hp));
            }
            b.units.push_back(unit);
        }
        std::vector<std::string> found = differences({a, b});
        std::sort(found.begin(), found.end());
        std::sort(expected.begin(), expected.end());
        ASSERT_EQ(found, expected) << "round " << round;
    }
}

}  // namespace state_test
