#include <gmock/gmock.h>

#include <forkpoint/hooks.hpp>

#include "formats/recording/track.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint {
namespace {

using formats::FrameRange;
using testing::HasSubstr;

/// A game whose state is one number, and whose tokens are frame numbers.
class Hooked : public testing::Test {
protected:
    formats::Track track() const { return formats::open_recording(file).at(0); }
    void open(const HookOptions& options) { recorder.emplace(file, options); }

    void tick(std::int32_t input, std::int32_t result) {
        EXPECT_TRUE(recorder->advance({&input, 1}));
        EXPECT_TRUE(recorder->save(recorder->frame(), result));
    }

    void play_to(Frame last) {
        if (recorder->frame() == 0) recorder->save(0, 0);
        while (recorder->frame() < last) tick(1, static_cast<std::int32_t>(recorder->frame() + 1));
    }

    test::Scratch scratch;
    std::filesystem::path file = scratch / "A.fprec";
    std::optional<HookRecorder<std::int32_t, std::int32_t>> recorder;
};

TEST_F(Hooked, TheTailIsNeverFinal) {
    open({.prediction_window = 8});
    play_to(100);
    ASSERT_TRUE(recorder->close());
    EXPECT_EQ(track().summary().frames, (FrameRange{0, 92}));
    EXPECT_EQ(track().summary().last_recorded, 100);
    EXPECT_EQ(track().name(), "A");
}

TEST_F(Hooked, ConfirmingShortensTheTailUntilALoadTakesItBack) {
    open({});
    play_to(100);
    EXPECT_TRUE(recorder->confirm(5000));
    EXPECT_TRUE(recorder->load(97));
    play_to(100);
    ASSERT_TRUE(recorder->close());
    EXPECT_EQ(track().summary().frames, (FrameRange{0, 97}));
}

TEST_F(Hooked, ALoadInvalidatesLaterStatesAndChecksums) {
    open({.prediction_window = 4});
    play_to(10);
    recorder->checksum(77);
    ASSERT_TRUE(recorder->load(8));
    for (int i = 0; i < 10; ++i) recorder->advance({});
    recorder->checksum(78);
    recorder->confirm(18);
    ASSERT_TRUE(recorder->close());
    EXPECT_TRUE(track().read(8)->state);
    EXPECT_EQ(track().read(10)->head, (detail::FrameHead{.frame = 10, .final = true}));
    EXPECT_EQ(track().read(18)->head.checksum, 78U);
}

TEST_F(Hooked, AWindowThatIsALittleTooSmallWidensItself) {
    open({.prediction_window = 4});
    play_to(100);
    EXPECT_TRUE(recorder->load(88));
    play_to(100);
    ASSERT_TRUE(recorder->close());
    EXPECT_EQ(track().summary().frames->last, 88);
}

TEST_F(Hooked, ALoadFarPastTheWindowEndsTheRecordingAndSaysWhatToSet) {
    open({.prediction_window = 4});
    play_to(100);
    const Status refused = recorder->load(60);
    EXPECT_EQ(refused.code(), Code::out_of_order);
    EXPECT_THAT(refused.message(), HasSubstr("prediction_window to at least 40"));
    EXPECT_EQ(recorder->advance({}).message(), refused.message());
    EXPECT_EQ(recorder->close().message(), refused.message());
    EXPECT_EQ(track().summary().frames->last, 80);
    EXPECT_EQ(track().gaps().at(0).frames, (FrameRange{61, 80}));
    EXPECT_EQ(track().notes().at(0).text, refused.message());
}

TEST_F(Hooked, ASaveThatARollbackUndidCannotBeLoaded) {
    open({.prediction_window = 8});
    play_to(10);
    ASSERT_TRUE(recorder->load(5));
    EXPECT_THAT(recorder->load(9).message(), HasSubstr("an earlier load undid"));
}

TEST_F(Hooked, AFlushLeavesRoomForAGameThatGoesBackToItsLastSave) {
    open({.prediction_window = 8});
    play_to(30);
    for (int i = 0; i < 6; ++i) recorder->advance({});
    recorder->confirm(35);
    ASSERT_TRUE(recorder->flush(std::chrono::minutes(10)));
    EXPECT_EQ(track().summary().frames, (FrameRange{0, 30}));
    EXPECT_TRUE(recorder->load(30));
}

TEST_F(Hooked, ALateAlarmStillFindsItsDetailInALightRecording) {
    open({.prediction_window = 8, .recording = {.mode = RecordMode::light, .offline = true}});
    play_to(1500);
    EXPECT_TRUE(recorder->alarm(1200));
    ASSERT_TRUE(recorder->flush(std::chrono::minutes(10)));
    EXPECT_EQ(track().read(1200)->state, encode(std::int32_t{1200}));
    EXPECT_TRUE(track().read(1492)->state);
    EXPECT_FALSE(track().read(500)->state);
}

class PartialState : public Hooked, public testing::WithParamInterface<bool> {};

TEST_P(PartialState, ConflictsAfterDifferentPastsOnlyIfDeclaredComplete) {
    open({.prediction_window = 8, .state_complete = GetParam()});
    play_to(5);
    tick(1, 6);
    tick(1, 7);
    recorder->load(5);
    tick(2, 6);  // This input may have changed something that the state does not show.
    tick(1, 99);
    ASSERT_TRUE(recorder->close());
    EXPECT_EQ(track().conflicts().size(), GetParam() ? 1U : 0U);
}

INSTANTIATE_TEST_SUITE_P(Hooked, PartialState, testing::Bool());

TEST_F(Hooked, KeepsCheckpointsEventsAndDrawsWithTheirLines) {
    open({.prediction_window = 0});
    recorder->advance({});
    const std::uint32_t line = std::source_location::current().line() + 1;
    recorder->trace("speed", 1.5F);
    recorder->event("jump");
    recorder->draw(4, 6);
    recorder->observe(1);
    EXPECT_EQ(recorder->event("late").code(), Code::out_of_order);
    EXPECT_THAT(recorder->close().message(), HasSubstr("event was called outside a tick"));
    EXPECT_THAT(recorder->observe(1).message(), HasSubstr("closed"));

    const std::vector<detail::TickRecord> records = track().read(0)->last_pass()->records;
    ASSERT_EQ(records.size(), 3U);
    EXPECT_EQ(records[0].data, encode(1.5F));
    EXPECT_EQ(records[0].site->line, line);
    EXPECT_EQ(records[1].name, "jump");
    EXPECT_EQ(records[2].bound, 6U);
}

TEST_F(Hooked, OptionsThatMakeNoSenseLeaveNoFile) {
    open({.prediction_window = -1});
    EXPECT_THAT(recorder->status().message(), HasSubstr("prediction_window"));
    EXPECT_FALSE(recorder->save(0, 0));
    EXPECT_FALSE(recorder->checksum(1));
    EXPECT_FALSE(recorder->alarm(0));
    EXPECT_FALSE(recorder->close());
    EXPECT_FALSE(std::filesystem::exists(file));
}

}  // namespace
}  // namespace forkpoint
