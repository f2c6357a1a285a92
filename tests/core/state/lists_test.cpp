// How the elements of lists are matched.

#include <algorithm>

#include "tests/core/state/states.hpp"

namespace state_test {

TEST(Lists, ElementsAreNamedByTheirId) {
    EXPECT_THAT(differences({Army{{{5, 10}, {17, 20}}}, Army{{{5, 10}, {17, 21}}}}),
                ElementsAre("units[id=17].hp: 20 | 21"));
    EXPECT_THAT(differences({army_of(50), army_of(50)}), IsEmpty());
}

TEST(Lists, OneMissingUnitIsOneLine) {
    Army fewer = army_of(2000);
    fewer.units.erase(fewer.units.begin() + 3);
    EXPECT_THAT(differences({army_of(2000), fewer}), ElementsAre("presence units[id=3]: {id: 3, hp: 100} | -"));
    EXPECT_THAT(differences({fewer, army_of(2000)}), ElementsAre("presence units[id=3]: - | {id: 3, hp: 100}"));
}

TEST(Lists, OneMissingUnitIsOneLineInAListLongerThanIsHeldAtOnce) {
    const Army whole = army_of(140'000);
    Army fewer = whole;
    fewer.units.back().hp = 1;
    fewer.units.erase(fewer.units.begin() + 3);
    EXPECT_THAT(differences({whole, fewer}),
                ElementsAre("presence units[id=3]: {id: 3, hp: 100} | -", "units[id=139999].hp: 100 | 1"));
}

TEST(Lists, PartnersAreFoundAnywhereInAListLongerThanIsHeldAtOnce) {
    const Army army = army_of(140'000);
    Army reversed = army;
    std::ranges::reverse(reversed.units);
    EXPECT_THAT(differences({army, reversed}, {.limit = 3}), ElementsAre(testing::StartsWith("order units: ")));
    reversed.units.front().hp = 1;
    EXPECT_THAT(differences({army, reversed}, {.unordered = {"units"}, .limit = 3}),
                ElementsAre("units[id=139999].hp: 100 | 1"));
}

TEST(Lists, ElementsThatChangePlacesAcrossWindowsAreNotTakenForOneThatChanged) {
    std::vector<std::array<int, 1>> cells(140'000);
    cells.front() = {1};
    cells.back() = {2};
    auto swapped = cells;
    std::swap(swapped.front(), swapped.back());
    EXPECT_THAT(differences({cells, swapped}, {.unordered = {"state"}, .limit = 3}), IsEmpty());
}

TEST(Lists, AReorderingIsOneLineWithTheListsPath) {
    Army swapped = army_of(20);
    std::swap(swapped.units[10], swapped.units[11]);
    EXPECT_THAT(differences({army_of(20), swapped}),
                ElementsAre("order units: [..., id=9, id=10, id=11, id=12, id=13, id=14, ...] | "
                            "[..., id=9, id=11, id=10, id=12, id=13, id=14, ...]"));
}

TEST(Lists, AReorderingDoesNotHideAChangedValue) {
    EXPECT_THAT(differences({Army{{{1, 10}, {2, 20}}}, Army{{{2, 25}, {1, 10}}}}),
                ElementsAre("order units: [id=1, id=2] | [id=2, id=1]", "units[id=2].hp: 20 | 25"));
}

TEST(Lists, DuplicateKeysAreMatchedByOccurrence) {
    EXPECT_THAT(differences({Army{{{7, 1}, {8, 0}, {7, 2}}}, Army{{{7, 1}, {8, 0}, {7, 3}}}}),
                ElementsAre("units[id=7#2].hp: 2 | 3"));
    EXPECT_THAT(differences({Army{{{7, 1}, {7, 2}}}, Army{{{7, 1}}}}),
                ElementsAre("presence units[id=7#2]: {id: 7, hp: 2} | -"));
}

struct Item {
    std::string name;
    int count = 0;
};
FORKPOINT_FIELDS(Item, name, count)

struct Shop {
    std::vector<Item> items;
    std::vector<int> visitors;
};
FORKPOINT_FIELDS(Shop, keyed(items, name), unordered(visitors))

TEST(Lists, ADescriptionCanNameTheKey) {
    EXPECT_THAT(differences({Shop{{{"axe", 1}, {"bow", 2}}}, Shop{{{"bow", 3}}}}),
                testing::UnorderedElementsAre(R"(presence items[name="axe"]: {name: "axe", count: 1} | -)",
                                              R"(items[name="bow"].count: 2 | 3)"));
}

TEST(Lists, AGivenKeyComesBeforeId) {
    const std::vector states{parsed(R"({"u": [{"id": 1, "tag": "x"}]})"), parsed(R"({"u": [{"id": 2, "tag": "x"}]})")};
    EXPECT_THAT(differences(states, {.keys = {"tag"}}), ElementsAre(R"(u[tag="x"].id: 1 | 2)"));
    EXPECT_EQ(differences(states, {.keys = {"no such member"}}), differences(states));
    EXPECT_EQ(differences(states).size(), 2U);
}

TEST(Lists, OrderMeansNothingWhereTheDescriptionSaysSo) {
    EXPECT_THAT(differences({Shop{{}, {1, 2, 3}}, Shop{{}, {3, 1, 2}}}), IsEmpty());
    EXPECT_THAT(differences({Shop{{}, {1, 2, 2}}, Shop{{}, {2, 1}}}), ElementsAre("presence visitors[2]: 2 | -"));
}

TEST(Lists, OrderMeansNothingWhereARuleSaysSo) {
    const std::vector states{parsed(R"({"a": [{"bag": [1, 2]}, {"bag": [3, 4]}], "b": [1, 2]})"),
                             parsed(R"({"a": [{"bag": [4, 3]}, {"bag": [2, 1]}], "b": [2, 1]})")};
    EXPECT_THAT(differences(states, {.unordered = {"a", "a[*].bag"}}), ElementsAre("order b: [1, 2] | [2, 1]"));
    EXPECT_THAT(differences({Army{{{1, 10}, {2, 20}}}, Army{{{2, 25}, {1, 10}}}}, {.unordered = {"units"}}),
                ElementsAre("units[id=2].hp: 20 | 25"));
}

TEST(Lists, WithoutKeysAnInsertionIsStillOneLine) {
    EXPECT_THAT(differences({parsed(R"({"path": [1, 2, 3, 4, 5, 6]})"), parsed(R"({"path": [1, 9, 2, 3, 4, 5, 6]})")}),
                ElementsAre("presence path[1]: - | 9"));
}

TEST(Lists, AGridDiffersByItsCells) {
    EXPECT_THAT(differences({parsed(R"({"grid": [0, 1, 0, 0]})"), parsed(R"({"grid": [0, 0, 1, 0]})")}),
                ElementsAre("grid[1]: 1 | 0", "grid[2]: 0 | 1"));
    EXPECT_THAT(differences({std::array{1, 2}, std::array{2, 1}}), ElementsAre("state[0]: 1 | 2", "state[1]: 2 | 1"));
}

TEST(Lists, ThreeSidesShareOneLineForEachField) {
    EXPECT_THAT(
        differences({Army{{{1, 10}, {2, 20}}}, Army{{{1, 10}}}, Army{{{1, 11}, {2, 20}}}}),
        ElementsAre("units[id=1].hp: 10 | 10 | 11", "presence units[id=2]: {id: 2, hp: 20} | - | {id: 2, hp: 20}"));
}

TEST(Lists, TheLimitCutsTheListAndSaysSo) {
    Army hurt = army_of(10);
    for (Unit& unit : hurt.units) unit.hp = 1;
    const StateDiff cut = diff_of({army_of(10), hurt}, {.limit = 9});
    EXPECT_EQ(cut.fields.size(), 9U);
    EXPECT_TRUE(cut.truncated);
    EXPECT_FALSE(diff_of({army_of(10), hurt}, {.limit = 10}).truncated);
}

}  // namespace state_test
