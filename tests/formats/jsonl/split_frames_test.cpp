// Frames whose state and checksum stand on two lines.

#include "tests/formats/jsonl/fixture.hpp"

namespace forkpoint::formats {
namespace {

class SplitLines : public JsonLines {
protected:
    static std::string line(int frame, const std::string& members) {
        return R"({"frame":)" + std::to_string(frame) + ',' + members + "}\n";
    }
    static std::string state(int frame, int value) { return line(frame, R"("state":)" + std::to_string(value)); }
    static std::string sum(int frame, int value) { return line(frame, R"("checksum":)" + std::to_string(value)); }
};

TEST_F(SplitLines, AStateAndItsChecksumAreOneFrameInEitherOrder) {
    for (const std::string& log :
         {state(0, 5) + sum(0, 50) + state(1, 6) + sum(1, 60), sum(0, 50) + state(0, 5) + sum(1, 60) + state(1, 6)}) {
        const Track track = open(log);
        EXPECT_EQ(state_at(track, 1), "6");
        EXPECT_EQ(track.read(1)->head.checksum, 60U);
        EXPECT_EQ(track.summary().frames, (FrameRange{0, 1}));
        EXPECT_EQ(track.summary().rollbacks, 0);
        EXPECT_TRUE(track.warnings().empty());
    }
}

TEST_F(SplitLines, AChecksumThatComesLateJoinsItsFrameAndIsNoRollback) {
    std::string log;
    for (int frame = 0; frame < 60; ++frame)
        log += state(frame, frame) + (frame < 40 ? "" : sum(frame - 40, frame + 100));
    const Track track = open(log);
    EXPECT_EQ(state_at(track, 10), "10");
    EXPECT_EQ(track.read(10)->head.checksum, 150U);
    EXPECT_EQ(track.summary().frames, (FrameRange{0, 59}));
    EXPECT_EQ(track.summary().rollbacks, 0);
    EXPECT_FALSE(
        open(state(0, 0) + state(1, 1) + state(2, 2) + sum(1, 9) + state(1, 7) + state(2, 8)).read(1)->head.checksum);
}

TEST_F(SplitLines, ARollbackReplacesBothLines) {
    for (const std::string& log :
         {state(1, 5) + sum(1, 50) + state(1, 7) + sum(1, 70), sum(1, 50) + state(1, 5) + sum(1, 70) + state(1, 7)}) {
        const Track track = open(state(0, 4) + log + state(2, 8));
        EXPECT_EQ(state_at(track, 1), "7");
        EXPECT_EQ(track.read(1)->head.checksum, 70U);
        EXPECT_EQ(track.summary().rollbacks, 1);
        EXPECT_TRUE(track.warnings().empty());
    }
}

TEST_F(SplitLines, AStateIsNotJoinedToTheChecksumOfAnEarlierPass) {
    const Track track = open(state(0, 5) + sum(0, 50) + sum(1, 60) + state(1, 7) + sum(1, 70) + sum(2, 80));
    EXPECT_EQ(state_at(track, 1), "7");
    EXPECT_EQ(track.read(1)->head.checksum, 70U);
}

TEST_F(SplitLines, TheSameChecksumAgainKeepsTheState) {
    const Track track = open(line(0, R"("state":5,"checksum":50)") + sum(0, 50) + sum(0, 50) + sum(1, 60));
    EXPECT_EQ(state_at(track, 0), "5");
    EXPECT_TRUE(track.warnings().empty());
}

TEST_F(SplitLines, TheInputsAndEventsOfBothLinesAreKept) {
    const Track track =
        open(line(0, R"("state":5,"inputs":[1,2],"events":["a"])") + line(0, R"("checksum":50,"events":["b"])") +
             line(1, R"("state":6,"events":["c"])") + line(1, R"("checksum":60,"inputs":[3],"events":["c"])"));
    EXPECT_EQ(track.read(0)->inputs.value().size(), 2U);
    EXPECT_EQ(track.read(1)->inputs.value().size(), 1U);
    std::string confirmed;
    for (const EventEntry& event : track.events({0, 1})) {
        confirmed += event.fate == Fate::confirmed ? event.record.name : "?";
    }
    EXPECT_EQ(confirmed, "abc");
}

}  // namespace
}  // namespace forkpoint::formats
