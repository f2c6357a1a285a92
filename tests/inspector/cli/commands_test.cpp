#include <nlohmann/json.hpp>
#include <random>

#include "tests/inspector/cli/cli_fixture.hpp"

namespace forkpoint::test {
namespace {

using Json = nlohmann::json;

class Commands : public Cli {
protected:
    static Json json(std::vector<std::string> arguments, int exit_code = 0) {
        arguments.emplace_back("--json");
        return Json::parse(out(std::move(arguments), exit_code));
    }

    /// What a diff must keep saying however the tracks were stored.
    static Json finding(std::vector<std::string> files) {
        files.insert(files.begin(), "diff");
        const Json report = json(files, 1);
        return {report["first_diverging_frame"], report["fields"], report["verdict"]["location"],
                report["verdict"]["symptom"], report["first_checksum_mismatch"]};
    }

    /// Frames 0 to 9 of a log whose `hp` is off by one from frame `wrong_from` on.
    std::string log(const std::string& name, int wrong_from) const {
        std::string text;
        for (int frame = 0; frame < 10; ++frame) {
            const Json units = {{{"id", 17}, {"hp", 100 - frame + (frame >= wrong_from ? 1 : 0)}}};
            text += Json{{"frame", frame}, {"state", {{"units", units}}}}.dump() + '\n';
        }
        return write(name, text);
    }
};

TEST_F(Commands, InfoListsTracksWithRangesAndRollbacks) {
    record();
    const Json tracks = json({"info", a, b})["tracks"];
    ASSERT_EQ(tracks.size(), 2U);
    EXPECT_EQ(tracks[1]["name"], "B");
    EXPECT_EQ(tracks[1]["first_frame"], 0);
    EXPECT_GE(tracks[1]["last_frame"], 120);
    EXPECT_EQ(tracks[1]["rollbacks"], 9);
    EXPECT_EQ(tracks[0]["longest_rollback"], 5);
    EXPECT_EQ(tracks[1]["longest_rollback"], 6);
    EXPECT_EQ(tracks[1]["complete"], true);
    EXPECT_TRUE(holds(out({"info", b}), "9, the longest 6 frames"));
}

TEST_F(Commands, ShowGivesStateAndChecksum) {
    record(false);
    const Json frame = json({"show", a, "--frame", "090"});
    EXPECT_EQ(frame["frame"], 90);
    EXPECT_EQ(frame["checksum"], "eea36a5acff71351");
    EXPECT_EQ(frame["state"]["coin"], (Json{{"x", 256}, {"y", 7 * 256}}));
    EXPECT_EQ(json({"show", a, "--frame", "90", "--path", "scores"})["state"], (Json{4, 3}));
    EXPECT_TRUE(holds(out({"show", a, "--frame", "90"}), "coin.y = 7.0"));
    EXPECT_TRUE(holds(trouble({"show", a, "--frame", "5000"}), "has no frame 5000; it has frames 0 to"));
    EXPECT_TRUE(holds(trouble({"show", a, "--frame", "9", "--path", "nothing"}), "has no field nothing"));
}

TEST_F(Commands, ShowGivesInputsQueriesDrawsAndRollbacksWithTheirTrigger) {
    record();
    const Json frame = json({"show", a, "--frame", "15"});
    EXPECT_EQ(frame["passes"], 2);
    ASSERT_EQ(frame["inputs"].size(), 2U);
    EXPECT_EQ(frame["inputs"][1]["used"], frame["inputs"][1]["confirmed"]);
    EXPECT_EQ(frame["queries"].size(), 2U);
    ASSERT_EQ(frame["rollbacks"].size(), 1U);
    const Json& rollback = frame["rollbacks"][0];
    EXPECT_EQ((Json{rollback["from"], rollback["to"], rollback["trigger"], rollback["player"]}),
              (Json{19, 15, "query", 1}));
    EXPECT_EQ(rollback["location"], frame["queries"][1]["location"]);
    EXPECT_TRUE(json({"show", a, "--frame", "25"})["rollbacks"].empty());
    EXPECT_TRUE(holds(out({"show", a, "--frame", "15"}), "from 19 to 15"));
    const auto draw = json({"show", b, "--frame", "40"})["draws"].back()["location"];
    for (const char* member : {"file", "line"}) EXPECT_EQ(draw.at(member), finding({a, b})[2].at(member));
}

TEST_F(Commands, ShowGivesEventsTheirFate) {
    const std::string file = write("A.jsonl", R"({"frame":0,"state":1,"events":["miss"]}
        {"frame":0,"state":1,"events":[{"type":"hit","damage":3}]}
        {"frame":5,"state":2,"inputs":[7],"events":["jump"]})");
    std::map<std::string, std::string> fates;
    for (const Json& event : Json(json({"show", file, "--frame", "0"})["events"])) fates[event["type"]] = event["fate"];
    EXPECT_EQ(Json(fates), (Json{{"hit", "confirmed"}, {"miss", "cancelled"}}));
    const std::string guess = out({"show", file, "--frame", "5"});
    for (const char* part : {"still a guess", "used 7, never confirmed", "pending: event"})
        EXPECT_TRUE(holds(guess, part));
}

TEST_F(Commands, DiffNamesFrameFieldAndLine) {
    record();
    const Json report = json({"diff", a, b}, 1);
    EXPECT_EQ(report["status"], "diverged");
    EXPECT_EQ(report["first_diverging_frame"], 41);
    EXPECT_EQ(report["first_checksum_mismatch"], 87);
    EXPECT_EQ(report["fields"][0]["path"], "rng");
    EXPECT_TRUE(holds(out({"diff", a, b}, 1), "samples/coin_chase/"));
    EXPECT_EQ(json({"diff", "--ignore", "rng", a, b}, 1)["first_diverging_frame"], 87);
    EXPECT_GT(json({"diff", a, b, "--frame", "100"}, 1)["fields"].size(), 1U);
}

TEST_F(Commands, HealthyPeersAreIdentical) {
    record(false);
    EXPECT_EQ(json({"diff", a, b})["status"], "identical");
}

TEST_F(Commands, DiffRulesReachTheComparison) {
    const std::string first = write("a.json", R"([{"uid": 1, "hp": 5}, {"uid": 2, "hp": 6}])");
    const std::string second = write("b.json", "[\n {\"uid\": 2, \"hp\": 6},\n {\"uid\": 1, \"hp\": 5}\n]\n");
    EXPECT_EQ(json({"diff", "--key", "uid", first, second}, 1)["fields"][0]["change"], "order");
    EXPECT_EQ(json({"diff", first, second, "--unordered", "*"})["status"], "identical");
    EXPECT_EQ(json({"diff", first, second, "--key", "uid", "--unordered", "state"})["status"], "identical");
    EXPECT_EQ(json({"diff", first, second}, 1)["verdict"]["cause"], "undetermined");
}

TEST_F(Commands, JsonLinesAreDiffedDirectlyAndAfterImport) {
    const std::string first = log("left.jsonl", 99);
    const std::string second = log("right.jsonl", 6);
    const Json direct = finding({first, second});
    EXPECT_EQ(direct[0], 6);
    EXPECT_EQ(direct[1][0]["path"], "units[id=17].hp");
    EXPECT_EQ(json({"import", second, "-o", b})["tracks"][0]["name"], "right");
    EXPECT_EQ(finding({first, b}), direct);
    EXPECT_EQ(json({"check", first})["frames"], 10);
}

TEST_F(Commands, TwoCopiesOfOneRecordingAreSaidToBeSo) {
    record();
    const Json report = json({"diff", a, write("B (1).fprec", read_file(a))});
    EXPECT_TRUE(holds(report["warnings"].dump(), "copies of one peer's recording"));
}

TEST_F(Commands, ALogGivenTwiceIsOnePeerAndAnEqualLogIsAnother) {
    const std::string start = "{\"frame\": 0, \"state\": {\"hp\": 1}}\n";
    const std::string right = write("right.jsonl", start + R"({"frame": 1, "state": {"hp": 2}})");
    const std::string wrong = write("wrong.jsonl", start + R"({"frame": 1, "state": {"hp": 3}})");
    ASSERT_EQ(json({"import", wrong, "-o", b})["tracks"].size(), 1);
    for (const auto& [once, again] : {std::pair(wrong, (folder / "." / "wrong.jsonl").string()), std::pair(b, b)}) {
        const Json report = json({"diff", right, once, again}, 1);
        EXPECT_EQ(report["verdict"]["outliers"], Json::array());
        EXPECT_TRUE(holds(report["warnings"].dump(), "not two peers"));
    }
    const Json report = json({"diff", right, wrong, write("third.jsonl", read_file(right))}, 1);
    EXPECT_EQ(report["verdict"]["outliers"], Json::array({"wrong"}));
    EXPECT_EQ(report["warnings"], Json::array());
}

TEST_F(Commands, RecoverSavesMostOfAHalfSentRecording) {
    ASSERT_EQ(
        run({program("fault-gallery"), "--fault", "none", "--frames", "2000", "--out", folder.string()}).exit_code, 0);
    const std::string whole = read_file(a);
    for (const std::size_t percent : {50, 99}) {
        const std::string cut = write("cut.fprec", whole.substr(0, whole.size() * percent / 100));
        EXPECT_GT(json({"recover", cut, "--force", "-o", path("saved.fprec")})["states"], percent * 15);
        EXPECT_EQ(json({"diff", path("saved.fprec"), b})["status"], "identical");
    }
}

TEST_F(Commands, LogsOfHealthyPeersAreIdenticalWhateverTheyGuessed) {
    std::mt19937 random(1);
    const auto peer = [&](const std::string& name, int stride, bool header) {
        std::string text = header ? "{\"forkpoint\":1,\"prediction_window\":8}\n" : "";
        const auto add = [&](int frame, bool wrong) {
            const int value = wrong ? static_cast<int>(random() % 1000) : frame;
            Json line{{"frame", frame}, {"state", {{"x", value}}}, {"inputs", {value}}, {"checksum", value}};
            if (value % 3 == 0) line["events"] = {{{"type", "step"}, {"x", value}}};
            if (frame % stride == 0) text += line.dump() + '\n';
        };
        // Each round guesses up to eight frames, and the next one puts them right. The last guesses stay.
        const int end = 300 + static_cast<int>(random() % 50);
        for (int frame = 0, guessed = 8; frame < end; guessed = 1 + static_cast<int>(random() % 8)) {
            for (const int until = frame + 12; frame < until; ++frame) add(frame, false);
            for (int guess = 0; guess < guessed; ++guess) add(frame + guess, true);
        }
        return write(name, text);
    };
    for (int round = 0; round < 6; ++round) {
        const bool header = round % 2 == 0;
        const Json report = json({"diff", peer("a.jsonl", 1, header), peer("b.jsonl", header ? 1 + round : 1, header)});
        EXPECT_EQ(report["status"], "identical") << report;
        EXPECT_GT(report["last_equal_frame"], 280);
    }
}

TEST_F(Commands, ChecksumsAloneShowADivergence) {
    const auto sums = [&](const char* name, const std::string& last) {
        return write(name, "{\"tick\":0,\"checksum\":\"a\"}\n{\"tick\":1,\"checksum\":\"" + last + "\"}\n");
    };
    const Json report = json({"diff", sums("a.log", "b"), sums("b.log", "c"), "--frame-path", "tick"}, 1);
    EXPECT_EQ(report["first_checksum_mismatch"], 1);
}

TEST_F(Commands, ExportThenImportIsIdenticalAndKeepsTheFinding) {
    record();
    out({"export", b, "-o", path("B.jsonl")});
    out({"import", path("B.jsonl"), "-o", path("again.fprec")});
    const Json report = json({"diff", b, path("again.fprec")});
    EXPECT_EQ(report["status"], "identical");
    EXPECT_EQ(report["tracks"].size(), 2U);
    EXPECT_EQ(report["last_equal_frame"], json({"info", b})["tracks"][0]["last_recorded_frame"]);
    EXPECT_EQ(finding({a, path("again.fprec")}), finding({a, b}));
}

TEST_F(Commands, ReportWritesEachFormatAndReplacesAnOldOne) {
    record();
    for (const char* name : {"r.html", "r.md", "r.json"}) {
        out({"report", a, "-o", path(name)});
        EXPECT_TRUE(holds(out({"report", a, b, "-o", path(name)}), "Wrote " + path(name)));
        EXPECT_TRUE(holds(read_file(path(name)), "rng"));
    }
    EXPECT_EQ(Json::parse(read_file(path("r.json"))), json({"diff", a, b}, 1));
    EXPECT_TRUE(holds(trouble({"report", a, b, "-o", path("r.pdf")}), ".html"));
}

TEST_F(Commands, PackMergesAndCutsDownWithoutChangingTheFinding) {
    record();
    const std::string whole = path("whole.fprec");
    out({"pack", a, b, "-o", whole});
    out({"pack", whole, "--around-divergence", "-o", path("cut.fprec")});
    EXPECT_EQ(finding({whole}), finding({a, b}));
    EXPECT_EQ(finding({path("cut.fprec")}), finding({a, b}));
    EXPECT_EQ(json({"show", whole, "--frame", "41", "--track", "B"})["track"], "B");
    EXPECT_EQ(json({"diff", whole, "--track", "A"})["status"], "identical");
    EXPECT_TRUE(holds(trouble({"show", whole, "--frame", "41"}), "\"A\" and \"B\" with --track"));
    EXPECT_TRUE(holds(trouble({"info", whole, "--track", "C"}), "there is no track \"C\""));
}

TEST_F(Commands, ReplayReproducesATrackAndKeepsTheResult) {
    record(false);
    const std::string game = program("coin-chase");
    EXPECT_EQ(json({"replay", a, "--game", game, "--mode", "as-played", "-o", path("r.fprec")})["status"], "identical");
    EXPECT_EQ(json({"info", path("r.fprec")})["tracks"][0]["origin"], "replay");
    EXPECT_TRUE(holds(trouble({"replay", a, "--game", game, "-o", path("r.fprec")}), "--force"));
    EXPECT_TRUE(holds(trouble({"replay", a, "--game", path("no-game")}), "Zo"));
}

TEST_F(Commands, DiffWithTheGameRunsExperiments) {
    record();
    EXPECT_EQ(json({"diff", a, b}, 1)["verdict"]["cause"], "undetermined");
    const Json report = json({"diff", a, b, "--game", program("coin-chase"), "--time-limit", "500"}, 1);
    EXPECT_EQ(report["first_diverging_frame"], 41);
    EXPECT_FALSE(report["verdict"]["experiments"].empty());
}

TEST_F(Commands, CheckFindsDamageAndRecoverSalvagesTheRest) {
    // Sparse frames fall into many blocks, so that the file's end holds only some of them.
    std::string text;
    for (int i = 0; i < 400; ++i) text += Json{{"frame", i * 1000}, {"state", std::to_string(i * 7919)}}.dump() + '\n';
    out({"import", write("A.jsonl", text), "-o", a});
    EXPECT_EQ(json({"check", a})["status"], "sound");
    const std::string sound = read_file(a);
    write("A.fprec", sound.substr(0, sound.size() - 4096));
    const Json checked = json({"check", a}, 2);
    EXPECT_EQ(checked["status"], "damaged");
    EXPECT_FALSE(checked["findings"].empty());
    EXPECT_GT(json({"recover", a, "-o", b})["frames"], 0);
    EXPECT_TRUE(holds(out({"check", b}), "is sound"));
    EXPECT_EQ(json({"diff", b, path("A.jsonl")})["status"], "identical");
    EXPECT_EQ(read_file(a), sound.substr(0, sound.size() - 4096));
}

}  // namespace
}  // namespace forkpoint::test
