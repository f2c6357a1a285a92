// Which of the differences between two builds' fingerprints are named, by the values and by what a tick was seen to do.

#include "inspector/compare/builds.hpp"

#include <cmath>

#include "tests/inspector/analysis/tapes.hpp"

namespace forkpoint::analysis::tests {
namespace {

class BuildDifferences : public TapeTest {
protected:
    using Names = std::vector<std::string>;

    /// A and B differ in every entry, and from state 50 on as `change` says.
    static std::vector<Tape> apart_by(const std::function<void(World&)>& change) {
        std::vector<Tape> tapes{Tape("A"), Tape("B")};
        for (const char* key : {"fused_multiply_add", "float_to_int", "nan_sign", "char", "long", "argument_order",
                                "standard_library", "math.sin", "math.powf"}) {
            for (Tape& tape : tapes) tape.info.environment[key] = tape.info.setup.peer + "'s";
        }
        tapes[1].edit({50, forever}, change);
        return tapes;
    }

    Names named(const std::function<void(World&)>& change, const std::vector<Operation>& operations = {}) {
        result = diff(apart_by(change));
        TracedTick traced{operations};
        for (const Operation& operation : operations) traced.functions.insert(operation.trait);
        if (!operations.empty()) name_build_differences(result, tracks, traced);
        return names();
    }

    Names names() const {
        Names all;
        for (const BuildDifference& each : result.verdict.build_differences) all.push_back(each.name);
        return all;
    }

    static void by_one_ulp(World& world) { world.heat = std::nextafter(world.heat, 2.0F); }
    static void by_77(World& world) { world.score += 77; }

    Comparison result;
};

TEST_F(BuildDifferences, TheValuesAlonePickSome) {
    EXPECT_EQ(named(by_one_ulp), (Names{"fused_multiply_add", "math.powf", "math.sin"}));
    EXPECT_THAT(evidence_of(result.verdict), Contains(HasSubstr("the results of powf and sin, which would fit")));
    EXPECT_EQ(result.verdict.cause, Cause::undetermined);
    EXPECT_EQ(named([](World& world) { world.score = INT32_MIN; }), Names{"float_to_int"});
    EXPECT_EQ(named([](World& world) { world.score += 256; }), Names{"char"});
    EXPECT_EQ(named([](World& world) { std::swap(world.units[0], world.units[1]); }), Names{"standard_library"});
    EXPECT_EQ(named(by_77), Names{});
}

TEST_F(BuildDifferences, WhatTheTickDoesNarrowsThemDown) {
    const Operation sine{"math.sin", {"wind.c", 7}};
    const Operation overflow{"float_to_int", {"score.c", 9}, 5e9};
    const Operation negative{"float_to_int", {"score.c", 9}, -3};
    EXPECT_EQ(named(by_one_ulp, {sine, overflow, {"math.cos"}}), Names{"math.sin"});
    EXPECT_THAT(evidence_of(result.verdict), Contains(HasSubstr("the tick calls sin at wind.c:7")));
    EXPECT_EQ(named([](World& world) { world.score += 1; }, {sine}), Names{"math.sin"});
    EXPECT_EQ(named(by_77, {sine, overflow}), Names{"float_to_int"});
    EXPECT_EQ(named(by_77, {negative}), Names{"float_to_int"}) << "A has 0";
    EXPECT_EQ(named([](World& world) { world.units[0].hp += 77; }, {sine, negative}), Names{});
}

TEST_F(BuildDifferences, WhatTheTickNeverDoesIsNamedOnlyForATableThatItReads) {
    result = diff(apart_by(by_one_ulp));
    name_build_differences(result, tracks, TracedTick{{}, {"math.powf"}});
    EXPECT_EQ(names(), Names{"math.powf"});
    EXPECT_FALSE(result.verdict.has("table-may-differ"));

    name_build_differences(result, tracks, TracedTick{{}, {"math.powf"}, Location{"wind.c", 3}});
    EXPECT_THAT(evidence_of(result.verdict), Contains(testing::EndsWith("fused multiply-add and the results of sin.")));
}

TEST_F(BuildDifferences, OneThatAgreeingPeersHaveTooIsNotNamed) {
    std::vector<Tape> tapes = apart_by(by_one_ulp);
    Tape& third = tapes.emplace_back("C");
    third.info.environment = tapes[1].info.environment;
    third.info.environment["math.sin"] = "C's";
    result = diff(tapes);
    EXPECT_EQ(names(), Names{"math.sin"});
}

TEST_F(BuildDifferences, NoneIsNamedBesideAnotherCauseOrForAnOlderRecording) {
    std::vector<Tape> tapes = apart_by(by_one_ulp);
    tapes[1].info.setup.content["level"] = "other";
    result = diff(tapes);
    EXPECT_EQ(result.verdict.cause, Cause::setup_differs);
    EXPECT_EQ(names(), Names{});
    EXPECT_FALSE(result.verdict.has("build-difference-fits"));

    tapes = apart_by(by_one_ulp);
    tapes[1].info.environment.clear();
    result = diff(tapes);
    EXPECT_EQ(names(), Names{});
}

TEST_F(BuildDifferences, AllAreListedWhereTheCauseIsProvenAndNoneFits) {
    result = diff(apart_by(by_77));
    result.verdict.cause = Cause::build_differs;
    name_build_differences(result, tracks);
    EXPECT_THAT(evidence_of(result.verdict), Contains(HasSubstr("the width of long, the order in which arguments")));
}

}  // namespace
}  // namespace forkpoint::analysis::tests
