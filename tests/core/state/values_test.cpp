// When two values count as equal, under one schema or two, and how a difference is shown.

#include <bit>
#include <cmath>
#include <forkpoint/fixed.hpp>

#include "tests/core/state/states.hpp"

namespace state_test {

template <class Real>
forkpoint::FieldDiff apart(Real a, Real b) {
    return diff_of({a, b}).fields.at(0);
}

TEST(Floats, ShowTheirDistanceInUlps) {
    const forkpoint::FieldDiff next = apart(1.0F, std::nextafter(1.0F, 2.0F));
    EXPECT_THAT(next.values, ElementsAre("1.0", "1.0000001"));
    EXPECT_EQ(next.ulps, 1U);
    EXPECT_EQ(apart(1.0F, 2.0F).ulps, 1U << 23);
    EXPECT_EQ(apart(-2.0, -1.0).ulps, std::uint64_t{1} << 52);
}

TEST(Floats, OnlyAFewUlpsAreRounding) {
    EXPECT_TRUE(apart(1000.0, std::nextafter(1000.0, 0.0)).rounding);
    EXPECT_FALSE(apart(1e-8F, -1e-8F).rounding);
    EXPECT_FALSE(apart(1e-8, -1e-8).rounding);
    EXPECT_FALSE(apart(1.0F, 1.001F).rounding);
    EXPECT_FALSE(apart(std::numeric_limits<float>::max(), std::numeric_limits<float>::infinity()).rounding);
}

TEST(Floats, ThatWereWidenedIntoJsonKeepTheirOwnUlps) {
    const forkpoint::FieldDiff widened = apart(json(0.1F), json(std::nextafter(0.1F, 1.0F)));
    EXPECT_EQ(widened.ulps, 1U);
    EXPECT_TRUE(widened.rounding);
    EXPECT_FALSE(apart(json(100000.01), json(100000.02)).rounding);
}

TEST(Floats, CompareByTheirBits) {
    EXPECT_THAT(differences({0.0, -0.0}), ElementsAre("state: 0.0 | -0.0"));
    const auto nan = std::bit_cast<float>(0x7FC00000U);
    EXPECT_THAT(differences({nan, nan}), IsEmpty());
    EXPECT_THAT(differences({nan, std::bit_cast<float>(0xFFC00000U)}), ElementsAre("state: NaN | NaN(0xffc00000)"));
    EXPECT_FALSE(apart(nan, 1.0F).ulps);
}

TEST(Json, MemberOrderAndTheSpellingOfNumbersDoNotMatter) {
    EXPECT_THAT(differences({parsed(R"({"a": 1, "b": 1e2})"), parsed(R"({"b": 100, "a": 1.0})")}), IsEmpty());
    EXPECT_THAT(differences({parsed(R"({"a": 0})"), parsed(R"({"a": -0.0})")}), ElementsAre("a: 0 | -0.0"));
}

TEST(Json, LargeIntegersStayExact) {
    EXPECT_THAT(differences({parsed("[18446744073709551615, 9007199254740993]"), parsed("[-1, 9007199254740992]")}),
                ElementsAre("state[0]: 18446744073709551615 | -1", "state[1]: 9007199254740993 | 9007199254740992"));
}

TEST(Json, AMissingMemberIsPresenceAndAnotherKindIsType) {
    EXPECT_THAT(
        differences({parsed(R"({"a": null, "b": 1, "c": [], "d": true})"), parsed(R"({"b": "1", "c": {}, "d": 1})")}),
        ElementsAre("presence a: null | -", R"(type b: 1 | "1")", "type c: [] | {}", "type d: true | 1"));
}

struct Hero {
    std::optional<Unit> pet;
    std::variant<int, std::string> goal;
    std::map<int, int> slots;
    forkpoint::Fixed speed;
    forkpoint::Bytes blob;
    const void* sprite = nullptr;
    int scratch = 0;
};
FORKPOINT_FIELDS(Hero, pet, goal, slots, speed, blob, local(sprite), skip(scratch))

TEST(Values, OptionalsVariantsMapsAndFixedPointReadNaturally) {
    EXPECT_THAT(
        differences({Hero{Unit{1, 2}, 5, {{3, 1}}, forkpoint::Fixed::ratio(1, 4)}, Hero{{}, 6, {{3, 2}, {4, 0}}}}),
        testing::UnorderedElementsAre("presence pet: {id: 1, hp: 2} | -", testing::EndsWith(": 5 | 6"),
                                      "slots[3]: 1 | 2", "presence slots[4]: - | 0", "speed: 0.25 | 0.0"));
    EXPECT_THAT(differences({Hero{.goal = 1}, Hero{.goal = "home"}}), ElementsAre(testing::StartsWith("type goal: ")));
}

TEST(Values, LocalAndSkippedMembersAreNotCompared) {
    const int texture = 0;
    EXPECT_THAT(differences({Hero{}, Hero{.sprite = &texture, .scratch = 7}}), IsEmpty());
}

TEST(Values, RawBytesDifferByOffset) {
    const Hero plain{.blob = forkpoint::Bytes(100)};
    Hero changed = plain;
    changed.blob[40] = changed.blob[41] = changed.blob[99] = std::byte{0xAB};
    EXPECT_THAT(differences({plain, changed}), ElementsAre("blob[40]: 0x0000 | 0xabab", "blob[99]: 0x00 | 0xab"));
    EXPECT_THAT(differences({plain, changed}, {.ignore = {"blob[4*]"}}), ElementsAre("blob[99]: 0x00 | 0xab"));
}

TEST(Values, LongTextsAreShownWhereTheyDiffer) {
    const std::string start(500, 'x');
    EXPECT_THAT(
        diff_of({start + "cat", start + "dog"}).fields.at(0).values,
        ElementsAre(testing::Optional(testing::HasSubstr("xcat")), testing::Optional(testing::HasSubstr("xdog"))));
}

struct NewUnit {
    std::int64_t hp = 0;
    std::uint64_t id = 0;
    int mana = 0;
};
FORKPOINT_FIELDS(NewUnit, hp, id, mana)

struct NewArmy {
    int morale = 0;
    std::vector<NewUnit> units;
};
FORKPOINT_FIELDS(NewArmy, morale, units)

TEST(Schemas, FieldsAreMatchedByNameAndTheOthersAreListedOnce) {
    const StateDiff diff = diff_of({Army{{{1, -10}, {2, 20}}, 5}, NewArmy{3, {{-10, 1, 7}, {21, 2, 8}}}});
    EXPECT_THAT(lines_of(diff.fields), ElementsAre("units[id=2].hp: 20 | 21"));
    EXPECT_THAT(lines_of(diff.schema_only),
                testing::UnorderedElementsAre("presence gold: 5 | -", "presence morale: - | 3",
                                              "presence units[*].mana: - | 7"));
}

TEST(Schemas, EqualBytesUnderOtherTypesAreNotTakenForEqual) {
    EXPECT_THAT(differences({std::int32_t{-1}, std::uint32_t{0xFFFFFFFF}}), ElementsAre("state: -1 | 4294967295"));
}

TEST(Schemas, ATypedStateEqualsItsOwnJson) {
    const State hero = Hero{Unit{1, 2}, "home", {{3, 1}}, forkpoint::Fixed::ratio(1, 4), {std::byte{1}}};
    const State reals = std::vector{0.1F, -0.0F, std::numeric_limits<float>::infinity()};
    for (const State& state : {hero, reals}) {
        const StateDiff diff = diff_of({state, parsed(state.value().json())});
        EXPECT_THAT(lines_of(diff.fields), IsEmpty());
        EXPECT_THAT(lines_of(diff.schema_only), IsEmpty());
    }
}

/// The JSON encoding of `depth` arrays, one inside the other, around a boolean.
forkpoint::Bytes nested(int depth, bool innermost) {
    using forkpoint::detail::JsonTag;
    forkpoint::Bytes bytes;
    for (int level = 0; level < depth; ++level)
        bytes.insert(bytes.end(), {static_cast<std::byte>(JsonTag::array), std::byte{1}, {}, {}, {}});
    bytes.push_back(static_cast<std::byte>(innermost ? JsonTag::yes : JsonTag::no));
    return bytes;
}

TEST(Limits, DeepValuesAreComparedAndDeeperOnesRefused) {
    const auto& schema = *forkpoint::detail::schema_of<json>();
    const forkpoint::Bytes yes = nested(250, true);
    const forkpoint::Bytes no = nested(250, false);
    const Value sides[] = {*Value::open(schema, yes), *Value::open(schema, no)};
    EXPECT_EQ(forkpoint::detail::diff_states(sides).fields.at(0).path.size(), std::string("state").size() + 250 * 3);
    EXPECT_EQ(Value::open(schema, nested(100'000, true)).status().code(), forkpoint::Code::limit);
}

TEST(Limits, BytesThatDoNotFitTheSchemaAreRefused) {
    State hero = Hero{Unit{1, 2}, "home", {{3, 1}}};
    for (std::size_t size = 0; size < hero.bytes.size(); ++size)
        EXPECT_FALSE(Value::open(*hero.schema, std::span(hero.bytes).first(size))) << size;
    hero.bytes.emplace_back();
    EXPECT_FALSE(Value::open(*hero.schema, hero.bytes));
}

}  // namespace state_test
