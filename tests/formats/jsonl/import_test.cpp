#include "tests/formats/jsonl/fixture.hpp"

namespace forkpoint::formats {
namespace {

TEST_F(JsonLines, ReadsHeaderStateInputsEventsAndChecksum) {
    const Track track = open(
        R"({"forkpoint": 1, "peer": "A", "game": "my game", "tick_rate": 60, "options": {"level": 3}})"
        "\n"
        R"({"frame": 0, "state": {"units": [{"id": 17, "hp": 100}]}, "inputs": [{"left": true}, {}],)"
        R"( "events": ["hit", {"type": "boom", "x": 1}, {"type": "boom", "data": {"x": 1}}], "checksum": "9f3a"})");
    EXPECT_EQ(track.name(), "A");
    EXPECT_EQ(track.info().setup.game, "my game");
    EXPECT_EQ(track.info().tick_rate, 60U);
    EXPECT_EQ(track.info().setup.options.at("level"), "3");
    EXPECT_FALSE(track.info().state_complete);
    EXPECT_EQ(track.source(), scratch / "log.jsonl");
    EXPECT_EQ(state_at(track, 0), R"({"units":[{"hp":100,"id":17}]})");
    const detail::FrameRecord frame = *track.read(0);
    EXPECT_EQ(frame.head.checksum, 0x9f3aU);
    ASSERT_EQ(frame.inputs->size(), 2U);
    EXPECT_EQ(detail::describe(track.info().input_schema, frame.inputs->front().data), "{left: true}");
    const auto events = events_of(frame);
    ASSERT_EQ(events.size(), 3U);
    EXPECT_EQ(events[0].record.name, "hit");
    EXPECT_EQ(events[1].record.data, events[2].record.data);
    EXPECT_EQ(events[2].fate, Fate::confirmed);
}

TEST_F(JsonLines, WithoutAHeaderTheTrackIsNamedAfterTheFile) {
    EXPECT_EQ(open(lines({0}), "Zoë's run.jsonl").name(), "Zoë's run");
    EXPECT_TRUE(open("{\"forkpoint\":1,\"state_complete\":true}\n" + lines({0})).info().state_complete);
}

TEST_F(JsonLines, AFrameThatComesAgainReplacesItsLineAndDiscardsLaterOnes) {
    const Track track = open(lines({0, 1, 2, 3, 4, 5, 4, 5, 6, 7, 8, 9, 7}));
    EXPECT_EQ(state_at(track, 3), "3");
    EXPECT_EQ(state_at(track, 4), "6");
    EXPECT_EQ(state_at(track, 7), "12");
    EXPECT_FALSE(track.read(8));
    EXPECT_EQ(track.summary().rollbacks, 2);
    EXPECT_EQ(track.summary().longest_rollback, 3);
}

TEST_F(JsonLines, ALaterDeeperRollbackUndoesAnEarlierOne) {
    const Track track = open(lines({10, 20, 30, 40, 40, 50, 20, 35, 60, 100}));
    EXPECT_EQ(state_at(track, 10), "0");
    EXPECT_EQ(state_at(track, 20), "6");
    for (const Frame discarded : {30, 40, 50}) EXPECT_EQ(state_at(track, discarded), "none");
    EXPECT_EQ(state_at(track, 35), "7");
}

TEST_F(JsonLines, AnEventOfAReplacedLineIsCancelled) {
    const Track track = open(lines({0}) + R"({"frame":1,"state":0,"events":["miss"]})" + "\n" +
                             R"({"frame":1,"state":0,"events":["hit"]})" + "\n" + lines({2, 3, 4}));
    std::map<std::string, Fate> fates;
    for (const EventEntry& event : track.events({0, 4})) fates[event.record.name] = event.fate;
    EXPECT_EQ(fates, (std::map<std::string, Fate>{{"hit", Fate::confirmed}, {"miss", Fate::cancelled}}));
}

TEST_F(JsonLines, TheTailIsStoredAsGuesses) {
    const Track track = open("{\"forkpoint\":1,\"prediction_window\":2}\n" + lines({0, 1, 2, 3, 4, 5}));
    EXPECT_EQ(track.summary().frames, (FrameRange{0, 3}));
    EXPECT_EQ(state_at(track, 5), "5");
    EXPECT_FALSE(track.read(4)->head.final);
}

TEST_F(JsonLines, WithoutAStatedWindowItIsTheDeepestRollback) {
    EXPECT_EQ(last_final(lines({0, 1, 2, 3})), 3);
    EXPECT_EQ(last_final(lines({0, 1, 2, 3, 1, 2, 3, 4, 4, 5, 6, 7, 8})), 5);
    EXPECT_EQ(last_final(lines({0, 1, 0, 1})), -1);
}

TEST_F(JsonLines, ConfirmedSettlesWhichFramesAreFinal) {
    const std::string header = "{\"forkpoint\":1,\"prediction_window\":8}\n";
    const std::string body = lines({0, 1, 2, 3, 4});
    EXPECT_EQ(last_final(header + body), -1);
    EXPECT_EQ(last_final(header + body + R"({"frame":5,"state":0,"confirmed":4})"), 4);
    EXPECT_EQ(last_final(header + body + R"({"confirmed":99})"), 4);
    EXPECT_EQ(last_final(body + R"({"frame":5,"state":0,"confirmed":2})"), 2);
    EXPECT_EQ(last_final(body + R"({"frame":5,"state":0,"confirmed":-1})"), -1);
    // An old word on it does not hold back all that follows.
    EXPECT_EQ(last_final(body + "{\"confirmed\":2}\n" + lines({50, 98, 99, 100})), 98);
}

TEST_F(JsonLines, WarnsOfARollbackBeyondTheStatedWindowAndOfALongOne) {
    const auto warned = [&](const std::string& content) { return open(content).warnings().at(0); };
    EXPECT_NE(warned("{\"forkpoint\":1,\"prediction_window\":1}\n" + lines({0, 1, 2, 3, 1}))
                  .find("line 6: the log goes back 3"),
              std::string::npos);
    EXPECT_NE(warned(lines({0, 500, 450, 600})).find("new match"), std::string::npos);
}

TEST_F(JsonLines, FramesMayBeSparseAndLarge) {
    const Track track = open(lines({5, 1000000, 2000000000}));
    EXPECT_EQ(track.summary().frames, (FrameRange{5, 2000000000}));
    EXPECT_EQ(state_at(track, 1000000), "1");
}

TEST_F(JsonLines, SpellingDoesNotChangeAState) {
    EXPECT_EQ(hash_of(R"({"a":1,"b":[2.0,"é"]})"), hash_of(R"({ "b" : [2, "\u00e9"], "a" : 10e-1 })"));
    EXPECT_EQ(hash_of("-0"), hash_of("-0.0"));
    EXPECT_NE(hash_of("-0.0"), hash_of("0"));
    EXPECT_NE(hash_of("9007199254740993"), hash_of("9007199254740992"));
    EXPECT_NE(hash_of("18446744073709551615"), hash_of("18446744073709551614"));
    EXPECT_NE(hash_of("18446744073709551615"), hash_of("-1"));
}

TEST_F(JsonLines, IntegersOfAnyLengthStayExact) {
    const std::string big = "17014118346046923173168730371588410572";
    EXPECT_NE(hash_of(big + "9"), hash_of(big + "8"));
    EXPECT_NE(checksum_of(big + "9"), checksum_of(big + "8"));
    EXPECT_EQ(hash_of("123000000000000000000000"), hash_of("1.23e23"));
}

TEST_F(JsonLines, StatesThatWouldGoUncomparedAreMentioned) {
    const std::string rerun = "{\"frame\":0,\"state\":1,\"checksum\":1}\n{\"frame\":0,\"checksum\":2}\n";
    const Track track = open(rerun);
    EXPECT_EQ(state_at(track, 0), "none");
    EXPECT_NE(track.warnings().at(0).find("line 2: the frame comes again with another checksum"), std::string::npos);
    options.state_path = "wrold";
    EXPECT_EQ(refusal(R"({"frame":0,"world":1,"checksum":1})"),
              R"(log.jsonl: no line has "wrold", which --state-path names)");
}

TEST_F(JsonLines, AFractionalTickRateIsRounded) {
    EXPECT_EQ(open("{\"forkpoint\":1,\"tick_rate\":59.94}\n" + lines({0})).info().tick_rate, 60U);
}

TEST_F(JsonLines, ChecksumsMayBeHexNumbersOrLongerDigests) {
    EXPECT_EQ(checksum_of(R"("0x9F3A")"), 0x9f3aU);
    EXPECT_EQ(checksum_of("40762"), 0x9f3aU);
    EXPECT_EQ(checksum_of("-1"), UINT32_MAX);
    const std::string md5 = "\"d41d8cd98f00b204e9800998ecf8427";
    EXPECT_EQ(checksum_of(md5 + "e\""), checksum_of(md5 + "E\""));
    EXPECT_NE(checksum_of(md5 + "e\""), checksum_of(md5 + "f\""));
    EXPECT_FALSE(open(R"({"frame":0,"state":null,"checksum":1})").read(0)->head.hash);
}

TEST_F(JsonLines, PathsAdaptOtherNames) {
    options.frame_path = "meta.tick";
    options.state_path = "world";
    EXPECT_EQ(state_at(open(R"({"world":{"x":1},"list":[{"tick":9}],"meta":{"tick":7}})"), 7), R"({"x":1})");
    options.frame_path = "tick";
    options.state_path = ".";
    EXPECT_EQ(state_at(open(R"({"tick":7,"x":1})"), 7), R"({"tick":7,"x":1})");
}

TEST_F(JsonLines, LineEndingsAByteOrderMarkAndBlankLinesChangeNothing) {
    const Track track =
        open("\xEF\xBB\xBF{\"forkpoint\":1,\"peer\":\"A\"}\r\n\r\n \t\n{\"frame\":0,\"state\":1}\r\n\n");
    EXPECT_EQ(track.name(), "A");
    EXPECT_EQ(state_at(track, 0), "1");
    EXPECT_TRUE(track.warnings().empty());
}

TEST_F(JsonLines, ALastLineCutAnywhereIsAWarning) {
    const std::string last = R"({"frame":0,"state":["é",true,-1.5e3]})";
    for (std::size_t size = 1; size < last.size(); ++size) {
        const std::string padding = size % 3 == 0 ? "" : size % 3 == 1 ? std::string(4, '\0') : "\r\n\n";
        const Track track = open(lines({0, 1}) + last.substr(0, size) + padding);
        EXPECT_EQ(track.summary().frames, (FrameRange{0, 1})) << size;
        EXPECT_FALSE(track.summary().complete);
        EXPECT_NE(track.warnings().at(0).find("line 3: the last line is cut off"), std::string::npos);
    }
}

TEST_F(JsonLines, AnyOtherBadLineGivesFileLineAndCause) {
    const auto cause = [&](const std::string& line) { return refusal(lines({0}) + "\n" + line + "\n" + lines({2})); };
    for (const auto& [line, expected] : std::initializer_list<std::pair<std::string, std::string>>{
             {R"({"frame":1,"state":)", "the JSON breaks off"},
             {R"({"frame":1,,})", "not valid JSON at column 12"},
             {R"({"frame":1,"state":nan})", "not valid JSON at column 21: Invalid value"},
             {R"({"frame":1,"state":NaN.5})", "not valid JSON at column 20: Invalid value"},
             {"{\"frame\":1,\"state\":\"\xE9t\xE9\"}", "this is not text in UTF-8"},
             {std::string("{\"frame\":1,\"state\":1}\0x", 23), "not valid JSON at column 22: There is a zero byte"},
             {"{\"frame\":1}\r{\"frame\":2}", "not valid JSON at column 13: The document root must not be followed"},
             {R"({"frame":1,"state":"é", })", "not valid JSON at column 25: Missing a name"},
             {"# round 2", "not valid JSON at column 1: Invalid value"},
             {"[1]", "each line must be a JSON object"},
             {R"({"tick":1,"state":1})",
              R"(there is no "frame"; if the frame number has another name, pass --frame-path)"},
             {R"({"frame":1.5,"state":1})", R"("frame" must be a whole number from 0, not 1.5)"},
             {R"({"frame":-1,"state":1})", R"("frame" must be a whole number from 0, not -1)"},
             {R"({"frame":1e18,"state":1})", R"("frame" must be at most)"},
             {R"({"frame":1,"checksum":[]})", R"("checksum" must be a string or a number)"},
             {R"({"frame":1,"state":1,"events":3})", R"("events" must be an array)"}}) {
        EXPECT_STARTS(cause(line), "log.jsonl, line 3: " + expected);
    }
    EXPECT_STARTS(refusal("{\"lobby\":1}\n{\"frame\":1,\"world\":1}\n"),
                  R"(log.jsonl, line 2: there is neither a "state" nor a "checksum")");
    EXPECT_STARTS(refusal(lines({0}) + "oops"), "log.jsonl, line 2: not valid JSON");
    EXPECT_STARTS(refusal("{\"forkpoint\":2}\n"), "log.jsonl, line 1: written with format 2, this build reads up to 1");
    EXPECT_EQ(refusal("{\"forkpoint\":1}\n"), "log.jsonl: the log has no frames");
    EXPECT_EQ(refusal("\n\n"), "log.jsonl: the file is empty");
}

TEST_F(JsonLines, DeepNestingIsRefusedClearly) {
    const auto nested = [](std::size_t depth) {
        return R"({"frame":0,"state":)" + std::string(depth, '[') + std::string(depth, ']') + "}\n";
    };
    EXPECT_EQ(state_at(open(nested(200)), 0).size(), 400U);
    for (const std::size_t depth : {300, 100000}) {
        const std::string message = refusal(nested(depth));
        EXPECT_STARTS(message, "log.jsonl, line 1: ");
        EXPECT_NE(message.find("than 256 levels"), std::string::npos) << message;
    }
}

TEST_F(JsonLines, AForeignFileIsRefusedAtItsFirstLine) {
    EXPECT_STARTS(refusal(std::string("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16)), "log.jsonl, line 1: this is not text");
    EXPECT_STARTS(refusal("frame,x\n0,1\n"), "log.jsonl, line 1: not valid JSON at column 2");
}

TEST_F(JsonLines, ADumpIsOneStateHoweverItIsLaidOut) {
    EXPECT_EQ(state_at(open("\xEF\xBB\xBF{\r\n  \"b\": 1,\r\n  \"a\": [\r\n 2\r\n ]\r\n}\r\n", "a.json"), 0),
              R"({"a":[2],"b":1})");
    EXPECT_EQ(state_at(open(R"({"b":1,"a":[2]})", "a.json"), 0), R"({"a":[2],"b":1})");
    EXPECT_EQ(state_at(open("{\n\"frame\": 7,\n\"state\": [1]\n}", "a.json"), 7), "[1]");
    EXPECT_EQ(state_at(open(lines({3, 4}), "a.json"), 4), "1");
    EXPECT_STARTS(refusal("{\n\"a\": 1,\n}", "a.json"), "a.json, line 3: not valid JSON at column 1");
}

TEST_F(JsonLines, ADumpWithMembersCalledFrameAndStateLosesNothing) {
    const std::string dump = R"({"frame":7,"hp":3,"state":"playing"})";
    EXPECT_EQ(state_at(open(dump, "a.json"), 0), dump);
}

TEST_F(JsonLines, TheStandInLivesAsLongAsTheTrack) {
    std::optional<Track> track = open(lines({0}));
    const std::filesystem::path recording = track->recording();
    EXPECT_TRUE(std::filesystem::exists(recording));
    track.reset();
    EXPECT_FALSE(std::filesystem::exists(recording.parent_path()));
}

}  // namespace
}  // namespace forkpoint::formats
