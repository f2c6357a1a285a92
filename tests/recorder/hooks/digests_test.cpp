// A comparison skips the windows in which the digests of inputs, checkpoints and unmapped bytes agree.

#include <forkpoint/hooks.hpp>

#include "formats/recording/integrity.hpp"
#include "tests/formats/recording/fixtures/tamper.hpp"
#include "tests/recorder/hooks/fixture.hpp"

namespace forkpoint {
namespace {

class TickDigests : public test::TwoFiles {
protected:
    /// The layout names the first word of the state only. If `odd`, the rest differs in three different windows.
    void record(Player seat, bool odd) const {
        const Layout layout = *Layout::make(12, {{"ticks", LayoutKind::unsigned_int, 0, 4}});
        HookRecorder<ByteView, std::uint8_t> recorder(
            file(seat), {.prediction_window = 0, .layout = layout, .recording = {.offline = true}});
        for (std::uint32_t tick = 0; tick < 1100; ++tick) {
            const std::array<std::uint32_t, 3> state{tick, 0, odd && tick == 800 ? 1U : 0U};
            recorder.observe(std::as_bytes(std::span(state)));
            const std::array<std::uint8_t, 2> inputs{1, odd && tick == 300 ? std::uint8_t{3} : std::uint8_t{2}};
            recorder.advance(inputs);
            recorder.trace("speed", odd && tick == 600 ? 0 : tick);
        }
        EXPECT_TRUE(recorder.close());
    }

    void expect_all_three_found() const {
        const analysis::Comparison result = compare();
        EXPECT_FALSE(result.diverged);
        EXPECT_THAT(result.warnings, testing::Contains(testing::HasSubstr("inputs of tick 300 differ")));
        EXPECT_EQ(result.checkpoint_mismatch.value().tick, 600);
        EXPECT_EQ(result.other_bytes.value().frame, 800);
    }
};

TEST_F(TickDigests, HideNothingWhetherTheyAreSoundDamagedOrAbsent) {
    record(0, false);
    record(1, true);
    expect_all_three_found();

    test::Sql{file(0)}("UPDATE tick_digests SET inputs = 0, checkpoints = 0, unmapped = 0");
    test::Sql{file(1)}("UPDATE tick_digests SET inputs = 0, checkpoints = 0, unmapped = 0");
    EXPECT_THAT(formats::check_recording(file(0)).findings.at(0).text, testing::HasSubstr("tick_digests"));
    expect_all_three_found();

    for (const Player seat : {0, 1}) test::Sql{file(seat)}("DROP TABLE tick_digests");
    EXPECT_TRUE(formats::check_recording(file(0)).findings.empty());
    expect_all_three_found();
}

TEST_F(TickDigests, SpareTheBlocksOfWindowsThatAgree) {
    record(0, false);
    record(1, false);
    // A track states a gap as soon as anything reads one of these.
    test::Sql{file(0)}("UPDATE blocks SET sum = 0 WHERE first_frame = 512");
    const formats::Tracks tracks{track(0), track(1)};
    EXPECT_FALSE(analysis::compare(tracks).diverged);
    EXPECT_TRUE(tracks[0].gaps().empty());
    EXPECT_FALSE(tracks[0].read(512));
    EXPECT_FALSE(tracks[0].gaps().empty());
}

}  // namespace
}  // namespace forkpoint
