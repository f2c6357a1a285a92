// Paths, and the patterns that match them.

#include "core/state/path.hpp"
#include "tests/core/state/states.hpp"

namespace state_test {

TEST(Paths, OddNamesAreQuotedAndCanBeLookedUpAndIgnored) {
    const std::pair<std::string, std::string> names[] = {
        {"plain_1", "tags.plain_1"},     {"odd name", R"(tags["odd name"])"},
        {"a.b", R"(tags["a.b"])"},       {"", R"(tags[""])"},
        {"7", R"(tags["7"])"},           {"]\"[", R"(tags["]\"["])"},
        {"back\\", R"(tags["back\\"])"}, {"\x1b\n", R"(tags["\u001b\n"])"},
        {"grün", R"(tags["grün"])"}};
    for (const auto& [name, path] : names) {
        const std::vector<State> states{json{{"tags", {{name, 1}}}}, json{{"tags", {{name, 2}}}}};
        EXPECT_THAT(differences(states), ElementsAre(path + ": 1 | 2"));
        EXPECT_EQ(find_path(states[1].value(), path).text(), "2") << path;
        EXPECT_THAT(differences(states, {.ignore = {path}}), IsEmpty());
    }
}

TEST(Paths, KeysAndOccurrencesCanBeLookedUp) {
    const State state = parsed(R"({"u": [{"id": "a#2]", "v": 1}, {"id": 7, "v": 2}, {"id": 7, "v": 3}]})");
    EXPECT_EQ(find_path(state.value(), R"(u[id="a#2]"].v)").text(), "1");
    EXPECT_EQ(find_path(state.value(), "u[id=7#2].v").text(), "3");
    EXPECT_EQ(find_path(state.value(), "u[1].v").text(), "2");
    for (const char* path : {"u[3]", "u[id=8]", "u[id=7#3]", "u[id=7#0]", "u[", "u[-1]", "u.v", "u[0].v.w", "u..", "["})
        EXPECT_FALSE(find_path(state.value(), path)) << path;
}

TEST(Paths, SplitIntoTheirContainers) {
    EXPECT_THAT(forkpoint::detail::paths_above(R"(a[id="x.y"].b[2])"),
                ElementsAre("a", R"(a[id="x.y"])", R"(a[id="x.y"].b)"));
    EXPECT_EQ(forkpoint::detail::general_path(R"(a[id=3].b["c d"][2])"), R"(a[*].b["c d"][*])");
}

bool covers(const std::string& pattern, std::string_view path) {
    return forkpoint::detail::matches_any(std::span(&pattern, 1), path);
}

TEST(Patterns, CoverAFieldAndAllBelowItButNoLongerName) {
    EXPECT_TRUE(covers("units", "units"));
    EXPECT_TRUE(covers("units", "units[id=1].hp"));
    EXPECT_TRUE(covers("camera", "camera.x"));
    EXPECT_FALSE(covers("unit", "units"));
    EXPECT_FALSE(covers("hp", "units[id=1].hp"));
    EXPECT_FALSE(covers("", "units"));
}

TEST(Patterns, TheStarIsTheOnlyWildcard) {
    EXPECT_TRUE(covers("units[*].hp", "units[id=1].hp"));
    EXPECT_TRUE(covers("*.hp", "teams[0].units[id=1].hp"));
    EXPECT_TRUE(covers("fx_*", "fx_smoke[2]"));
    EXPECT_FALSE(covers("units[*].hp", "units[id=1].pets[0].hp"));
    EXPECT_FALSE(covers("units[01]", "units[0]"));
    EXPECT_FALSE(covers("a?c", "abc"));
    EXPECT_FALSE(covers("a.c", "abc"));
}

TEST(Patterns, AStarForAMemberTakesPlainAndQuotedNamesAlike) {
    for (const char* pattern : {"players.*.ping", "players[*].ping"}) {
        EXPECT_TRUE(covers(pattern, "players.p2.ping")) << pattern;
        EXPECT_TRUE(covers(pattern, R"(players["p-1"].ping)")) << pattern;
        EXPECT_FALSE(covers(pattern, "players.p2.pong")) << pattern;
        EXPECT_FALSE(covers(pattern, "players_old.p2.ping")) << pattern;
    }
}

TEST(Patterns, IgnoringAFieldKeepsItsNeighboursAndTheElementsPresence) {
    const std::vector<State> states{Army{{{1, 10}, {2, 20}}, 5}, Army{{{1, 11}}, 6}};
    EXPECT_THAT(differences(states, {.ignore = {"units[*].hp"}}),
                ElementsAre("presence units[id=2]: {id: 2, hp: 20} | -", "gold: 5 | 6"));
    EXPECT_THAT(differences(states, {.ignore = {"units[id=2]", "gold"}}), ElementsAre("units[id=1].hp: 10 | 11"));
    EXPECT_THAT(differences(states, {.ignore = {"*"}}), IsEmpty());
}

TEST(Patterns, AnIgnoredIdIsNoKey) {
    EXPECT_THAT(differences({Army{{{1, 10}, {2, 20}}}, Army{{{8, 10}, {9, 21}}}}, {.ignore = {"units[*].id"}}),
                ElementsAre("units[1].hp: 20 | 21"));
}

TEST(Patterns, IgnoredFieldsDoNotKeepTheElementsOfAnUnorderedListApart) {
    EXPECT_THAT(differences({parsed(R"({"l": [{"v": 1, "p": 10}, {"v": 2, "p": 20}]})"),
                             parsed(R"({"l": [{"v": 2, "p": 30}, {"v": 1, "p": 40}]})")},
                            {.ignore = {"*.p"}, .unordered = {"l"}}),
                IsEmpty());
}

}  // namespace state_test
