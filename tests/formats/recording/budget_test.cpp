#include <forkpoint/detail/hash.hpp>

#include "formats/recording/derived.hpp"
#include "tests/formats/recording/recording_test.hpp"

namespace forkpoint::formats {
namespace {

/// A match whose states are noise, of which the budget holds about 900.
class Budget : public RecordingTest {
protected:
    static constexpr std::uint64_t budget = 6'000'000;
    static constexpr Frame length = 5000;

    Budget() {
        match_.notes.clear();
        match_.gaps.clear();
        for (detail::FrameRecord& frame : match_.frames) {
            if (!frame.state) continue;
            frame.state = test::random_bytes(frame.head.frame + 1, 4000);
            frame.head.hash = detail::hash_bytes(*frame.state);
            frame.head.adoption = frame.head.frame == 777 ? detail::Adoption::resync : detail::Adoption::none;
        }
    }

    /// Writes up to the frame, and returns the largest size that the file had.
    std::uint64_t write_to(Frame last, const std::function<bool(Frame)>& has_alarm = {}) {
        std::uint64_t largest = 0;
        for (; next_ <= last; ++next_) {
            writer_.append(track_, detail::FrameRecord(match_.frames[next_]));
            if (has_alarm && has_alarm(next_)) writer_.add_note(track_, {next_, "alarm"});
            if (next_ % 240 == 0) writer_.commit();
            largest = std::max(largest, std::filesystem::file_size(path_));
        }
        return largest;
    }

    static bool has_states(const Track& track, FrameRange wanted) {
        return std::ranges::any_of(track.state_ranges(), [&](FrameRange held) {
            return held.contains(wanted.first) && held.contains(wanted.last);
        });
    }

    /// Each frame is as it was, or as a light recording would have it. Returns those that have a state.
    std::vector<FrameRange> expect_whole_or_thinned(const Track& track, Frame last) const {
        std::vector<FrameRange> states;
        for (Frame number = 0; number <= last; ++number) {
            detail::FrameRecord expected = match_.frames[number];
            const detail::FrameRecord read = track.read(number).value();
            if (!read.state) expected.state.reset();
            if (!read.state) expected.unmapped.clear();
            if (!read.detailed) recording::drop_detail(expected);
            EXPECT_EQ(listing(read), listing(expected));
            if (!read.state) continue;
            if (states.empty() || states.back().last != number - 1) states.push_back({number, number});
            states.back().last = number;
        }
        EXPECT_TRUE(track.gaps().empty());
        return states;
    }

    Match match_ = test::make_match(1, 0, length);
    Writer writer_{path_, false, budget};
    Writer::TrackHandle track_ = writer_.add_track(match_.info);
    Frame next_ = 0;
};

TEST_F(Budget, IsKeptByThinningTheOldestStatesAndRecordsAndNothingElse) {
    EXPECT_LE(write_to(length - 1), budget);
    writer_.finish();
    EXPECT_LE(std::filesystem::file_size(path_), budget);
    const Track track = only_track(path_);
    const std::vector<FrameRange> states = expect_whole_or_thinned(track, length - 1);
    EXPECT_EQ(track.state_ranges(), states);
    ASSERT_EQ(states.size(), 4U);
    EXPECT_EQ(std::vector(states.begin(), states.begin() + 3),
              (std::vector<FrameRange>{{0, 0}, {777, 777}, {2048, 2048}}));
    EXPECT_GT(states.back().last - states.back().first, 800);
    EXPECT_FALSE(track.read(300)->detailed);
    EXPECT_TRUE(track.is_sparse());
    EXPECT_TRUE(check_recording(path_).findings.empty());

    const Track unthinned = only_track(test::write_matches(scratch_ / "whole", {match_}));
    EXPECT_FALSE(unthinned.is_sparse());
    EXPECT_EQ(track.digests(), unthinned.digests());
    EXPECT_EQ(listing(track.events(test::whole_track)), listing(unthinned.events(test::whole_track)));
}

TEST_F(Budget, KeepsAllAroundAnAlarm) {
    write_to(length - 1, [](Frame frame) { return frame == 1500; });
    writer_.finish();
    const Track track = only_track(path_);
    EXPECT_TRUE(has_states(track, {900, 1800}));
    EXPECT_TRUE(track.read(900)->detailed);
    EXPECT_TRUE(has_states(track, {length - 120, length - 20}));
    EXPECT_FALSE(has_states(track, {2500, 2500}));
}

TEST_F(Budget, IsNotUndoneByAnAlarmEverySecond) {
    const std::uint64_t largest = write_to(length - 1, [](Frame frame) { return frame >= 60 && frame % 60 == 0; });
    writer_.finish();
    const Track track = only_track(path_);
    EXPECT_TRUE(has_states(track, {0, 1400}));
    EXPECT_FALSE(has_states(track, {3000, 3000}));
    EXPECT_LT(largest, 2 * budget);
}

TEST_F(Budget, LeavesAReaderThatCameEarlierWithLessButNothingWrong) {
    write_to(720);
    const Track early = only_track(path_);
    const Track reading = only_track(path_);
    ASSERT_TRUE(reading.read(300, {.state = false, .records = false}));
    write_to(3000);
    EXPECT_FALSE(reading.read(301)->state);
    EXPECT_EQ(expect_whole_or_thinned(early, 720), (std::vector<FrameRange>{{0, 0}}));
    EXPECT_EQ(early.warnings().size(), 1U) << "only that it is unfinished";
}

TEST_F(Budget, LeavesAFileThatCanBeRecoveredAndPacked) {
    write_to(2999);
    writer_.finish();
    const std::vector<FrameRange> states = only_track(path_).state_ranges();
    EXPECT_TRUE(recover_recording(path_, scratch_ / "saved").findings.empty());
    const Track saved = only_track(scratch_ / "saved");
    expect_whole_or_thinned(saved, 2999);
    for (const FrameRange range : states) EXPECT_TRUE(has_states(saved, range));
    EXPECT_TRUE(saved.is_sparse());
}

TEST_F(RecordingTest, ABriefPackKeepsWhatAReplayNeedsAndFewHashes) {
    const Track whole = written({test::make_match(1, 0, 1500)});
    pack({whole}, scratch_ / "brief", {std::vector<FrameRange>{{1100, 1110}}, 1100});
    const Track brief = only_track(scratch_ / "brief");
    EXPECT_EQ(listing(brief.input_changes(test::whole_track)), listing(whole.input_changes(test::whole_track)));
    EXPECT_EQ(listing(brief.events(test::whole_track)), listing(whole.events(test::whole_track)));
    EXPECT_EQ(listing(brief.rollbacks(test::whole_track)), listing(whole.rollbacks(test::whole_track)));
    EXPECT_EQ(brief.heads({1100, 1499}), whole.heads({1100, 1499}));
    EXPECT_LT(std::ranges::count_if(brief.heads({0, 1099}),
                                    [](const detail::FrameHead& head) { return head.hash.has_value(); }),
              40);
    EXPECT_EQ(test::Sql(scratch_ / "brief")("SELECT count(*) FROM inputs WHERE frame < 1024"), "0");
    EXPECT_TRUE(check_recording(scratch_ / "brief").findings.empty());
}

}  // namespace
}  // namespace forkpoint::formats
