// Which frames are compared, and which are found to differ.

#include <forkpoint/xorshift.hpp>

#include "inspector/model/wording.hpp"
#include "tests/inspector/analysis/tapes.hpp"
#include "tests/support/program.hpp"

namespace forkpoint::analysis::tests {

using Frames = TapeTest;

void drop_state(detail::FrameRecord& frame) {
    frame.state.reset();
}

void drop_state_and_hash(detail::FrameRecord& frame) {
    frame.state.reset();
    frame.head.hash.reset();
}

TEST_F(Frames, TracksWithOtherStartsAndEndsAreComparedWhereTheyOverlap) {
    const Comparison same = diff({Tape("A", {0, 700}), Tape("B", {300, 1000})});
    EXPECT_FALSE(same.diverged);
    EXPECT_EQ(same.headline, "A and B are identical in frames 300-700.");
    EXPECT_THAT(same.warnings, ElementsAre("A ends early, at frame 700 of 1000."));

    const Comparison last = diff({Tape("A", {0, 700}), Tape("B", {300, 1000}).score({700, forever})});
    EXPECT_EQ(ranges_of(last), "700");
    EXPECT_EQ(last.last_equal_frame, 699);
    EXPECT_TRUE(last.exact);
    EXPECT_THAT(fields_of(last), ElementsAre("score: 0 | 1"));
    EXPECT_EQ(last.fields.at(0).last_agreed, "0");
}

TEST_F(Frames, EveryRangeIsFoundThoughItHealsAFrameLater) {
    const Comparison result =
        diff({Tape("A", {0, 1500}),
              Tape("B", {0, 1500}).score({41, 41}).score({43, 50}).score({250, 620}).score({1400, 1400})});
    EXPECT_EQ(result.first_diverging_frame, 41);
    EXPECT_EQ(ranges_of(result), "41, 43-50, 250-620 and 1400");
}

TEST_F(Frames, AGapBeforeTheDivergenceMakesItInexactAndNamesNoLine) {
    const Comparison result =
        diff({Tape("A"), Tape("B").records(49, {draw(5, 4, 1)}).score({45, forever}).lose({40, 48})});
    EXPECT_FALSE(result.exact);
    EXPECT_EQ(result.last_equal_frame, 39);
    EXPECT_EQ(result.first_diverging_frame, 49);
    EXPECT_EQ(result.headline, "The tracks diverged between frames 39 and 49, in score.");
    EXPECT_FALSE(result.verdict.location);
    EXPECT_THAT(result.warnings, ElementsAre("On B, frames 40-48 are missing (the queue was full)."));
}

TEST_F(Frames, AGapElsewhereIsStatedAndSplitsTheRanges) {
    const Comparison result = diff({Tape("A").lose({10, 19}), Tape("B").score({41, forever}).lose({60, 69})});
    EXPECT_TRUE(result.exact);
    EXPECT_EQ(ranges_of(result), "41-59 and 70-99");
    EXPECT_EQ(describe(result.compared), "0-9, 20-59 and 70-99");
    EXPECT_EQ(result.warnings.size(), 2U);
}

TEST_F(Frames, WhatIsStoredInsideAGapIsNotCompared) {
    Tape doubted = Tape("B")
                       .score({41, 45})
                       .checksums({41, 45})
                       .records(40, {event(1, "guessed")})
                       .records(43, {event(1, "guessed")});
    doubted.gaps = {{{41, 45}, false, "the game rolled back past its window"}};
    EXPECT_EQ(diff({Tape("A").checksums(), doubted}).headline, "A and B are identical in frames 0-40 and 46-99.");
    EXPECT_THAT(trouble({Tape("A"), doubted}, {.frame = 42}), HasSubstr("frame 42 is not final on two tracks"));
    EXPECT_THAT(fields_of(diff({Tape("A"), doubted, Tape("C").score({42, 42}, 2)})), ElementsAre("score: 0 | - | 2"));
}

TEST_F(Frames, AFirstSharedFrameThatDiffersBlamesNeitherATickNorTheSetup) {
    const Comparison result = diff({Tape("A"), Tape("B", {30, 99}).score({0, forever})});
    EXPECT_FALSE(result.exact);
    EXPECT_FALSE(result.last_equal_frame);
    EXPECT_EQ(result.verdict.cause, Cause::undetermined);
    EXPECT_EQ(result.headline, "State 30, the first that can be compared, already differs, in score.");
}

TEST_F(Frames, SparseStatesAreComparedWhereBothHaveOne) {
    const auto keep_every = [](Frame step) {
        return [step](detail::FrameRecord& frame) {
            if (frame.head.frame % step != 0) drop_state_and_hash(frame);
        };
    };
    const Comparison result =
        diff({Tape("A").each({0, 99}, keep_every(4)), Tape("B").score({41, forever}).each({0, 99}, keep_every(6))});
    EXPECT_EQ(result.headline, "The tracks diverged between frames 36 and 48, in score.");
    EXPECT_EQ(ranges_of(result), "48-96");
}

TEST_F(Frames, ATrackWhoseStatesFallBetweenTheOthersIsNotCalledIdentical) {
    const auto keep = [](Frame parity) {
        return [parity](detail::FrameRecord& frame) {
            if (frame.head.frame % 2 != parity) drop_state_and_hash(frame);
        };
    };
    const Comparison result =
        diff({Tape("A").each({1, 99}, keep(0)), Tape("B").score({41, forever}).each({1, 99}, keep(1)),
              Tape("C").each({1, 99}, keep(0))});
    EXPECT_EQ(result.unchecked_frames, 50);
    EXPECT_THAT(result.headline, Not(HasSubstr("identical")));
    EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("B was not compared in frames 1-99")));
}

TEST_F(Frames, HashesAloneGiveTheFrameAndPointToTheNearestStates) {
    const Comparison result =
        diff({Tape("A").each({1, 59}, drop_state), Tape("B").score({41, forever}).each({1, 59}, drop_state)});
    EXPECT_EQ(result.headline, "State 41 is the first that differs.");
    EXPECT_THAT(result.verdict.next_step, HasSubstr("--frame 60"));
    EXPECT_THAT(fields_of(compare(tracks, {.frame = 60})), ElementsAre("score: 0 | 1"));
}

TEST_F(Frames, ChecksumsAloneGiveTheFrame) {
    const Comparison result = diff({Tape("A").checksums().each({0, 99}, drop_state_and_hash),
                                    Tape("B").checksums({41, 60}).each({0, 99}, drop_state_and_hash)});
    EXPECT_EQ(result.headline, "State 41 is the first that differs, by the game's checksum.");
    EXPECT_EQ(ranges_of(result), "41-60");
    EXPECT_EQ(result.verdict.cause, Cause::undetermined);
}

TEST_F(Frames, AResyncEndsARangeAndItsFallout) {
    Tape healed = Tape("B").score({41, 59}).edit({70, 80}, [](World& world) { world.heat = 5; });
    healed.at(60).head.adoption = detail::Adoption::resync;
    const Comparison result = diff({Tape("A"), healed});
    EXPECT_EQ(ranges_of(result), "41-59 and 70-80");
    EXPECT_THAT(result.fallout, IsEmpty());

    healed.score({60, 65}, 2);
    EXPECT_EQ(ranges_of(diff({Tape("A"), healed})), "41-59, 60-65 and 70-80");
}

TEST_F(Frames, AnAdoptedStateHasNoGuiltyTick) {
    Tape adopter = Tape("B").score({60, forever}).records(59, {draw(5, 4, 1)});
    adopter.at(60).head.adoption = detail::Adoption::resync;
    const Comparison result = diff({Tape("A"), adopter});
    EXPECT_EQ(result.headline, "State 60 already differs as B adopted it, in score.");
    EXPECT_FALSE(result.verdict.location);
}

TEST_F(Frames, PeersThatLostEachOtherAreNotComparedAfterwards) {
    Tape stayer("A");
    stayer.notes = {{50, "split", 1, ""}};
    Tape leaver = Tape("B").score({51, forever});
    leaver.info.local_players = {1};
    const Comparison result = diff({stayer, leaver});
    EXPECT_FALSE(result.diverged);
    EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("lost each other at frame 50")));
}

TEST_F(Frames, RulesWorkOutTheFrameAnew) {
    const std::vector<Tape> tapes{Tape("A"), Tape("B").score({20, forever}).edit({41, forever}, [](World& world) {
                                      std::swap(world.units[0], world.units[1]);
                                  })};
    EXPECT_EQ(diff(tapes).first_diverging_frame, 20);
    const Comparison later = compare(tracks, {.diff = {.ignore = {"score"}}});
    EXPECT_EQ(later.headline, "State 41 is the first that differs, in units.");
    EXPECT_EQ(later.verdict.symptom, Symptom::order);
    const Comparison none = compare(tracks, {.diff = {.ignore = {"score"}, .unordered = {"units"}}});
    EXPECT_FALSE(none.diverged);
    EXPECT_THAT(none.headline, HasSubstr("apart from what the given rules leave out"));
}

TEST_F(Frames, RulesCannotClearFramesWhoseStatesAreNotStored) {
    const Comparison result =
        diff({Tape("A"), Tape("B").score({20, forever}).each({50, 59}, drop_state)}, {.diff = {.ignore = {"score"}}});
    EXPECT_EQ(result.unchecked_frames, 10);
    EXPECT_THAT(result.headline, HasSubstr("10 frames could not be checked"));
    const test::Output run = test::run({test::program("forkpoint"), "diff", tracks[0].source().string(),
                                        tracks[1].source().string(), "--ignore", "score"});
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, HasSubstr(result.headline));
}

struct NextBuild {
    std::int64_t score = 0;
    Frame clock = 0;
    bool night = false;
};
FORKPOINT_FIELDS(NextBuild, score, clock, night)

NextBuild next_build(const World& world) {
    return {world.score, world.clock};
}

TEST_F(Frames, OtherSchemasAreMatchedByName) {
    const Comparison same = diff({Tape("A"), Tape("B").convert(next_build)});
    EXPECT_EQ(same.headline, "A and B are identical in frames 0-99, in the fields that they share.");
    std::vector<std::string> only;
    only.reserve(same.schema_only.size());
    for (const FieldDiff& field : same.schema_only) only.push_back(field.path + (field.values[0] ? " on A" : " on B"));
    EXPECT_THAT(only, testing::UnorderedElementsAre("heat on A", "units on A", "night on B"));

    const Comparison other = diff({Tape("A"), Tape("B").score({41, 42}).convert(next_build)});
    EXPECT_EQ(ranges_of(other), "41-42");
    EXPECT_THAT(fields_of(other), ElementsAre("score: 0 | 1"));
}

TEST_F(Frames, TracksThatCannotBeComparedAreTrouble) {
    EXPECT_EQ(trouble({Tape("A", {0, 40}), Tape("B", {41, 99})}),
              "the tracks share no final frame with a state or a checksum to compare: A has frames 0-40 and B has "
              "frames 41-99");
    EXPECT_THAT(trouble({Tape("A").lose({20, 80}), Tape("B", {30, 70})}), HasSubstr("share no final frame"));
    EXPECT_THAT(trouble({Tape("A"), Tape("B").convert([](const World&) { return Unit(); })}),
                HasSubstr("no field in common"));

    std::vector<Tape> tapes{Tape("A"), Tape("B")};
    tapes[0].info.setup.match_id = "monday";
    EXPECT_FALSE(diff(tapes).diverged);
    tapes[1].info.setup.match_id = "tuesday";
    EXPECT_THAT(trouble(tapes), HasSubstr(R"(different matches ("monday" and "tuesday"))"));
}

TEST_F(Frames, SeededTracksDivergeExactlyWhereTwoHoldersDiffer) {
    XorShift random(7);
    const auto range_within = [&](Frame first, Frame limit, Frame longest) {
        const Frame start = first + static_cast<Frame>(random.below(limit - first));
        return FrameRange{start, start + static_cast<Frame>(random.below(longest))};
    };
    for (int round = 0; round < 25; ++round) {
        std::vector<Tape> tapes;
        std::map<Frame, std::vector<std::uint64_t>> hashes;
        for (const char* name : {"A", "B", "C"}) {
            Tape& tape = tapes.emplace_back(
                name, FrameRange{round % 2 == 0 ? 0 : range_within(0, 400, 1).first, range_within(700, 1100, 1).first});
            if (random.below(2) == 0) tape.score(range_within(0, 1000, round % 3 == 0 ? 500 : 3));
            if (random.below(3) == 0) tape.lose(range_within(401, 600, 90));
            for (const auto& frame : tape.frames) hashes[frame.head.frame].push_back(*frame.head.hash);
        }
        std::vector<Frame> expected;
        for (const auto& [frame, list] : hashes) {
            if (std::count(list.begin(), list.end(), list[0]) < std::ssize(list)) expected.push_back(frame);
        }
        std::vector<Frame> found;
        for (const FrameRange range : diff(tapes).diverged_ranges) {
            for (Frame frame = range.first; frame <= range.last; ++frame) found.push_back(frame);
        }
        ASSERT_EQ(found, expected) << "round " << round;
    }
}

}  // namespace forkpoint::analysis::tests
