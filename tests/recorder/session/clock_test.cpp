// The times that a recording keeps for the inspector's wall clock.

#include <gmock/gmock.h>

#include <forkpoint/hooks.hpp>
#include <thread>

#include "formats/recording/track.hpp"
#include "recorder/pipeline/tick_clock.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint {
namespace {

using NotedTimes = std::vector<std::pair<Frame, std::int64_t>>;

/// `wait` gives the milliseconds before each tick. Every tick is followed by a second pass of the one before.
NotedTimes noted_times(Frame ticks, const std::function<int(Frame)>& wait) {
    detail::TickClock clock(50);
    NotedTimes noted;
    detail::TickClock::Time now(7000);
    for (Frame tick = 0; tick < ticks; ++tick) {
        now += detail::TickClock::Time(wait(tick));
        for (const Frame pass : {tick, tick - 1})
            clock.run(pass, now, [&](Frame at, detail::TickClock::Time time) { noted.emplace_back(at, time.count()); });
    }
    return noted;
}

TEST(TickClock, NotesATickNowAndThenAndBothSidesOfAStall) {
    EXPECT_EQ(noted_times(300, [](Frame tick) { return tick == 50 || tick == 51 ? 120 : 20; }),
              (NotedTimes{{0, 0}, {49, 980}, {50, 1100}, {51, 1220}, {128, 2760}, {256, 5320}}));
}

TEST(TickClock, NotesFewOfAGamesEndlessStuttersAndEachLongStall) {
    const NotedTimes noted = noted_times(1280, [](Frame tick) { return tick == 100 ? 900 : tick % 2 * 100; });
    EXPECT_LT(noted.size(), 110U);
    EXPECT_THAT(noted, testing::IsSupersetOf(NotedTimes{{99, 5000}, {100, 5900}}));
}

TEST(TickClock, TimesARecordingUnlessItIsOffline) {
    const test::Scratch scratch;
    for (const bool offline : {false, true}) {
        const std::filesystem::path file = scratch / (offline ? "offline.fprec" : "live.fprec");
        HookRecorder<std::int32_t, std::int32_t> recorder(file, {.recording = {.offline = offline}});
        for (int tick = 0; tick < 10; ++tick) {
            if (tick == 6) std::this_thread::sleep_for(std::chrono::milliseconds(510));
            recorder.advance({});
            recorder.save(recorder.frame(), tick);
        }
        ASSERT_TRUE(recorder.close());
        const formats::Track track = formats::open_recording(file).at(0);
        EXPECT_THAT(track.notes(), testing::IsEmpty());
        std::map<Frame, int> times;
        for (const detail::Note& note : track.clock_notes()) times[note.frame] = std::stoi(note.text);
        EXPECT_EQ(times.empty(), offline);
        EXPECT_TRUE(offline || times.at(6) - times.at(5) >= 500);
    }
}

}  // namespace
}  // namespace forkpoint
