#include <future>

#include "tests/formats/recording/recording_test.hpp"

namespace forkpoint::formats {
namespace {

using Threads = RecordingTest;

TEST_F(Threads, CopiesOfATrackAreReadAtOnceAndFindTheSameDamage) {
    test::write_matches(path_, {test::make_match(1, 0, 600)});
    test::Sql{path_}("DELETE FROM blocks WHERE codec = 4 AND first_frame = 256");
    const Track track = only_track(path_);
    std::vector<std::future<std::string>> readers(3);
    for (auto& reader : readers) reader = std::async(std::launch::async, [track] { return listing(track); });
    const std::string expected = listing(only_track(path_));
    EXPECT_TRUE(mentions(expected, "gap 256 511 states only 1"));
    for (auto& reader : readers) EXPECT_EQ(reader.get(), expected);
}

TEST_F(Threads, AFileThatIsBeingWrittenAlwaysReadsAsAnEarlierWholeOne) {
    const Match match = test::make_match(1, 0, 600);
    Writer writer(path_);
    const auto handle = writer.add_track(match.info);
    writer.commit();
    auto writing = std::async(std::launch::async, [&] {
        for (const detail::FrameRecord& frame : match.frames) {
            writer.append(handle, detail::FrameRecord(frame));
            if (frame.head.frame % 20 != 0) continue;
            const Status status = test::failure_of([&] { writer.commit(); });
            EXPECT_TRUE(status.ok() || status.code() == Code::timed_out) << status.message();
        }
    });
    for (bool done = false; !done;) {
        done = writing.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready;
        const Track track = only_track(path_);
        const std::vector<detail::FrameRecord> frames = test::frames_of(track);
        EXPECT_EQ(listing(frames),
                  listing(std::vector(match.frames.begin(), match.frames.begin() + std::ssize(frames))));
        EXPECT_EQ(std::ssize(frames), track.summary().last_recorded + 1);
        track.events(test::whole_track);
        EXPECT_EQ(track.warnings().size(), 1U) << "unfinished, and nothing else";
    }
    writing.get();
}

}  // namespace
}  // namespace forkpoint::formats
