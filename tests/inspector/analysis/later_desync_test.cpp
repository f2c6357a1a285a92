// A match that desyncs again after its states came to agree.

#include "inspector/report/report.hpp"
#include "tests/inspector/analysis/tapes.hpp"

namespace forkpoint::analysis::tests {

class LaterDesyncs : public TapeTest {
protected:
    /// `score` differs in 21 to 39, and `heat` from 61 on.
    static Tape twice() {
        Tape tape = Tape("B").score({21, 39}).edit({61, forever}, [](World& world) { world.heat = 2; });
        tape.at(40).head.adoption = detail::Adoption::resync;
        return tape;
    }
};

TEST_F(LaterDesyncs, TheReportNamesTheNextOneAndItsFrom) {
    const Comparison result = diff({Tape("A"), twice()});
    for (const ReportFormat format : {ReportFormat::text, ReportFormat::html, ReportFormat::markdown})
        EXPECT_THAT(render_report(tracks, result, format), HasSubstr("anew at 61. To look at that, add --from 40."));
    EXPECT_THAT(render_report(tracks, result, ReportFormat::json), HasSubstr("\"frame\": 61,\n    \"from\": 40\n"));
    EXPECT_FALSE(diff({Tape("A"), twice()}, {.from = 40}).later_desync);
}

TEST_F(LaterDesyncs, AGapOrAResyncThatFailsBeginsNone) {
    EXPECT_FALSE(diff({Tape("A"), Tape("B").score({21, forever}).lose({30, 39})}).later_desync);
    Tape failed = Tape("B").score({21, forever});
    failed.at(40).head.adoption = detail::Adoption::resync;
    EXPECT_FALSE(diff({Tape("A"), failed}).later_desync);
}

TEST_F(LaterDesyncs, AnyFromUpToItsFirstStateFindsItExactly) {
    for (const Frame from : {40, 55, 60, 61}) {
        const Comparison result = diff({Tape("A").checksums(), twice().checksums({21, 39})}, {.from = from});
        EXPECT_EQ(ranges_of(result), "61-99") << from;
        EXPECT_TRUE(result.exact);
        EXPECT_FALSE(result.first_checksum_mismatch);
        EXPECT_THAT(result.headline, HasSubstr(" on, state 61 is the first that differs, in heat"));
    }
}

TEST_F(LaterDesyncs, AFromInsideADesyncBlamesNoTick) {
    const Comparison result = diff({Tape("A"), twice().records(29, {draw(5, 4, 1)})}, {.from = 30});
    EXPECT_EQ(result.headline, "State 30, the first that was looked at, already differs, in score.");
    EXPECT_FALSE(result.verdict.location);
    EXPECT_FALSE(result.verdict.wants_game);
    EXPECT_EQ(result.later_desync.value().from, 40);
}

TEST_F(LaterDesyncs, NothingOfTheEarlierOneCountsAsEvidence) {
    const Tape a = Tape("A").records(25, {checkpoint(3, "moved", {{1}})}).records(60, {draw(9, 4, 1)});
    const Tape b = twice()
                       .records(20, {draw(5, 4, 1), event(6, "boom")})
                       .records(25, {checkpoint(3, "moved", {{2}})})
                       .records(60, {draw(9, 4, 2)});
    const Comparison result = diff({a, b}, {.from = 40});
    EXPECT_EQ(result.verdict.location, location_of(*line(9)));
    EXPECT_FALSE(result.stray_tick || result.checkpoint_mismatch || result.first_event_mismatch);
}

TEST_F(LaterDesyncs, AgreementSaysWhatWasLeftOut) {
    Tape b = Tape("B").score({21, 39});
    b.notes = {{25, "alarm"}};
    const Comparison result = diff({Tape("A"), b}, {.from = 40});
    EXPECT_EQ(result.headline, "A and B are identical in frames 40-99. Frames before 40 were not looked at.");
    EXPECT_THAT(result.warnings, IsEmpty());
    EXPECT_THAT(trouble({Tape("A"), b}, {.from = 100}), HasSubstr("from 100 on: A has frames 0-99"));
    EXPECT_THAT(trouble({b}, {.from = 100}), HasSubstr("no final frame from 100 on"));
}

}  // namespace forkpoint::analysis::tests
