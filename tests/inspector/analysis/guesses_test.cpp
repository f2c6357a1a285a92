// The frames at the end of a track, which never became final.

#include "tests/inspector/analysis/tapes.hpp"

namespace forkpoint::analysis::tests {

using Guesses = TapeTest;

Tape guessing_after(Frame last_final, Tape tape) {
    return tape.each({last_final, forever}, [&](detail::FrameRecord& frame) {
        frame.head.final = frame.head.frame == last_final;
        frame.inputs.reset();
    });
}

TEST_F(Guesses, ADesyncOnEqualGuessesIsFoundWithItsFieldsAndLine) {
    const Tape b = Tape("B", {0, 300}).score({281, forever}).records(280, {draw(5, 4, 1)});
    for (const Frame final_on_a : {268, 275, 300}) {
        const Comparison result = diff({guessing_after(final_on_a, Tape("A", {0, 300})), guessing_after(268, b)});
        EXPECT_EQ(result.headline,
                  "State 281 is the first that differs, in score: B made an extra random draw at game.cpp:5.");
        EXPECT_EQ(ranges_of(result), "281-300");
        EXPECT_EQ(result.fields.at(0).last_agreed, "0");
    }
}

TEST_F(Guesses, NothingIsComparedAfterTheFirstGuessThatDiffers) {
    Tape guesser = guessing_after(80, Tape("B").score({90, 99}));
    guesser.pass(85).inputs.at(0).data = {std::byte{9}};
    EXPECT_EQ(diff({Tape("A"), guesser}).headline, "A and B are identical in frames 0-85.");
}

TEST_F(Guesses, EachPairIsComparedAsFarAsItsOwnGuessesAgree) {
    Tape other = guessing_after(80, Tape("C").score({82, 99}, 7));
    other.pass(81).inputs.at(0).data = {std::byte{9}};
    const Tape a = guessing_after(80, Tape("A"));
    EXPECT_FALSE(diff({a, guessing_after(80, Tape("B")), other}).diverged);
    const Comparison result = diff({a, guessing_after(80, Tape("B").score({90, 99})), other});
    EXPECT_THAT(fields_of(result), ElementsAre("score: 0 | 1 | -"));
}

TEST_F(Guesses, EventsOfEqualGuessesAreCompared) {
    const Tape b = guessing_after(80, Tape("B").records(90, {event(7, "boom")}));
    EXPECT_EQ(diff({guessing_after(80, Tape("A")), b}).first_event_mismatch, 90);
}

TEST_F(Guesses, WithoutAllInputsEqualGuessesAreNotKnown) {
    for (const std::size_t players : {0, 1}) {
        std::vector<Tape> tapes{Tape("A"), Tape("B").score({90, 99})};
        for (Tape& tape : tapes) {
            tape.origin(Origin::imported).info.setup.build_id.clear();
            tape = guessing_after(80, tape.each({0, 99}, [&](detail::FrameRecord& frame) {
                frame.inputs->resize(players);
                frame.steps.back().inputs.resize(players);
            }));
        }
        EXPECT_EQ(diff(tapes).headline, "A and B are identical in frames 0-80.");
    }
}

}  // namespace forkpoint::analysis::tests
