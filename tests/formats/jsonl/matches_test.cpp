// Files that hold several matches, or their frames in an array.

#include "formats/recording/pack.hpp"
#include "tests/formats/jsonl/fixture.hpp"

namespace forkpoint::formats {
namespace {

class Matches : public JsonLines {
protected:
    /// A line for each frame of each run.
    static std::string runs(std::initializer_list<FrameRange> all) {
        std::string text;
        for (const FrameRange run : all) {
            for (Frame frame = run.first; frame <= run.last; ++frame) text += lines({static_cast<int>(frame)});
        }
        return text;
    }

    /// The recorded frames of each match, as in "0-9 0-4 ".
    std::string matches_in(const std::string& log) {
        test::write_file(scratch / "A.jsonl", log);
        std::string text;
        for (const Tracks& match : open_matches({scratch / "A.jsonl"})) {
            const std::vector<detail::FrameHead> heads = match.at(0).heads({0, 1000});
            text += std::to_string(heads.front().frame) + '-' + std::to_string(heads.back().frame) + ' ';
        }
        return text;
    }

    /// A match for each letter, which is its id; '-' has none. Its last frame is its place in the log.
    std::filesystem::path log_with_ids(const std::string& peer, std::string_view ids) {
        std::string text;
        Frame last = 0;
        for (const char id : ids) {
            text +=
                R"({"forkpoint":1,"match_id":")" + std::string(id == '-' ? 0 : 1, id) + "\"}\n" + runs({{0, ++last}});
        }
        test::write_file(scratch / (peer + ".jsonl"), text);
        return scratch / (peer + ".jsonl");
    }

    /// As in "A1B2 A2 ", for a first match of A's first track and B's second.
    static std::string pairs(const std::vector<std::filesystem::path>& files) {
        std::string found;
        for (const Tracks& match : open_matches(files)) {
            for (const Track& track : match) found += track.name() + std::to_string(track.summary().last_recorded);
            found += ' ';
        }
        return found;
    }

    std::string pairs(std::string_view a, std::string_view b) {
        return pairs({log_with_ids("A", a), log_with_ids("B", b)});
    }

    const std::string header = "{\"forkpoint\":1,\"prediction_window\":8}\n";
};

TEST_F(Matches, AStepBackThatNoRollbackExplainsBeginsAMatch) {
    EXPECT_EQ(matches_in(header + runs({{0, 99}, {0, 20}, {0, 30}})), "0-99 0-20 0-30 ");
    EXPECT_EQ(matches_in(header + runs({{0, 99}, {50, 60}})), "0-99 50-60 ");
    EXPECT_EQ(matches_in(runs({{0, 40}, {0, 200}, {1, 9}})), "0-40 0-200 1-9 ");
    EXPECT_EQ(matches_in(header + header + runs({{0, 3}}) + header + runs({{2, 5}}) + header), "0-3 2-5 ");
}

TEST_F(Matches, ARollbackBeginsNone) {
    EXPECT_EQ(matches_in(header + runs({{0, 8}, {0, 30}, {18, 40}})), "0-40 ");
    EXPECT_EQ(matches_in(runs({{0, 20}, {0, 99}, {50, 120}})), "0-120 ");
    EXPECT_EQ(matches_in(runs({{0, 50}}) + "{\"confirmed\":-1}\n" + runs({{0, 60}})), "0-60 ");
}

TEST_F(Matches, ARollbackMayCrossTheWrapOfACounter) {
    EXPECT_EQ(matches_in(header + runs({{200, 255}, {0, 2}, {253, 255}, {0, 3}, {255, 255}, {0, 40}})),
              "200-255 0-40 ");
    EXPECT_EQ(matches_in(header + lines({0, 100, 0, 100})), "0-100 0-100 ");
}

TEST_F(Matches, TheMatchesOfAllFilesArePairedInOrderAlsoAfterAnImport) {
    test::write_file(scratch / "A.jsonl", header + runs({{0, 20}, {0, 21}, {0, 22}}));
    test::write_file(scratch / "B.jsonl", header + runs({{0, 20}, {0, 21}}));
    import_log(scratch / "B.jsonl", scratch / "B.fprec");
    const std::vector<std::filesystem::path> files{scratch / "A.jsonl", scratch / "B.fprec"};
    EXPECT_EQ(pairs(files), "A20B20 A21B21 A22 ");
    EXPECT_EQ(open_tracks(files).at(4).name(), "A (match 3)");
}

TEST_F(Matches, MatchesWithIdsArePairedByThem) {
    EXPECT_EQ(pairs("xyz", "yz"), "A1 A2B1 A3B2 ");
    EXPECT_EQ(pairs("y", "xyz"), "B1 A1B2 B3 ");
    EXPECT_EQ(pairs("xy", "yx"), "A1B2 A2B1 ");
    EXPECT_EQ(pairs("xy", "xz"), "A1B1 A2 B2 ");
    EXPECT_EQ(pairs("xyy", "yy"), "A1 A2B1 A3B2 ");
}

TEST_F(Matches, AMatchWithoutAnIdFollowsTheOneBefore) {
    EXPECT_EQ(pairs("xy", "--"), "A1B1 A2B2 ");
    EXPECT_EQ(pairs("xyz", "y-"), "A1 A2B1 A3B2 ");
    EXPECT_EQ(pairs("-y-", "-y-"), "A1B1 A2B2 A3B3 ");
}

TEST_F(Matches, LogsThatShareNoIdStayTogetherToBeRefused) {
    EXPECT_EQ(pairs("x", "y"), "A1B1 ");
    EXPECT_EQ(pairs("xy", "z"), "A1B1 A2 ");
}

TEST_F(Matches, APackedMatchStaysOneWhereverItStoodInEachLog) {
    const std::vector<Tracks> matches = open_matches({log_with_ids("A", "xyz"), log_with_ids("B", "yz")});
    pack(matches.at(1), scratch / "y.fprec");
    EXPECT_EQ(pairs({scratch / "y.fprec"}), "A2B1 ");
}

TEST_F(JsonLines, AnArrayOfFramesIsALogHoweverItIsLaidOut) {
    const std::string array = R"([{"forkpoint":1,"peer":"P"}, {"frame":3,"state":0}, {"frame":4,"state":1},)"
                              "\n{\n"
                              R"("frame":4,"state":["]"]}, {"confirmed":4}])";
    for (const char* name : {"a.json", "a.jsonl"}) {
        const Track track = open(array, name);
        EXPECT_EQ(track.name(), "P");
        EXPECT_EQ(track.summary().frames, (FrameRange{3, 4}));
        EXPECT_EQ(state_at(track, 4), R"(["]"])");
    }
    EXPECT_STARTS(refusal("[\n{\"frame\":0,\"state\":1},\n\n{\"frame\":-1,\"state\":1}]", "a.json"),
                  "a.json, line 4: \"frame\" must be");
    options.frame_path = "meta.tick";
    options.state_path = ".";
    EXPECT_EQ(state_at(open(R"([{"meta":{"tick":7}}])", "a.json"), 7), R"({"meta":{"tick":7}})");
}

TEST_F(JsonLines, AnArrayThatWasNeverClosedKeepsItsWholeFrames) {
    const Track track = open("[{\"frame\":0,\"state\":1},\n{\"frame\":1,\"state\":2},\n{\"frame\":2,\"sta", "a.json");
    EXPECT_EQ(track.summary().frames, (FrameRange{0, 1}));
    EXPECT_FALSE(track.summary().complete);
    EXPECT_NE(track.warnings().at(0).find("line 3: the array is cut off"), std::string::npos);
}

TEST_F(JsonLines, AnArrayOfOtherThingsIsOneState) {
    for (const std::string dump : {R"([{"frame":1,"hp":3,"state":"idle"}])", R"([{"frame":1,"state":1},7])", "[]"}) {
        EXPECT_EQ(state_at(open(dump, "a.json"), 0), dump);
    }
    const Track timed = open(R"([{"frame":1,"state":[2],"time":5}])", "a.json");
    EXPECT_EQ(state_at(timed, 1), "[2]");
    EXPECT_NE(timed.warnings().at(0).find("not compared"), std::string::npos);
}

}  // namespace
}  // namespace forkpoint::formats
