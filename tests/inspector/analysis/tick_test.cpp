// Aligning what happened inside the guilty tick.

#include "inspector/compare/steps.hpp"
#include "tests/inspector/analysis/tapes.hpp"

namespace forkpoint::analysis::tests {

using InsideTheTick = TapeTest;

/// Draws at these lines and with these bounds, from one stream of outputs.
std::vector<TickRecord> draws(std::initializer_list<std::pair<std::uint32_t, std::uint64_t>> calls) {
    std::vector<TickRecord> records;
    for (const auto& [at, bound] : calls) records.push_back(draw(at, bound, 1000 + records.size()));
    return records;
}

std::string parting_of(std::vector<std::vector<TickRecord>> sides, Kinship kinship = {}) {
    std::vector<detail::Step> steps(sides.size());
    std::vector<const detail::Step*> passes;
    for (std::size_t i = 0; i < sides.size(); ++i) {
        steps[i].records = std::move(sides[i]);
        passes.push_back(&steps[i]);
    }
    const std::string names[] = {"A", "B", "C"};
    return describe_parting(align_passes(0, passes, kinship), std::span(names).first(sides.size()));
}

TEST(Alignment, AnExtraDrawIsFoundThoughItShiftsEveryLaterValue) {
    EXPECT_EQ(parting_of({draws({{10, 9}, {11, 9}, {30, 9}}), draws({{10, 9}, {20, 9}, {11, 9}, {30, 9}})}),
              "B made an extra random draw at game.cpp:20");
    EXPECT_EQ(parting_of({draws({{5, 4}, {10, 9}}), draws({{10, 9}})}), "A made an extra random draw at game.cpp:5");
    EXPECT_EQ(parting_of({draws({{10, 9}, {20, 4}}), draws({{10, 9}}), draws({{10, 9}, {20, 4}})}),
              "B left out the random draw at game.cpp:20");
}

TEST(Alignment, AnExtraDrawIsFoundAmongThousands) {
    std::vector<std::vector<TickRecord>> sides(2);
    for (std::uint32_t i = 0; i < 3000; ++i) {
        if (i == 1700) sides[1].push_back(draw(99, 9, sides[1].size()));
        for (auto& side : sides) side.push_back(draw(10 + i % 3, 9, side.size()));
    }
    EXPECT_EQ(parting_of(sides), "B made an extra random draw at game.cpp:99");
}

TEST(Alignment, SwappedDrawsAreCalledSo) {
    EXPECT_THAT(parting_of({draws({{10, 9}, {11, 9}}), draws({{11, 9}, {10, 9}})}), HasSubstr("in another order"));
    EXPECT_THAT(parting_of({draws({{10, 9}, {10, 4}}), draws({{10, 4}, {10, 9}})}), HasSubstr("in another order"));
}

TEST(Alignment, LinesThatMovedBetweenBuildsAreNoDifference) {
    const Kinship other_build{.same_build = false};
    EXPECT_EQ(parting_of({draws({{10, 9}, {11, 9}}), draws({{11, 9}, {12, 9}})}, other_build), "");
    EXPECT_EQ(
        parting_of({draws({{10, 9}, {14, 9}, {19, 9}}), draws({{15, 9}, {17, 9}, {19, 9}, {24, 9}})}, other_build),
        "B made an extra random draw at game.cpp:17");
}

TEST(Alignment, EachKindOfRecordCanBeWhereTheSidesPart) {
    EXPECT_EQ(parting_of({{query(3, true)}, {query(3, false)}}), "the query at game.cpp:3 got different answers");
    EXPECT_EQ(parting_of({{query(3, true, 1)}, {query(3, true, 2)}}),
              "the query at game.cpp:3 got different arguments");
    EXPECT_EQ(parting_of({{query(3, true), query(4, true)}, {query(3, true)}}), "only A asked the query at game.cpp:4");
    EXPECT_EQ(parting_of({{event(6, "hit", 1)}, {event(6, "hit", 2)}}),
              R"(event "hit" at game.cpp:6 carried different data)");
    EXPECT_EQ(parting_of({{}, {{.kind = detail::RecordKind::hint, .name = "hero"}}}), "");
}

TEST_F(InsideTheTick, TheFirstCheckpointThatDiffersIsNamedWithItsFieldAndTheLastThatAgreed) {
    const std::vector<Unit> units{{1}, {2}};
    const std::vector<Unit> hurt{{1}, {2, 99}};
    const Comparison result = diff(
        {Tape("A").records(
             40, {checkpoint(10, "moved", units), checkpoint(20, "fought", units), checkpoint(30, "healed", units)}),
         Tape("B")
             .records(40,
                      {checkpoint(10, "moved", units), checkpoint(20, "fought", hurt), checkpoint(30, "healed", hurt)})
             .score({41, forever})});
    EXPECT_EQ(
        result.headline,
        R"(State 41 is the first that differs, in score: it happened before checkpoint "fought" at game.cpp:20.)");
    EXPECT_EQ(result.verdict.location, location_of(*line(20)));
    EXPECT_THAT(
        evidence_of(result.verdict),
        ElementsAre(R"(In tick 40 the tracks part at game.cpp:20: checkpoint "fought", [id=2].hp = 100 on A; 99 on B.)",
                    R"(They last agree at game.cpp:10: checkpoint "moved".)"));
}

TEST_F(InsideTheTick, RecordsThatWereNotKeptAreNotTakenForMissingDraws) {
    Tape thinned = Tape("B").score({41, forever});
    thinned.at(40).detailed = false;
    const Verdict verdict = diff({Tape("A").records(40, {draw(5, 4, 1)}), thinned}).verdict;
    EXPECT_EQ(verdict.symptom, Symptom::value);
    EXPECT_FALSE(verdict.location);
}

TEST(Alignment, RecordsThatDifferNeverReadAlike) {
    for (const auto& [a, b] :
         {std::pair(draw(5, 4, 1), draw(5, 4, 5)), {query(3, true, 1ULL << 60), query(3, true, 1ULL << 61)}}) {
        const std::vector<std::string> texts = describe_sides({{a, b}, false});
        EXPECT_NE(texts[0], texts[1]);
    }
}

}  // namespace forkpoint::analysis::tests
