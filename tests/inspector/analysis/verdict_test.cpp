// What the recordings alone say about symptom, cause, outliers, suspects and fallout.

#include <cmath>

#include "formats/open/open.hpp"
#include "tests/inspector/analysis/tapes.hpp"

namespace forkpoint::analysis::tests {

using Verdicts = TapeTest;

Tape wrong(const std::string& name) {
    return Tape(name).score({41, forever});
}

TEST_F(Verdicts, TheSymptomIsTheFirstThatApplies) {
    Tape tape("B");
    const auto symptom_after = [&](const std::function<void(World&)>& change) {
        return diff({Tape("A"), tape.edit({41, 41}, change)}).verdict.symptom;
    };
    EXPECT_EQ(symptom_after([](World&) {}), Symptom::none);
    EXPECT_EQ(symptom_after([](World& world) { world.heat = std::nextafter(world.heat, 2.0F); }),
              Symptom::float_rounding);
    EXPECT_EQ(symptom_after([](World& world) { world.score = 1; }), Symptom::value);
    EXPECT_EQ(symptom_after([](World& world) { world.units.pop_back(); }), Symptom::presence);
    EXPECT_EQ(symptom_after([](World& world) { std::swap(world.units[0], world.units[1]); }), Symptom::order);
    tape.records(40, {draw(5, 4, 1)});
    EXPECT_EQ(symptom_after([](World&) {}), Symptom::random_draw);
}

TEST_F(Verdicts, TheMinorityAreOutliersButNotSuspects) {
    const Comparison result = diff({Tape("A"), wrong("B"), Tape("C")});
    EXPECT_THAT(result.verdict.outliers, ElementsAre("B"));
    EXPECT_THAT(result.verdict.suspects, IsEmpty());
    EXPECT_EQ(result.headline, "State 41 is the first that differs, in score; B is in the minority.");
    EXPECT_THAT(diff({wrong("A"), Tape("B"), Tape("C"), Tape("D").score({41, 41}, 2)}).verdict.outliers,
                ElementsAre("A", "D"));
}

TEST_F(Verdicts, TheHeadlineNamesTheMinorityBesideTheLine) {
    Tape odd = wrong("B");
    odd.records(40, {draw(5, 4, 1)});
    EXPECT_THAT(diff({Tape("A"), odd, Tape("C")}).headline,
                testing::AllOf(HasSubstr("random draw"), testing::EndsWith("; B is in the minority.")));
}

TEST_F(Verdicts, WithoutAMajorityThereAreNoOutliers) {
    EXPECT_THAT(diff({Tape("A"), wrong("B")}).verdict.outliers, IsEmpty());
    EXPECT_THAT(diff({Tape("A"), wrong("B"), Tape("C"), wrong("D")}).verdict.outliers, IsEmpty());
    EXPECT_THAT(diff({Tape("A"), wrong("B"), Tape("C", {0, 30})}).verdict.outliers, IsEmpty());
}

TEST_F(Verdicts, ReplaysRelayedCopiesAndRepeatedFilesNeverVote) {
    const Tape a("A");
    for (const Tape& third :
         {Tape("C").origin(Origin::replay), Tape("C").origin(Origin::relayed), Tape(a).origin(Origin::relayed), a}) {
        const Comparison result = diff({a, wrong("B"), third});
        EXPECT_EQ(result.first_diverging_frame, 41);
        EXPECT_THAT(result.verdict.outliers, IsEmpty());
    }
}

TEST_F(Verdicts, ARelayedCopyFillsAGapOfItsTrack) {
    const Tape b = wrong("B");
    const Comparison result = diff({Tape("A"), Tape(b).lose({30, 50}), Tape(b).origin(Origin::relayed)});
    EXPECT_THAT(result.sides, ElementsAre("A", "B"));
    EXPECT_EQ(result.headline, "State 41 is the first that differs, in score.");
}

TEST_F(Verdicts, AnotherSetupIsADivergenceThoughTheStatesAgree) {
    std::vector<Tape> tapes{Tape("A"), Tape("B")};
    tapes[1].info.setup.options["volume"] = "11";
    tapes[1].info.setup.build_id = "2";
    EXPECT_FALSE(diff(tapes).diverged);

    tapes[1].info.setup.content["map"] = "v2";
    tapes[1].info.tick_rate = 30;
    const Comparison result = diff(tapes);
    EXPECT_TRUE(result.diverged);
    EXPECT_FALSE(result.first_diverging_frame);
    EXPECT_EQ(result.verdict.cause, Cause::setup_differs);
    EXPECT_EQ(result.headline, "The states agree, but the setup differs in tick rate and content map.");
}

TEST_F(Verdicts, AnotherStateZeroIsAnotherSetup) {
    const Comparison result = diff({Tape("A"), Tape("B").score({0, forever})});
    EXPECT_EQ(result.first_diverging_frame, 0);
    EXPECT_TRUE(result.exact);
    EXPECT_EQ(result.verdict.cause, Cause::setup_differs);
}

Tape with_input(Tape tape, Frame tick) {
    tape.at(tick).inputs->at(0).data = tape.pass(tick).inputs.at(0).data = {std::byte{9}};
    return tape;
}

TEST_F(Verdicts, OtherInputsInTheGuiltyTickBlameThePeerThatDoesNotOwnThem) {
    Tape owner("A");
    EXPECT_THAT(diff({owner, with_input(wrong("B"), 40)}).verdict.suspects, IsEmpty());
    owner.info.local_players = {0};
    const Verdict verdict = diff({owner, with_input(wrong("B"), 40), Tape("C")}).verdict;
    EXPECT_EQ(verdict.cause, Cause::input_differs);
    EXPECT_THAT(verdict.suspects, ElementsAre("B"));
    EXPECT_EQ(evidence_of(verdict).at(0), "The confirmed inputs of tick 40 differ for player 0: 0 on A, 9 on B.");
}

TEST_F(Verdicts, AnEarlierDifferenceOfInputsIsOnlyEvidence) {
    const Verdict verdict = diff({Tape("A"), with_input(wrong("B"), 20)}).verdict;
    EXPECT_EQ(verdict.cause, Cause::undetermined);
    EXPECT_THAT(evidence_of(verdict), Contains(testing::AllOf(HasSubstr("tick 20"), HasSubstr("still agreed"))));
    EXPECT_FALSE(diff({Tape("A"), with_input(Tape("B"), 20)}).diverged);
}

TEST_F(Verdicts, InputsThatAlwaysDifferedAreOnlyEvidence) {
    const auto padded_from = [&](Frame first) {
        Tape tape = wrong("B");
        for (Frame tick = first; tick < 99; ++tick) tape = with_input(std::move(tape), tick);
        return diff({Tape("A"), tape}).verdict;
    };
    EXPECT_EQ(padded_from(2).cause, Cause::undetermined);
    EXPECT_THAT(evidence_of(padded_from(2)), Contains(HasSubstr("suggests padding")));
    EXPECT_EQ(padded_from(30).cause, Cause::input_differs);
}

TEST_F(Verdicts, ContextsThatDifferInTheGuiltyTickAreEvidence) {
    Tape resimulating = wrong("B");
    resimulating.pass(40).context = {std::byte{1}};
    EXPECT_THAT(evidence_of(diff({Tape("A"), resimulating}).verdict), Contains(HasSubstr("different contexts")));
    EXPECT_THAT(evidence_of(diff({Tape("A"), wrong("B")}).verdict), Not(Contains(HasSubstr("context"))));
}

TEST_F(Verdicts, AFinalPassOnAHarmlessGuessIsNoDifferenceOfInputs) {
    Tape guesser = wrong("B");
    guesser.pass(40).inputs.at(0).data = {std::byte{9}};
    EXPECT_EQ(diff({Tape("A"), guesser}).verdict.cause, Cause::undetermined);
}

TEST_F(Verdicts, TheGuardCountsOnlyJustBeforeTheGuiltyTicksFinalPass) {
    Tape writer = wrong("B");
    writer.pass(39).outside_write = "heat";
    EXPECT_EQ(diff({Tape("A"), writer}).verdict.cause, Cause::undetermined);
    writer.pass(40).outside_write = "score";
    const Verdict verdict = diff({Tape("A"), writer}).verdict;
    EXPECT_EQ(verdict.cause, Cause::write_outside_tick);
    EXPECT_THAT(verdict.suspects, ElementsAre("B"));
}

TEST_F(Verdicts, AWriteBetweenTicksThatDidNoHarmIsAWarning) {
    Tape writer("B");
    writer.info.guard = true;
    EXPECT_THAT(diff({Tape("A"), writer}).warnings, IsEmpty());
    writer.pass(40).outside_write = "heat";
    const Comparison result = diff({Tape("A"), writer});
    EXPECT_FALSE(result.diverged);
    EXPECT_THAT(result.warnings,
                ElementsAre(HasSubstr("On B the guard found heat changed between ticks, at frame 40.")));
}

TEST_F(Verdicts, ChecksumsThatDifferOverEqualStatesAreAtFaultOnlyIfTheStateIsComplete) {
    std::vector<Tape> tapes{Tape("A").checksums(), Tape("B").checksums({41, 45})};
    const Comparison result = diff(tapes);
    EXPECT_TRUE(result.diverged);
    EXPECT_FALSE(result.first_diverging_frame);
    EXPECT_EQ(result.first_checksum_mismatch, 41);
    EXPECT_EQ(result.verdict.cause, Cause::checksum_fault);
    EXPECT_EQ(diff({tapes[0], Tape(tapes[1]).score({90, 90})}).verdict.cause, Cause::undetermined);
    tapes[0].info.state_complete = false;
    EXPECT_EQ(diff(tapes).verdict.cause, Cause::undetermined);
}

TEST_F(Verdicts, ChecksumsOverIgnoredFieldsOrOnOneSideAreNoDivergence) {
    EXPECT_FALSE(
        diff({Tape("A").checksums(), wrong("B").checksums({41, forever})}, {.diff = {.ignore = {"score"}}}).diverged);
    EXPECT_FALSE(diff({Tape("A"), Tape("B").checksums({41, forever})}).diverged);
}

TEST_F(Verdicts, EventsThatDifferWhileTheStatesAgreeAreADivergence) {
    const Tape a = Tape("A", {0, 900}).records(700, {event(7, "boom")});
    const Tape b = Tape("B", {0, 900}).records(700, {event(7, "boom"), event(7, "boom")});
    const Comparison result = diff({a, b});
    EXPECT_TRUE(result.diverged);
    EXPECT_FALSE(result.first_diverging_frame);
    EXPECT_EQ(result.first_event_mismatch, 700);
    EXPECT_EQ(
        result.headline,
        R"(The states agree, but the events first differ in tick 700: only B emitted event "boom" at game.cpp:7.)");

    Tape light = b;
    static_cast<test::Match&>(light) = test::light_copy(b);
    const Comparison thin = diff({a, light});
    EXPECT_EQ(thin.first_event_mismatch, 700);
    EXPECT_EQ(thin.verdict.location, location_of(*line(7)));
}

TEST_F(Verdicts, CancelledUnsettledAndReorderedEventsAreNoDivergence) {
    Tape b = Tape("B")
                 .records(10, {event(2, "b"), event(1, "a")})
                 .records(20, {event(3, "guessed")})
                 .records(99, {event(3, "guessed")});
    b.at(20).steps.push_back({.inputs = b.pass(20).inputs});
    b.each({20, 99}, [](detail::FrameRecord& frame) { frame.steps.back().order = frame.head.frame + 1; });
    b.at(99).inputs.reset();
    EXPECT_FALSE(diff({Tape("A").records(10, {event(1, "a"), event(2, "b")}), b}).diverged);
}

TEST_F(Verdicts, ASingleTrackIsHeldAgainstItsOwnPasses) {
    Tape tape("A");
    const Comparison alone = diff({tape});
    EXPECT_FALSE(alone.diverged);
    EXPECT_THAT(alone.headline, HasSubstr("no other track"));

    tape.conflicts = {{41, {}, {.order = 1, .records = {draw(5, 4, 1)}}, encode(World{41}), encode(World{41, 1})}};
    const Comparison result = diff({tape});
    EXPECT_EQ(result.headline,
              "Two passes of tick 40 disagree about state 41, in score: the second pass made an extra random draw at "
              "game.cpp:5.");
    EXPECT_THAT(fields_of(result), ElementsAre("score: 0 | 1"));
    EXPECT_THAT(result.verdict.suspects, ElementsAre("A"));
    EXPECT_FALSE(compare(tracks, {.diff = {.ignore = {"score"}}}).diverged);
    EXPECT_THAT(diff({tape, Tape("B")}).warnings, ElementsAre(HasSubstr("Compare it alone")));
}

std::vector<std::string> fallout_of(const Comparison& comparison) {
    std::vector<std::string> lines;
    lines.reserve(comparison.fallout.size());
    for (const Fallout& each : comparison.fallout)
        lines.push_back(std::to_string(each.frame) + (each.widespread ? " all over " : " ") + each.path);
    return lines;
}

TEST_F(Verdicts, FalloutIsInTheOrderOfFirstDivergenceOverThreeHundredFrames) {
    const Tape b = Tape("B", {0, 500})
                       .score({41, forever})
                       .edit({50, 50}, [](World& world) { world.units[2].hp = 1; })
                       .edit({60, forever}, [](World& world) { world.heat = 2; })
                       .edit({341, forever}, [](World& world) { world.units[0].hp = 1; })
                       .edit({342, forever}, [](World& world) { world.clock = 0; });
    const Comparison result = diff({Tape("A", {0, 500}), b});
    EXPECT_THAT(fallout_of(result), ElementsAre("50 units[id=3].hp", "60 heat", "341 units[id=1].hp"));
    EXPECT_EQ(result.fallout_until, 341);
    EXPECT_THAT(fallout_of(compare(tracks, {.fallout_frames = 10})), ElementsAre("50 units[id=3].hp"));
}

TEST_F(Verdicts, FalloutAllOverAListIsNamedOnceAndTheRestFollowedUnlessTheListIsNearlyAllOfALargeState) {
    const auto fallout_with = [&](std::uint32_t units) {
        const auto grow = [&](World& world) {
            for (std::uint32_t id = 4; id <= units; ++id) world.units.push_back({id});
        };
        const auto hurt = [](World& world) {
            for (Unit& unit : world.units) unit.hp = 1;
        };
        return diff({Tape("A").edit({40, 60}, grow),
                     wrong("B").edit({40, 60}, grow).edit({45, 60}, hurt).edit({55, 55}, [](World& world) {
                         world.heat = 2;
                     })});
    };
    const std::vector<std::string> start{"45 units[id=1].hp", "45 units[id=2].hp", "45 units[id=3].hp",
                                         "45 all over units"};
    const Comparison large = fallout_with(2500);
    EXPECT_EQ(fallout_of(large), start);
    EXPECT_EQ(large.fallout_until, 45);
    const Comparison small = fallout_with(200);
    EXPECT_THAT(fallout_of(small), ElementsAre(start[0], start[1], start[2], start[3], "55 heat"));
    EXPECT_EQ(small.fallout_until, 99);
}

}  // namespace forkpoint::analysis::tests
