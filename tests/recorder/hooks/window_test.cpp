#include <forkpoint/hooks.hpp>

#include "tests/recorder/hooks/fixture.hpp"

namespace forkpoint {
namespace {

using TooSmallAWindow = test::TwoFiles;

TEST_F(TooSmallAWindow, GuessesThatWereTakenAsFinalAreNotCompared) {
    for (const Player seat : {0, 1}) {
        HookRecorder<std::int32_t, std::int32_t> recorder(file(seat), {.prediction_window = 4});
        recorder.save(0, 0);
        for (std::int32_t frame = 1; frame <= 100; ++frame) {
            const bool wrong = seat == 0 && frame > 60;
            const std::int32_t input = wrong ? 2 : 1;
            EXPECT_TRUE(recorder.advance({&input, 1}));
            EXPECT_TRUE(recorder.save(frame, wrong ? -1 : frame));
        }
        EXPECT_EQ(recorder.load(seat == 0 ? 60 : 100).ok(), seat == 1);
    }
    const analysis::Comparison comparison = compare();
    EXPECT_FALSE(comparison.diverged) << comparison.headline;
    EXPECT_EQ(comparison.last_equal_frame, 60);
    EXPECT_THAT(comparison.warnings, testing::Contains(testing::HasSubstr("past its window")));
}

}  // namespace
}  // namespace forkpoint
