// How the lines of text logs become frames, and what is said of those that are left out.

#include <random>

#include "formats/base/shell_word.hpp"
#include "tests/inspector/cli/text_fixture.hpp"
#include "tests/support/manual.hpp"

namespace forkpoint::test {
namespace {

using TextLogs = TextCli;

std::string codes_of(const nlohmann::json& report) {
    std::string codes;
    for (const nlohmann::json& finding : report["verdict"]["findings"])
        codes += finding["code"].get<std::string>() + ' ';
    return codes;
}

TEST_F(TextLogs, TheSuggestedOptionsFindTheFrame) {
    for (const auto& [name, frame] : std::initializer_list<std::pair<std::string, int>>{{"tabbed-sync-report", 2716},
                                                                                        {"bracket-prefix-log", 73500},
                                                                                        {"json-after-prefix", 903},
                                                                                        {"cut-off-log", 91},
                                                                                        {"hex-frame-numbers", 1024}}) {
        const nlohmann::json first = diff({shape(name)});
        EXPECT_EQ(first["first_diverging_frame"], 0) << name;
        const Arguments options = first["suggested_options"];
        EXPECT_TRUE(holds(first["verdict"]["next_step"], options.at(0)));
        EXPECT_EQ(diff(joined({shape(name)}, options))["first_diverging_frame"], frame) << name;
    }
    EXPECT_TRUE(diff({shape("indented-dump")})["suggested_options"].empty());
}

TEST_F(TextLogs, TimeStampsAreNeverTheDesyncWithoutAWord) {
    for (const std::string stamp : {"[{0}:12:17.{1:03}] ", "2031-03-0{0}T10:00:00.{1:03}Z ",
                                    "[2031.03.04-1{0}.22.33:{1:03}]", "Mar  {0} 10:00:{1:02} ", "[   {0}.{1:06}] ",
                                    "3/4/2031 {0}:05:{1:02} PM ", "170000000{0}{1:03} ", "[pid {0}41][{1}] "}) {
        SCOPED_TRACE(stamp);
        const auto log = [&](int peer, int wrong) {
            std::string text;
            for (int frame = 0; frame < 20; ++frame) {
                for (const char* what : {"heat", "flour"})
                    text += fmt::format(fmt::runtime(stamp), peer, frame) +
                            fmt::format("tick {} {} {}\n", frame, what, frame >= wrong ? 7 : 5);
            }
            return text;
        };
        for (const Arguments& given : {Arguments(), {"--frame-regex", R"(tick (\d+))"}}) {
            const nlohmann::json healthy = diff_texts(log(1, 99), log(2, 99), given);
            EXPECT_TRUE(holds(healthy["headline"], "differ only in what look like time stamps"));
            EXPECT_EQ(codes_of(healthy), "time-stamps ");
            const Arguments options = joined(given, healthy["suggested_options"]);
            EXPECT_EQ(diff_texts(log(1, 99), log(2, 99), options)["status"], "identical");
            EXPECT_EQ(diff_texts(log(1, 99), log(2, 12), options)["first_diverging_frame"], 12);
        }
    }
}

TEST_F(TextLogs, ACrashAtAnyByteIsNoDesyncAndHidesNone) {
    const auto log = [](int last, int wrong, int hour) {
        std::string text;
        for (int frame = 8; frame <= last; ++frame)
            text += fmt::format("[{0}:00:{1:02}] begin tick {1}\n[{0}:00:{1:02}]   air {2}\n", hour, frame,
                                frame == wrong ? 100 : 150 + frame);
        return text;
    };
    const Arguments options{"--frame-regex", R"(tick (\d+))", "--strip-regex", R"(^\[[\d:]+\] )"};
    const std::string whole = log(13, 0, 1);
    for (std::size_t size = log(11, 0, 2).size(); size < log(12, 0, 2).size(); ++size) {
        const nlohmann::json healthy = diff_texts(whole, log(12, 0, 2).substr(0, size), options);
        EXPECT_EQ(healthy["status"], "identical") << size << healthy["headline"];
        EXPECT_EQ(diff_texts(whole, log(12, 11, 2).substr(0, size), options)["first_diverging_frame"], 11) << size;
    }
}

TEST_F(TextLogs, ALogThatBreaksOffIsCutEvenIfTheOtherEndsInThatFrame) {
    const std::string start = steps(0, 1) + "step 2: a\n";
    const std::string whole = start + "step 2: b\n  hp 98\n";
    for (const std::string& cut : {start + "st", start + "step 2: b\n ", start + "step 2: b\n  hp 9"})
        EXPECT_TRUE(holds(diff_texts(whole, cut)["headline"], "but frame 2 was cut short")) << cut;
    EXPECT_TRUE(holds(diff_texts(whole, start)["headline"], "But B may just be cut off there"));
    EXPECT_EQ(diff(joined({write("A.log", whole + steps(3, 4)), write("B.log", whole.substr(0, whole.size() - 8)),
                           write("C.log", start)},
                          by_step))["status"],
              "identical");
}

TEST_F(TextLogs, OnlyEqualNumbersAreCalledEqual) {
    EXPECT_EQ(codes_of(diff_texts("x 1e-05\n", "x 1e-005\n", {})), "numbers-respelled ");
    EXPECT_EQ(codes_of(diff_texts("x 9007199254740993\n", "x 9007199254740992\n", {})), "");
    EXPECT_EQ(codes_of(diff_texts("x -0.0\n", "x 0.0\n", {})), "");
    EXPECT_EQ(diff({write("A.csv", "id,cell\n1,\"3,10\"\n"),
                    write("B.csv", "id,cell\n1,\"3,1\",more\n")})["fields"][0]["path"],
              R"(["id 1"].cell)");
}

TEST_F(TextLogs, NoPartOfAHexNumberOrAColourIsSuggestedAsTheFrame) {
    std::string log;
    for (int frame = 0; frame < 9; ++frame)
        log += fmt::format("\x1b[32m {0}\x1b[0m sync: {1:08x}; f{0}00000{0}\n", frame, frame + 5);
    EXPECT_EQ(diff_texts(log, log, {})["suggested_options"], nlohmann::json({"--frame-regex", "sync: ([0-9a-f]+)"}));
}

TEST_F(TextLogs, AZeroByteOrAFrameBelowZeroIsNoDeadEnd) {
    const std::string start = "step -1: loading" + std::string(1, '\0') + "\n";
    EXPECT_EQ(diff_texts(start + steps(0, 3), start + steps(0, 3, 2),
                         {"--frame-regex", R"(step (-?\d+))"})["first_diverging_frame"],
              2);
}

TEST_F(TextLogs, ARingBufferMayBeginAtAnyByte) {
    for (std::size_t lost = 1; lost < steps(5, 5).size(); ++lost)
        EXPECT_EQ(diff_texts(steps(5, 9), steps(5, 9).substr(lost))["status"], "identical") << lost;
    // Frame 0 has no earlier lines to lose, and a log that ends with the other was not cut.
    EXPECT_EQ(diff_texts(steps(0, 3), steps(0, 3).substr(steps(0, 0).find('\n') + 1))["first_diverging_frame"], 0);
    EXPECT_EQ(diff_texts(steps(0, 3), steps(0, 2) + "step 3: heat 103\n")["first_diverging_frame"], 3);
}

TEST_F(TextLogs, WhatWasLeftOutIsNeverABareIdentical) {
    const nlohmann::json sections = diff({shape("sectioned-history"), "--frame-regex", R"(beat (\d+))"});
    EXPECT_TRUE(holds(sections["headline"], "but most lines were dropped as re-simulated"));
    EXPECT_TRUE(holds(sections["warnings"][0], "add --no-rollbacks"));

    const nlohmann::json guess = diff_texts(steps(0, 30), steps(0, 10) + steps(8, 30, 29));
    EXPECT_TRUE(holds(guess["headline"], "but frame 29, which may still be a guess, differs"));
    const nlohmann::json cut = diff_texts(steps(0, 9), steps(0, 7) + "step 8: heat 108\n");
    EXPECT_TRUE(holds(cut["headline"], "but frame 8 was cut short and left out"));
    EXPECT_TRUE(holds(cut["warnings"].dump(), "B ends at frame 8, and A at 9"));

    // A line that comes twice in a frame looks like a second pass.
    const std::string twice = "step 5: heat 105\nstep 5: wolf\n";
    const nlohmann::json pass = diff_texts(steps(0, 9), steps(0, 4) + twice + steps(5, 9));
    EXPECT_TRUE(holds(pass["warnings"].dump(), "2 of 22 lines were dropped as re-simulated, the first at line 11"));
    EXPECT_EQ(diff_texts(steps(0, 9), steps(0, 4) + twice + steps(5, 9),
                         joined(by_step, {"--no-rollbacks"}))["first_diverging_frame"],
              5);
}

TEST_F(TextLogs, RandomRollbacksChangeNoAnswer) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        std::mt19937 random(seed);
        const int wrong = seed % 2 == 0 ? 20 + static_cast<int>(random() % 50) : 999;
        const auto played = [&](int first_wrong) {
            std::string text;
            for (int frame = 0; frame < 100; ++frame) {
                for (int guess = frame, end = frame + static_cast<int>(random() % 8); random() % 6 != 0 && guess < end;
                     ++guess)
                    text += fmt::format("== step {}\n  hp {}\n", guess, random() % 1000);
                text += fmt::format("== step {}\n  hp {}\n", frame, frame + (frame >= first_wrong ? 1 : 0));
            }
            return text;
        };
        const nlohmann::json report = diff_texts(played(999), played(wrong));
        EXPECT_EQ(report["first_diverging_frame"], wrong == 999 ? nlohmann::json() : nlohmann::json(wrong)) << seed;
    }
}

TEST_F(TextLogs, AFrameThatOneLogLacksIsADifferenceUnlessTheyAreSamples) {
    const std::string events = "step 3: wolf\nstep 9: rain\nstep 20: wolf\nstep 21: sun\n";
    const nlohmann::json extra = diff_texts(events, replaced_once(events, "step 20", "step 14: fox\nstep 20"));
    EXPECT_EQ(extra["first_diverging_frame"], 14);
    EXPECT_TRUE(holds(extra["headline"], R"(only B (line 3) has "step 14: fox")"));
    EXPECT_EQ(codes_of(extra), "frame-has-no-lines ");

    const auto tenths = [](int wrong) {
        std::string text;
        for (int frame = 0; frame <= 50; frame += 10) text += steps(frame, frame, wrong);
        return text;
    };
    EXPECT_TRUE(
        holds(diff_texts(steps(0, 50), tenths(99))["headline"], "but frames that only one log has were left out"));
    EXPECT_EQ(diff_texts(steps(0, 50), tenths(5))["first_diverging_frame"], 10);
}

TEST_F(TextLogs, AFileMayHoldSeveralMatches) {
    const nlohmann::json long_ones = diff_texts(steps(0, 60) + steps(0, 60), steps(0, 60) + steps(0, 60, 7));
    EXPECT_EQ(long_ones["match"], 2);
    EXPECT_EQ(long_ones["first_diverging_frame"], 7);
    EXPECT_TRUE(holds(long_ones["warnings"][0], "read as 2 matches; if it is one with sections"));

    EXPECT_EQ(diff_texts(steps(0, 12) + steps(0, 12), steps(0, 12, 5) + steps(0, 12))["first_diverging_frame"], 5);
    EXPECT_EQ(diff_texts(steps(0, 40), steps(0, 12, 5) + steps(0, 40))["status"], "identical");

    const auto with_headers = [](const std::string& peer, int wrong) {
        const std::string header = "Seat: " + peer + "\nbuilt by " + peer + '\n';
        return header + steps(0, 5) + header + steps(0, 5, wrong);
    };
    const nlohmann::json short_ones = diff_texts(with_headers("otter", 99), with_headers("heron", 3));
    EXPECT_EQ(short_ones["matches"][0]["status"], "identical");
    EXPECT_EQ(short_ones["match"], 2);
    EXPECT_EQ(short_ones["fields"][0]["lines"], nlohmann::json({23, 23}));
}

TEST_F(TextLogs, AClockInMillisecondsMayRollBack) {
    const auto clock = [](int first, int last) {
        std::string text;
        for (int tick = first; tick <= last; ++tick) text += steps(100 * tick, 100 * tick);
        return text;
    };
    const nlohmann::json report = diff_texts(clock(0, 30), clock(0, 10) + clock(6, 30));
    EXPECT_EQ(report["status"], "identical");
    EXPECT_EQ(report["matches"].size(), 1U);
}

TEST_F(TextLogs, AHeadingThatIsStrippedStillBeginsItsFrame) {
    const auto log = [](int time, int air, const std::string& between) {
        return fmt::format(
            "step 1 at {0}\n air 9\nstep 2 at {0}\n{2}step 2 at {0}1\n air {1}\nstep 3 at {0}\nstep 4 at {0}\n air "
            "7\nstep 5\n",
            time, air, between);
    };
    const Arguments options = joined(by_step, {"--strip-regex", "^step.*"});
    EXPECT_EQ(diff_texts(log(10, 8, ""), log(20, 8, " air 0\n"), options)["status"], "identical");
    EXPECT_EQ(diff_texts(log(10, 8, ""), log(20, 6, ""), options)["first_diverging_frame"], 2);
    // A remark about another frame is no rollback.
    const nlohmann::json remark = diff_texts(steps(0, 9), steps(0, 5) + "net: step 2 is final\n" + steps(6, 9),
                                             joined(by_step, {"--strip-regex", "^net.*"}));
    EXPECT_EQ(remark["headline"], "A and B are identical in frames 0-9.");
}

TEST_F(TextLogs, AllLogsCountInHexIfOneDoes) {
    const nlohmann::json report =
        diff_texts("f 0f x\nf 10 x\nf 11 y\n", "f 10 x\nf 11 z\n", {"--frame-regex", "^f ([0-9a-f]+)"});
    EXPECT_EQ(report["first_diverging_frame"], 17);
    EXPECT_EQ(report["frame_spelling"], "11");
    for (const std::string peer : {"A", "B"})
        out({"import", path(peer + ".log"), "--frame-regex", "^f ([0-9a-f]+)", "-o", path(peer + ".fprec")});
    EXPECT_TRUE(holds(trouble({"diff", a, b}), "those of B were not; compare or pack the logs together"));
    EXPECT_TRUE(
        holds(trouble({"diff", a, path("B.log")}),
              "A was read with" + formats::shell_option("--frame-regex", "^f ([0-9a-f]+)") + ", and B as one state"));
}

TEST_F(TextLogs, ALegacyCodePageIsComparedOrNamed) {
    const auto log = [](const std::string& name, int wrong) {
        return "Seat: " + name + '\n' + steps(0, 3, wrong) + "step 4: " + name + " wins\nnet: " + name + " left\n";
    };
    const Arguments options = joined(by_step, {"--strip-regex", "^net:.*"});
    EXPECT_EQ(diff_texts(log("Zo\xEB", 9), log("Zo\xEB", 9), options)["status"], "identical");
    EXPECT_EQ(diff_texts(log("Zoë", 9), log("Zo\xEB", 2), options)["first_diverging_frame"], 2);
    const nlohmann::json mixed = diff_texts(log("Zoë", 9), log("Zo\xEB", 9), options);
    EXPECT_EQ(mixed["status"], "trouble");
    EXPECT_TRUE(holds(mixed["headline"], "B.log, line 10: this is not in UTF-8"));
    const std::string line = "SYNC {\"frame\":0,\"state\":1}\n";
    EXPECT_EQ(diff_texts("Zoë\n" + line, "Zo\xEB\nZo\xEB " + line, {"--line-prefix", "SYNC "})["status"], "identical");
}

TEST_F(TextLogs, ATablesHeaderNamesItsColumns) {
    const std::string first = write("A.csv", "tick,id,x,hp\n1,7,0.50,9\n1,8,1,9\n2,7,1.5,9\n2,8,2,9\n");
    const std::string second =
        write("B.csv",
              "sep=;\r\nExport of match "
              "4;;;\r\nid;tick;hp;\"x\"\r\n7;1;9;0,5\r\n8;1;9;1\r\n;;;\r\n7;2;9;1,5\r\n8;2;\"8\";2\r\n");
    EXPECT_EQ(diff({first, second})["suggested_options"], nlohmann::json({"--frame-path", "tick"}));
    const nlohmann::json report = diff({first, second, "--frame-path", "tick"});
    EXPECT_EQ(report["first_diverging_frame"], 2);
    ASSERT_EQ(report["fields"].size(), 1U);
    EXPECT_EQ(report["fields"][0]["path"], R"(["id 8"].hp)");
    EXPECT_EQ(report["fields"][0]["lines"], nlohmann::json({5, 8}));
    EXPECT_TRUE(holds(trouble({"diff", first, second, "--frame-path", "turn"}), "no column is called \"turn\""));

    EXPECT_EQ(codes_of(diff({first, write("C.csv", "tick,id,x,hp,note\n1.0,7,0.5,9,odd\n"), "--frame-path", "tick"}))
                  .substr(0, 15),
              "columns-differ ");

    const auto table = [](int second_of_day, int hp) {
        return fmt::format("frame,time,hp\n0,10:00:{0}.1,9\n1,10:00:{0}.2,{1}\n2,10:00:{0}.3,77\n", second_of_day, hp);
    };
    const Arguments options = diff_texts(table(11, 9), table(12, 8), {})["suggested_options"];
    EXPECT_EQ(options, (Arguments{"--ignore", "*.time"}));
    EXPECT_EQ(diff_texts(table(11, 9), table(12, 8), options)["fields"][0]["path"], "row.hp");
    EXPECT_EQ(diff_texts(table(11, 9), table(11, 8), {"--frame-regex", R"(^(\d+),)"})["first_diverging_frame"], 1);
    EXPECT_EQ(diff_texts(table(11, 9), table(11, 9).substr(0, table(11, 9).size() - 2), {})["status"], "identical");
}

TEST_F(TextLogs, ALongLogWithNoFramesIsComparedInParts) {
    std::string text;
    while (text.size() < 17U << 20) text += fmt::format("record {:x} {:.<900}\n", text.size(), "");
    const nlohmann::json report = diff_texts(text, text + "one more\n", {});
    EXPECT_EQ(report["fields"][0]["lines"][1], std::ranges::count(text, '\n') + 1);
    EXPECT_TRUE(holds(report["warnings"][0], "compared in parts"));
}

TEST_F(TextLogs, BadOptionsAndFilesGetOneSentence) {
    const std::string log = write("A.log", steps(0, 5));
    EXPECT_TRUE(holds(trouble({"diff", log, "--frame-regex", "step (\\d+"}), "is no regular expression"));
    EXPECT_TRUE(holds(trouble({"diff", log, "--frame-regex", "step"}), "needs a group"));
    EXPECT_TRUE(holds(trouble({"diff", log, "--frame-regex", "tick (\\d+)"}),
                      "no line matches" + formats::shell_option("--frame-regex", R"(tick (\d+))") + "; try" +
                          formats::shell_option("--frame-regex", R"(step (\d+))")));
    EXPECT_TRUE(holds(trouble({"diff", log, "--frame-regex", "(step)"}), "A.log, line 1: \"step\" is no frame number"));
    EXPECT_TRUE(holds(trouble({"replay", log, "--game", program("coin-chase")}), "no game can replay them"));
    EXPECT_TRUE(holds(trouble({"diff", log, "--strip-regex", ".*"}), "leaves nothing"));
    EXPECT_TRUE(holds(trouble({"diff", log, "--line-prefix", "SYNC"}), "no line holds \"SYNC\""));
    EXPECT_TRUE(holds(trouble({"diff", log, write("B.json", "{\"a\":1}")}), "A is a text log and B is not"));
    EXPECT_TRUE(holds(trouble({"diff", write("B.bin", std::string("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16))}),
                      "foreign binary file"));
    EXPECT_TRUE(
        holds(diff_texts(steps(0, 5), steps(0, 5), {"--strip-regex", "nett"})["warnings"][0], "nett matches no line"));
}

TEST_F(TextLogs, ALinesTextStaysTextInEveryReport) {
    const Arguments files{write("A.log", "hp: 1\n"), write("B.log", "hp: <script>\x1b[2J|`\xFF\n")};
    EXPECT_FALSE(holds(out(joined({"diff"}, files), 1), "\x1b"));
    out(joined({"report", "-o", path("r.html")}, files));
    EXPECT_FALSE(holds(read_file(path("r.html")), "hp: <script>"));
    EXPECT_TRUE(holds(read_file(path("r.html")), "hp: &lt;script&gt;"));
}

TEST_F(TextLogs, ShowAndExportKeepTheLines) {
    const std::string log = write("A.log", "\nstep 4\n  air 9\n");
    EXPECT_EQ(nlohmann::json::parse(out(joined({"show", log, "--frame", "4", "--json"}, by_step)))["state"],
              nlohmann::json({"step 4", "  air 9"}));
    out(joined({"export", log, "-o", path("A.jsonl")}, by_step));
    EXPECT_EQ(diff(joined({path("A.jsonl"), write("B.log", "step 4\n  air 8\n")}, by_step))["fields"][0]["lines"],
              nlohmann::json({3, 2}));
}

TEST_F(TextLogs, ARecordingOfThemOpensAsItAlwaysHas) {
    const nlohmann::json report = diff({(source_dir() / "tests/golden/v1_text.fprec").string()});
    EXPECT_EQ(report["diverged_ranges"], nlohmann::json::parse("[[91,91]]"));
    EXPECT_EQ(report["fields"][0]["lines"], nlohmann::json({13, 11}));
}

TEST_F(TextLogs, ACheckpointOfALogsLastLineIsComparedToo) {
    const auto log = [](int value) {
        return fmt::format(R"({{"frame":0,"checksum":1,"checkpoints":[{{"name":"ai","value":{}}}, 3]}})"
                           "\n",
                           value);
    };
    EXPECT_EQ(diff_texts(log(1), log(2), {})["first_checkpoint_mismatch"]["name"], "ai");
}

TEST_F(TextLogs, ALogThatSkipsItsLoadedFramesShowsNoLossyLoad) {
    const auto line = [](int frame, int x, int input) {
        return fmt::format(R"({{"frame":{},"state":{},"inputs":[0,{}]}})"
                           "\n",
                           frame, x, input);
    };
    const std::string guessed = line(0, 0, 0) + line(1, 0, 0) + line(2, 0, 0);
    EXPECT_EQ(diff({write("A.jsonl", guessed + line(1, 1, 1) + line(2, 2, 1) + line(3, 3, 1))})["status"], "identical");
    EXPECT_EQ(diff({write("A.jsonl", guessed + line(1, 1, 0) + line(2, 1, 0) + line(3, 1, 0))})["verdict"]["cause"],
              "snapshot-incomplete");
}

}  // namespace
}  // namespace forkpoint::test
