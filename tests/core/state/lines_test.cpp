#include <gmock/gmock.h>

#include <forkpoint/detail/hash.hpp>
#include <random>

#include "core/state/diff.hpp"
#include "core/state/outline.hpp"
#include "core/state/words.hpp"

namespace forkpoint::detail {
namespace {

using testing::ElementsAre;
using TextLines = std::vector<std::string>;

class LineDiffs : public testing::Test {
protected:
    Value state(const TextLines& lines) {
        std::string text;
        for (const std::string& line : lines) text += line + '\n';
        const auto size = static_cast<std::uint32_t>(text.size());
        const std::string& bytes = held_.emplace_back(std::string(text_of(std::as_bytes(std::span(&size, 1)))) + text);
        return *Value::open(*lines_schema(), bytes_of(bytes));
    }

    StateDiff diff(const TextLines& a, const TextLines& b, const DiffOptions& options = {}) {
        return diff_states(std::array{state(a), state(b)}, options);
    }

    /// Each as "path: a | b".
    TextLines told(const TextLines& a, const TextLines& b, const DiffOptions& options = {}) {
        TextLines all;
        for (const FieldDiff& field : diff(a, b, options).fields)
            all.push_back(field.path + ": " + field.values[0].value_or("-") + " | " + field.values[1].value_or("-"));
        return all;
    }

    /// Entities whose members have few values, so that many lines are equal.
    static TextLines dump(std::mt19937& random, int entities) {
        TextLines lines{"world:"};
        for (int id = 0; id < entities; ++id) {
            lines.push_back("  unit " + std::to_string(id));
            for (const char* name : {"hp", "ammo", "mood"})
                lines.push_back(std::string("    ") + name + ": " + std::to_string(random() % 3));
        }
        return lines;
    }

private:
    std::deque<std::string> held_;
};

TEST_F(LineDiffs, ALineGoesByWhatItIsAbout) {
    EXPECT_EQ(line_name("\t rewindIn: 4"), "rewindIn");
    EXPECT_EQ(line_name("kind: \"red plums\""), "kind");
    EXPECT_EQ(line_name("step 91: oven heat -1.5e-3"), "step #: oven heat");
    EXPECT_EQ(line_name("[ledger] team 2 grain = 310"), "[ledger] team # grain");
    EXPECT_EQ(line_name("tick=5 hp=3"), "tick=# hp");
    EXPECT_EQ(line_name("0x3F800000 dde6c400"), "line");
}

TEST_F(LineDiffs, APathLeadsDownTheHeadings) {
    const auto with = [](const std::string& value) {
        return TextLines{"a: 1",     "[map]",           "things:", "- id: 7", "  Bag {",
                         "    n: 1", "    n: " + value, "  }",     "- id: 8", "  x: 0"};
    };
    const std::string path = R"(["[map]"].things["id: 7"].Bag.n#2)";
    EXPECT_THAT(told(with("2"), with("3")), ElementsAre(path + ": n: 2 | n: 3"));
    EXPECT_EQ(find_path(state(with("9")), path).text(), "n: 9");
    EXPECT_FALSE(find_path(state(with("9")), R"(["[map]"].things["id: 9"].Bag.n)"));
    EXPECT_TRUE(told(with("2"), with("3"), {.ignore = {"*.n"}}).empty());
}

TEST_F(LineDiffs, AHeadingIsFoundWhateverItsChecksumOrFrame) {
    const Value later = state({"tick 9", " 58 winch (7)", "  turns: 2", " 59 winch (4)", "  turns: 3"});
    EXPECT_EQ(find_path(later, R"x(tick["58 winch (4)"].turns)x").text(), "turns: 2");
}

TEST_F(LineDiffs, ALongLineIsShownWhereItDiffers) {
    const std::string filler(200, ';');
    const StateDiff found =
        diff({"cart " + filler + "wear340,pace61" + filler}, {"cart " + filler + "wear341,pace61" + filler});
    ASSERT_EQ(found.lines.size(), 1U);
    EXPECT_THAT(found.lines[0].sides[1].words, ElementsAre(std::pair<std::size_t, std::string>(205, "wear341")));
    EXPECT_THAT(*found.fields[0].values[0], testing::MatchesRegex(R"(\.\.\.;+wear340,pace61;+\.\.\.)"));
    EXPECT_LT(found.fields[0].values[0]->size(), 100U);
}

TEST_F(LineDiffs, AStrayLineAmongIndentedOnesIsOneDifference) {
    EXPECT_THAT(told({"tick 1", "  depth 4", "  air 9"}, {"tick 1", "  depth 4", "net: late", "  air 9"}),
                ElementsAre("[\"net: late\"]: - | net: late"));
}

TEST_F(LineDiffs, AMissingEntityBeginsAtItsHeading) {
    const StateDiff found =
        diff({"Unit", " id: 6", "Unit", " id: 7", "Unit", " id: 8"}, {"Unit", " id: 6", "Unit", " id: 8"});
    ASSERT_EQ(found.fields.size(), 1U);
    EXPECT_EQ(found.fields[0].path, "Unit#2");
    EXPECT_EQ(found.lines[0].lines_below, 1U);
}

TEST_F(LineDiffs, SwappedLinesAreOneDifferenceUnlessTheirOrderMeansNothing) {
    const TextLines a{"x 0", "bag:", " plum 1", " reed 2", " sock 3"};
    const TextLines b{"x 0", "bag:", " reed 2", " plum 1", " sock 3"};
    const StateDiff found = diff(a, b);
    ASSERT_EQ(found.fields.size(), 1U);
    EXPECT_EQ(found.fields[0].change, Change::order);
    EXPECT_TRUE(told(a, b, {.unordered = {"bag"}}).empty());
    const StateDiff sorted = diff(a, {"x 0", "bag:", " sock 4", " reed 2", " plum 1"}, {.unordered = {"bag"}});
    ASSERT_EQ(sorted.lines.size(), 1U);
    EXPECT_EQ(sorted.lines[0].sides[0].index, 4U);
    EXPECT_EQ(sorted.lines[0].sides[1].index, 2U);
}

TEST_F(LineDiffs, ValuesThatEqualTheirNeighboursAreNoShift) {
    EXPECT_THAT(told({"x: 1", "x: 2"}, {"x: 2", "x: 3"}), ElementsAre("x: x: 1 | x: 2", "x#2: x: 2 | x: 3"));
}

TEST_F(LineDiffs, AnIgnoredLineHidesNoOtherInItsPlace) {
    EXPECT_EQ(told({"a 1", "fps: 60"}, {"a 1", "spawned wolf"}, {.ignore = {"fps"}}).size(), 1U);
}

TEST_F(LineDiffs, OneEditIsOneDifferenceAtItsLine) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        std::mt19937 random(seed);
        const int entities = seed % 10 == 0 ? 400 : 12;
        const TextLines a = dump(random, entities);
        TextLines b = a;
        const std::size_t heading = 1 + 4 * (random() % entities);
        const auto at = b.begin() + static_cast<std::ptrdiff_t>(heading);
        const std::size_t member = 1 + random() % 3;
        if (seed % 3 == 0) b[heading + member].back() = b[heading + member].back() == '0' ? '1' : '0';
        if (seed % 3 == 1) b.erase(at + static_cast<std::ptrdiff_t>(member));
        if (seed % 3 == 2) b.erase(at, at + 4);
        const bool swapped = seed % 2 == 0;
        const StateDiff found = swapped ? diff(b, a) : diff(a, b);
        ASSERT_EQ(found.lines.size(), 1U) << seed;
        EXPECT_EQ(found.lines[0].sides[swapped ? 1 : 0].index, seed % 3 == 2 ? heading : heading + member) << seed;
        EXPECT_EQ(found.fields[0].change, seed % 3 == 0 ? Change::value : Change::presence) << seed;
    }
}

TEST_F(LineDiffs, WhereEveryLineDiffersTheirIdsPairThem) {
    TextLines a;
    TextLines b;
    for (int id = 0; id < 3000; ++id) {
        a.push_back("unit " + std::to_string(id) + " x 1.25");
        if (id != 500) b.push_back("unit " + std::to_string(id) + " x 1.5");
    }
    const StateDiff found = diff(a, b);
    ASSERT_EQ(found.fields.size(), 3000U);
    EXPECT_EQ(found.fields[500].change, Change::presence);
    EXPECT_EQ(found.fields[2999].difference, 0.25);
}

TEST_F(LineDiffs, AThirdSideHasAColumnOfItsOwn) {
    const StateDiff found =
        diff_states(std::array{state({"a 1", "c 3"}), state({"a 1", "b 2", "c 3"}), state({"a 1", "c 4"})});
    ASSERT_EQ(found.fields.size(), 2U);
    EXPECT_THAT(found.fields[0].values, ElementsAre(std::nullopt, "b 2", std::nullopt));
    EXPECT_THAT(found.fields[1].values, ElementsAre("c 3", "c 3", "c 4"));
}

}  // namespace
}  // namespace forkpoint::detail
