// A value is carried over to a type with other members.

#include "core/state/convert.hpp"

#include <random>

#include "tests/core/state/states.hpp"

namespace convert_test {
namespace {

using forkpoint::Result;
using forkpoint::detail::Converted;
using forkpoint::detail::schema_of;

struct Wait {};
struct March {
    std::int16_t to = 0;
    FORKPOINT_MEMBERS(March, to)
};
struct Flee {};

struct OldUnit {
    std::uint8_t id = 0;
    float x = 0;
    std::string nickname;
    std::variant<Wait, March> order;
    FORKPOINT_MEMBERS(OldUnit, id, x, nickname, order)
};
struct OldRealm {
    std::vector<OldUnit> units;
    std::map<std::int32_t, OldUnit> reserves;
    std::optional<OldUnit> leader;
    std::array<std::int8_t, 2> scores{};
    std::int32_t gold = 0;
    FORKPOINT_MEMBERS(OldRealm, units, reserves, leader, scores, gold)
};

struct Named {
    std::uint32_t id = 0;
    FORKPOINT_MEMBERS(Named, id)
};
struct NewUnit : Named {
    std::variant<Flee, Wait, March> order;
    std::vector<std::int32_t> path{7};
    double x = 0;
};
FORKPOINT_FIELDS(NewUnit, order, path, base(Named), x)
struct NewRealm {
    std::int64_t gold = 0;
    std::uint32_t next_id = 100;
    std::array<std::int8_t, 3> scores{1, 2, 3};
    std::optional<NewUnit> leader;
    std::map<std::int32_t, NewUnit> reserves;
    std::vector<NewUnit> units;
    FORKPOINT_MEMBERS(NewRealm, gold, next_id, scores, leader, reserves, units)
};

template <class To, class From>
Result<Converted> converted(const From& value) {
    return convert(*schema_of<From>(), forkpoint::encode(value), *schema_of<To>(), forkpoint::encode(To{}));
}

template <class To, class From>
To carried_over(const From& value) {
    To result;
    const Result<Converted> bytes = converted<To>(value);
    EXPECT_TRUE(bytes && forkpoint::decode(bytes->bytes, result)) << bytes.status().message();
    return result;
}

TEST(Convert, MembersAreMatchedByNameWhereverTheyStand) {
    const OldUnit scout{9, -1.5F, "scout", March{-300}};
    const OldRealm old{{{1, 2.5F}, scout}, {{-4, scout}}, scout, {-5, 6}, -70};
    const auto now = carried_over<NewRealm>(old);
    EXPECT_EQ(now.gold, -70);
    EXPECT_TRUE(std::holds_alternative<Wait>(now.units.at(0).order));
    for (const NewUnit& unit : {now.units.at(1), now.reserves.at(-4), now.leader.value()}) {
        EXPECT_EQ(unit.id, 9U);
        EXPECT_EQ(unit.x, -1.5);
        EXPECT_EQ(std::get<March>(unit.order).to, -300);
        EXPECT_TRUE(unit.path.empty()) << "no start has an element to take it from";
    }
    EXPECT_EQ(now.next_id, 100U);
    EXPECT_THAT(now.scores, testing::ElementsAre(-5, 6, 3));
    EXPECT_EQ(converted<NewRealm>(old)->gained, "next_id");
    EXPECT_EQ(converted<NewRealm>(old)->lost, "leader.nickname");
}

TEST(Convert, ThereAndBackKeepsAllThatBothHave) {
    std::mt19937 random(5);
    const auto unit = [&] {
        OldUnit made{static_cast<std::uint8_t>(random()), static_cast<float>(random()) / -7};
        if (random() % 2 == 0) made.order = March{static_cast<std::int16_t>(random())};
        return made;
    };
    for (int round = 0; round < 100; ++round) {
        OldRealm old{.scores = {static_cast<std::int8_t>(random()), 1}, .gold = static_cast<std::int32_t>(random())};
        while (random() % 4 != 0) old.units.push_back(unit());
        while (random() % 3 != 0) old.reserves[static_cast<std::int32_t>(random())] = unit();
        if (random() % 2 == 0) old.leader = unit();
        EXPECT_EQ(forkpoint::encode(carried_over<OldRealm>(carried_over<NewRealm>(old))), forkpoint::encode(old));
    }
}

struct Purse {
    std::string gold;
    FORKPOINT_MEMBERS(Purse, gold)
};

TEST(Convert, WhatDoesNotFitIsRefusedWithItsPath) {
    NewRealm realm;
    realm.units.resize(1);
    EXPECT_EQ(converted<OldRealm>(realm).status().message(), "units[*].order holds an alternative that is gone");
    realm.units[0].order = Wait{};
    realm.units[0].id = 256;
    EXPECT_EQ(converted<OldRealm>(realm).status().message(), "units[*].id has a value that its new type cannot hold");
    EXPECT_EQ(converted<Purse>(realm).status().message(), "gold has another type now");
    EXPECT_FALSE(converted<std::int32_t>(std::numeric_limits<float>::quiet_NaN()));
    EXPECT_FALSE(converted<std::uint64_t>(std::int8_t{-1}));
}

}  // namespace
}  // namespace convert_test
