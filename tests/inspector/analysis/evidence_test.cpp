// What is said of things that differ beside the states, and which of them prove a cause.

#include <cmath>
#include <fstream>

#include "formats/open/open.hpp"
#include "tests/inspector/analysis/tapes.hpp"

namespace forkpoint::analysis::tests {

using Evidence = TapeTest;
using testing::AllOf;

Tape astray(const std::string& name = "B") {
    return Tape(name).score({41, forever});
}

TickRecord draw_between_ticks(std::uint32_t at) {
    TickRecord record = draw(at, 360, 1000);
    record.name = detail::outside_draw_name;
    return record;
}

Tape pressing(Tape tape, FrameRange ticks, const Bytes& input) {
    return tape.each(ticks,
                     [&](auto& frame) { frame.inputs->at(0).data = frame.steps.back().inputs.at(0).data = input; });
}

Tape as_log(Tape tape) {
    tape.origin(Origin::imported).info.setup.build_id.clear();
    return tape;
}

TEST_F(Evidence, TheFirstCheckpointThatDiffersOverEqualStatesIsNamed) {
    Tape a = Tape("A", {0, 900});
    Tape b = Tape("B", {0, 900});
    for (const Frame tick : {700, 800}) {
        a.records(tick, {checkpoint(3, "before", {}), checkpoint(9, "path", {{1}})});
        b.records(tick, {checkpoint(3, "before", {}), checkpoint(9, "path", {{2}})});
    }
    const Comparison result = diff({a, b});
    EXPECT_FALSE(result.diverged);
    EXPECT_EQ(result.headline,
              R"(A and B agree in frames 0-900; but checkpoint "path" at game.cpp:9 differs in tick 700.)");
    EXPECT_THAT(evidence_of(diff({a, b.score({850, 850})}).verdict), Contains(HasSubstr("differs in tick 700")));
}

TEST_F(Evidence, ACheckpointThatOnlyAnotherBuildHasIsNoDifference) {
    Tape b = Tape("B").records(40, {checkpoint(9, "path", {})});
    EXPECT_THAT(diff({Tape("A"), b}).headline, HasSubstr("only B reached checkpoint"));
    b.info.setup.build_id = "2";
    EXPECT_EQ(diff({Tape("A"), b}).headline, "A and B are identical in frames 0-99.");
}

TEST_F(Evidence, ADrawThatOnlyGaveAnotherResultIsTracedToTheStrayOne) {
    Tape a = Tape("A").records(5, {draw(8, 6, 500)}).records(40, {draw(8, 6, 601)});
    Tape b = astray().records(5, {draw(8, 6, 500)}).records(40, {draw(8, 6, 702)});
    b.records(10, {draw(5, 360, 601)}).records(20, {draw(6, 360, 650)});
    const Comparison result = diff({a, b});
    EXPECT_EQ(result.headline,
              "State 41 is the first that differs, in score: B made an extra random draw at game.cpp:5, in tick 10.");
    EXPECT_EQ(result.verdict.location, location_of(*line(5)));

    // It is innocent if the generator agreed again afterwards.
    EXPECT_EQ(diff({a.records(30, {draw(8, 6, 777)}), b.records(30, {draw(8, 6, 777)})}).verdict.location,
              location_of(*line(8)));
}

TEST_F(Evidence, ADrawBetweenTicksIsAWriteOutsideTheTick) {
    const Tape a = Tape("A").records(40, {draw(8, 6, 601)});
    for (const Frame tick : {40, 30}) {
        Tape b = astray().records(40, {draw(8, 6, 702)});
        b.pass(tick).records.insert(b.pass(tick).records.begin(), draw_between_ticks(77));
        const Comparison result = diff({a, b});
        EXPECT_EQ(result.verdict.cause, Cause::write_outside_tick);
        EXPECT_EQ(result.verdict.location, location_of(*line(77)));
        EXPECT_THAT(result.verdict.suspects, ElementsAre("B"));
        EXPECT_THAT(result.headline, HasSubstr("B made a random draw between ticks at game.cpp:77"));
    }
}

TEST_F(Evidence, DrawsBetweenTicksThatNeverDidHarmAreNotBlamed) {
    Tape a("A");
    Tape b = astray();
    for (Frame tick = 0; tick < 99; ++tick) {
        a.records(tick, {draw(8, 6, 600 + tick)});
        b.records(tick, {draw_between_ticks(77), draw(8, 6, tick < 40 ? 600 + tick : 9000)});
    }
    const Verdict verdict = diff({a, b}).verdict;
    EXPECT_EQ(verdict.cause, Cause::undetermined);
    EXPECT_EQ(verdict.location, location_of(*line(8)));
}

TEST_F(Evidence, InputsThatDifferOverEqualStatesAreAWarning) {
    const Comparison result = diff({Tape("A", {0, 900}), pressing(Tape("B", {0, 900}), {700, 705}, {std::byte{9}})});
    EXPECT_FALSE(result.diverged);
    EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("inputs of tick 700 differ for player 0: 0 on A, 9 on B")));
}

TEST_F(Evidence, InputsOfLogsThatDifferedWithNoEffectProveNothing) {
    const auto verdict_from = [&](Frame first) {
        return diff({as_log(Tape("A")), as_log(pressing(astray(), {first, 99}, {std::byte{9}}))}).verdict;
    };
    EXPECT_EQ(verdict_from(40).cause, Cause::input_differs);
    EXPECT_EQ(verdict_from(35).cause, Cause::undetermined);
    EXPECT_THAT(evidence_of(verdict_from(35)), Contains(HasSubstr("its own player's input only")));
}

TEST_F(Evidence, PaddingInRawInputsIsNoCauseAndHidesNone) {
    Tape a = pressing(Tape("A"), {0, 99}, Bytes(2));
    Tape b = pressing(pressing(astray(), {0, 99}, Bytes(2)), {30, 99}, {std::byte{0}, std::byte{0xCC}});
    a.info.input_schema = b.info.input_schema = nullptr;
    EXPECT_EQ(diff({a, b}).verdict.cause, Cause::undetermined);
    EXPECT_EQ(diff({a, pressing(b, {40, 40}, {std::byte{1}, std::byte{0xCC}})}).verdict.cause, Cause::input_differs);
}

TEST_F(Evidence, RulesThatMatchNothingAreAWarning) {
    const auto warnings_of = [&](const detail::DiffOptions& rules) {
        return diff({Tape("A"), astray()}, {.diff = rules}).warnings;
    };
    EXPECT_THAT(warnings_of({.ignore = {"heat", "units[*].hp", "units[id=2]"}, .unordered = {"units"}, .keys = {"id"}}),
                IsEmpty());
    EXPECT_THAT(warnings_of({.ignore = {"scroe", "score"}, .unordered = {"heat"}, .keys = {"ID"}}),
                ElementsAre(HasSubstr(R"(--ignore "scroe" matches no field)"), HasSubstr(R"(--unordered "heat")"),
                            HasSubstr(R"(--key "ID")")));
}

TEST_F(Evidence, TheHeadlineNamesTheFieldThatIsFurthestApart) {
    const Tape b = Tape("B").edit({41, 41}, [](World& world) {
        world.heat = std::nextafter(world.heat, 2.0F);
        world.score = 1;
        world.units[0].hp += 2;
        world.units[2].hp += 500;
    });
    EXPECT_EQ(diff({Tape("A"), b}).headline,
              "State 41 is the first that differs, in units[id=3].hp, units[id=1].hp and 2 more fields.");
}

TEST_F(Evidence, AnotherFloatingPointModeIsNamed) {
    std::vector<Tape> tapes{Tape("A"), astray()};
    for (Tape& tape : tapes) tape.info.environment["floating_point"] = "round to nearest";
    tapes[1].notes = {{60, "float-mode", {}, "round up"}};
    EXPECT_THAT(evidence_of(diff(tapes).verdict), Not(Contains(HasSubstr("floating-point"))));
    tapes[1].notes[0].frame = 40;
    EXPECT_THAT(evidence_of(diff(tapes).verdict), Contains(HasSubstr(R"("round to nearest" on A, "round up" on B)")));
}

TEST_F(Evidence, BuildsGetAdviceOnFloatsOnlyWhereFloatsDiffer) {
    Comparison integers = diff({Tape("A"), astray()});
    Comparison floats = diff({Tape("A"), Tape("B").edit({41, 41}, [](World& world) { world.heat = 1.0000001F; })});
    integers.verdict.cause = floats.verdict.cause = Cause::build_differs;
    EXPECT_THAT(std::string(usual_fix(integers)), AllOf(HasSubstr("arguments"), Not(HasSubstr("float"))));
    EXPECT_THAT(std::string(usual_fix(floats)), HasSubstr("fused multiply-add"));
    EXPECT_THAT(headline_of(integers), HasSubstr("from the same recorded state"));
}

TEST_F(Evidence, ALaterFrameIsHeldAgainstTheLastAgreementBeforeIt) {
    const Tape b = Tape("B").score({10, 19}).edit({70, 80}, [](World& world) { world.clock = -1; });
    const Comparison result = diff({Tape("A"), b}, {.frame = 75});
    EXPECT_EQ(result.fields_agreed_frame, 69);
    EXPECT_EQ(result.fields.at(0).last_agreed, "69");
}

TEST_F(Evidence, ALogIsNeverSentToAReplay) {
    const auto hashes_only = [](Tape tape) {
        return as_log(tape.each({1, 99}, [](auto& frame) { frame.state.reset(); }));
    };
    for (const auto& tapes : {std::vector{as_log(Tape("A"))},
                              {as_log(Tape("A")), as_log(astray())},
                              {hashes_only(Tape("A")), hashes_only(astray())}}) {
        EXPECT_THAT(diff(tapes).verdict.next_step, AllOf(Not(IsEmpty()), Not(HasSubstr("--game"))));
    }
}

TEST_F(Evidence, ACopyOfALogThatNamesItsPeerHasNoVote) {
    const auto verdict_with = [&](const std::string& header) {
        std::vector<std::filesystem::path> files;
        for (const std::string name : {"a", "copy", "b"}) {
            std::ofstream(files.emplace_back(folder / (name + ".jsonl")))
                << (name == "b" ? "" : header) << R"({"frame": 0, "state": {"x": 0}})" << '\n'
                << R"({"frame": 1, "state": {"x": )" << (name == "b" ? 1 : 2) << "}}\n";
        }
        return compare(formats::open_tracks(files)).verdict;
    };
    EXPECT_THAT(verdict_with(R"({"forkpoint": 1, "peer": "Host"})"
                             "\n")
                    .outliers,
                IsEmpty());
    EXPECT_THAT(evidence_of(verdict_with("")), Contains(HasSubstr("one may be a copy")));
}

TEST_F(Evidence, ThousandsOfEventsInAnotherOrderCancelOut) {
    std::vector<TickRecord> events;
    for (std::int32_t i = 0; i < 20000; ++i) events.push_back(event(7, "hit", i));
    const Tape a = Tape("A").records(40, events);
    std::ranges::reverse(events);
    EXPECT_FALSE(diff({a, Tape("B").records(40, events)}).diverged);
    events[123] = event(7, "hit", -1);
    EXPECT_EQ(diff({a, Tape("B").records(40, events)}).first_event_mismatch, 40);
}

}  // namespace forkpoint::analysis::tests
