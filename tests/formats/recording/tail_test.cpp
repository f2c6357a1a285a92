#include "formats/recording/writer.hpp"
#include "tests/formats/recording/recording_test.hpp"

namespace forkpoint::formats {
namespace {

class Tail : public RecordingTest {
protected:
    /// Commits with guesses that cross from one window into the next, and whose hashes are `hash`.
    void commit_guesses(std::uint64_t hash) {
        std::vector<detail::FrameRecord> guesses;
        for (Frame frame = 251; frame <= 260; ++frame) guesses.push_back({.head = {.frame = frame, .hash = hash}});
        std::vector<const detail::FrameRecord*> tail;
        tail.reserve(guesses.size());
        for (const detail::FrameRecord& guess : guesses) tail.push_back(&guess);
        writer_.commit(track_, tail);
    }

    void SetUp() override {
        writer_.append(track_, test::frame_with(250, {}));
        commit_guesses(1);
    }

    Writer writer_{path_};
    Writer::TrackHandle track_ = writer_.add_track({});
};

TEST_F(Tail, IsReplacedByEachCommit) {
    commit_guesses(2);
    EXPECT_EQ(only_track(path_).read(251)->head.hash, 2U);
    EXPECT_EQ(only_track(path_).read(260)->head.hash, 2U);
    writer_.commit();
    EXPECT_EQ(only_track(path_).summary().last_recorded, 250);
}

TEST_F(Tail, EndsWhereRowsOfAnotherMomentBegin) {
    test::forge(path_, recording::Table::tail, 2, [](recording::Row& row) { row[1] = recording::cell(7); });
    EXPECT_EQ(only_track(path_).summary().last_recorded, 255);
}

TEST_F(Tail, IsLeftOutUnlessItFollowsTheLastStoredFrame) {
    test::forge(path_, recording::Table::tail, 1, [](recording::Row& row) { row[5] = recording::cell(240); });
    EXPECT_EQ(only_track(path_).summary().last_recorded, 250);
}

TEST_F(Tail, ThatIsDamagedCostsOnlyItselfAndIsReported) {
    test::Sql{path_}("UPDATE tail SET digest = 5 WHERE id = 1");
    EXPECT_EQ(only_track(path_).summary().last_recorded, 250);
    EXPECT_TRUE(mentions(check_recording(path_).findings.at(0).text, "still open at the last commit"));
}

}  // namespace
}  // namespace forkpoint::formats
