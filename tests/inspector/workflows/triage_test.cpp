// The triage commands, and `verify` on folders, as a user runs them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/inspector/cli/cli_fixture.hpp"
#include "tests/support/needs.hpp"

namespace forkpoint::test {
namespace {

class SentIn : public Cli {
protected:
    /// A match of the toy game in a folder below the reports.
    std::string play(const std::string& name, std::vector<std::string> words = {}) const {
        words.insert(words.begin(), {toy, "record", path(name)});
        EXPECT_EQ(run(words).exit_code, 0);
        return path(name);
    }

    /// Runs Python in the reports' folder, with `z` open as a new zip of that name.
    void zip(const std::string& name, const std::string& code) const {
        const std::string script =
            "import os, sys, zipfile\nos.chdir(sys.argv[1])\nz = zipfile.ZipFile(sys.argv[2], 'w', "
            "zipfile.ZIP_DEFLATED)\n" +
            code + "\nz.close()";
        const Output output = run({"python3", "-c", script, folder.string(), name});
        ASSERT_EQ(output.exit_code, 0) << output.err;
    }

    nlohmann::json triage(int exit_code, std::vector<std::string> more = {}) const {
        more.insert(more.begin(), {"triage", folder.string(), "-o", results.string(), "--json"});
        return nlohmann::json::parse(out(more, exit_code));
    }

    static std::map<std::string, std::string> reasons_in(const nlohmann::json& result) {
        std::map<std::string, std::string> reasons;
        for (const nlohmann::json& each : result.at("unreadable")) reasons[each.at("file")] = each.at("reason");
        return reasons;
    }

    const std::string toy = test_program("toy-game");
    const std::filesystem::path results = scratch / "results";
};

TEST_F(SentIn, AFolderAsPlayersSendItGivesEachMatchOnce) {
    play("monday/healthy");
    play("monday/one", {"cheat"});
    play("two", {"cheat"});
    play("cheer", {"cheer"});
    std::filesystem::remove(play("lone") + "/B.fprec");
    std::filesystem::resize_file(play("cut") + "/B.fprec", 5000);
    zip("inner.zip", "z.write('two/B.fprec', 'B.fprec')");
    zip("Zoë.zip",
        "z.write('two/A.fprec', 'Zoë/A.fprec'); z.write('inner.zip'); z.writestr('__MACOSX/._A.fprec', 'x')");
    zip("again.zip", "z.write('monday/one/A.fprec', 'A (1).fprec')");
    std::filesystem::remove_all(path("two"));
    std::filesystem::remove(path("inner.zip"));
    write("monday/one/A.fprec-journal", "");
    write("monday/one/meta.json", R"({"user": 7})");
    write("monday/one/notes.txt", "it broke");
    write("stray.fprec-journal", "x");
    write("broken.zip", "PK");
    std::error_code no_links;
    std::filesystem::create_directory_symlink(folder, path("circle"), no_links);

    const nlohmann::json result = triage(1);
    EXPECT_EQ(result["matches"], 6);
    EXPECT_EQ(result["healthy"], 1);
    EXPECT_EQ(result["undecided"].size(), 2U);
    ASSERT_EQ(result["groups"].size(), 2U);
    const nlohmann::json& group = result["groups"][0];
    EXPECT_EQ(group["count"], 2);
    EXPECT_EQ(group["signature"], "undetermined:sum");
    EXPECT_EQ(group["builds"].at(0).at("count"), 2);
    EXPECT_EQ(group["matches"][0]["files"], nlohmann::json({"Zoë.zip/Zoë/A.fprec", "Zoë.zip/inner.zip/B.fprec"}));
    EXPECT_EQ(group["matches"][1]["copies"].size(), 1U);
    EXPECT_EQ(group["matches"][1]["frame"], 21);
    EXPECT_THAT(reasons_in(result), testing::ElementsAre(testing::Key("broken.zip"),
                                                         testing::Pair("cut/B.fprec", testing::HasSubstr("cut short")),
                                                         testing::Key("stray.fprec-journal")));
    EXPECT_EQ(result["ignored"].size(), no_links ? 3U : 4U) << result["ignored"];
    const std::string index = read_file(results / "index.html");
    EXPECT_TRUE(holds(index, "href=\"" + group["report"].get<std::string>()));
    EXPECT_TRUE(holds(read_file(results / group["report"].get<std::string>()), "State 21 is the first"));
    EXPECT_FALSE(holds(index, scratch.path().filename().string()));
}

TEST_F(SentIn, ASecondRunDoesOnlyWhatIsNew) {
    play("one", {"seat"});
    play("healthy");
    std::filesystem::rename(play("late", {"seat"}) + "/B.fprec", scratch / "B.fprec");
    EXPECT_EQ(triage(1)["new"], 3);
    EXPECT_EQ(triage(1)["new"], 0);

    std::filesystem::rename(scratch / "B.fprec", path("late/B.fprec"));
    std::filesystem::rename(path("one"), path("moved"));
    nlohmann::json result = triage(1);
    EXPECT_EQ(result["new"], 1);
    EXPECT_EQ(result["groups"].at(0)["count"], 2);
    EXPECT_EQ(result["groups"][0]["matches"][1]["name"], "moved");

    result = triage(1, {"--game", toy});
    EXPECT_EQ(result["new"], 2) << "the healthy match needs no game";
    EXPECT_THAT(result["groups"].at(0)["signature"].get<std::string>(), testing::StartsWith("seat-dependent:"));
    EXPECT_EQ(triage(1, {"--game", toy})["new"], 0);
    EXPECT_EQ(triage(0, {"--ignore", "sum"})["healthy"], 3);
    EXPECT_TRUE(std::filesystem::is_empty(results / "reports"));
    EXPECT_EQ(triage(0, {"--ignore", "sum", "--again"})["new"], 3);
}

TEST_F(SentIn, LogsArePairedByIdAndByTheirPlaceInTheFile) {
    const auto match = [](const char* id, const char* peer, int hp) {
        return fmt::format(
            "{{\"forkpoint\":1,\"match_id\":\"{}\",\"peer\":\"{}\"}}\n{{\"frame\":0,\"state\":{{\"hp\":9}}}}\n"
            "{{\"frame\":1,\"state\":{{\"hp\":{}}}}}\n",
            id, peer, hp);
    };
    std::filesystem::create_directories(path("bob"));
    write("ann.jsonl", match("<b>one</b>", "A", 8) + match("two", "A", 8));
    write("bob/1.log", match("<b>one</b>", "B", 7));
    write("bob/2.jsonl", match("two", "B", 8));
    write("bob/3.jsonl", "{\"frame\":0,\"state\":1}\nnot JSON\n{\"frame\":1,\"state\":1}\n");
    const nlohmann::json result = triage(1);
    EXPECT_EQ(result["matches"], 2);
    EXPECT_EQ(result["healthy"], 1);
    EXPECT_EQ(result["groups"].at(0)["matches"][0]["name"], "<b>one</b>");
    EXPECT_TRUE(holds(reasons_in(result).at("bob/3.jsonl"), "2"));
    EXPECT_TRUE(holds(read_file(results / "index.html"), "&lt;b&gt;one"));
}

TEST_F(SentIn, AnArchiveWritesNothingOutsideTheCacheAndNoMoreThanItsLimit) {
    play("m", {"cheat"});
    zip("good.zip", "z.write('m/A.fprec')\nz.write('m/B.fprec')");
    zip("odd.zip",
        "z.writestr('../../../../../escaped.fprec', open('m/A.fprec', 'rb').read())\n"
        "z.writestr(os.getcwd() + '/absolute.fprec', open('m/B.fprec', 'rb').read())");
    zip("large.zip", "with z.open('zeros.fprec', 'w') as f:\n for _ in range(300): f.write(bytes(1 << 20))");
    std::filesystem::remove_all(path("m"));
    const nlohmann::json result = triage(1);
    EXPECT_EQ(result["groups"].at(0)["count"], 1);
    EXPECT_TRUE(holds(reasons_in(result).at("odd.zip"), "leaves the archive's folder"));
    EXPECT_TRUE(holds(reasons_in(result).at("large.zip"), "200 times its size"));
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.path())) {
        if (entry.path().extension() != ".fprec") continue;
        EXPECT_TRUE(entry.path().string().starts_with((results / "cache" / "unpacked").string())) << entry.path();
        EXPECT_LT(entry.file_size(), 1U << 20);
    }
}

TEST_F(SentIn, TheOutputFolderIsNeverOneOfTheUsers) {
    play("m");
    write_file(scratch / "index.html", "mine");
    EXPECT_TRUE(holds(trouble({"triage", folder.string(), "-o", scratch.path().string()}), "triage did not write it"));
    EXPECT_EQ(read_file(scratch / "index.html"), "mine");
    EXPECT_TRUE(holds(trouble({"triage", path("m/A.fprec"), "-o", results.string()}), "no folder"));
    zip("m.zip", "z.write('m/A.fprec')");
    for (int round = 0; round < 2; ++round) {
        const auto inside = nlohmann::json::parse(out({"triage", folder.string(), "-o", path("out"), "--json"}));
        EXPECT_EQ(inside["matches"], 1);
        EXPECT_TRUE(inside["ignored"].empty()) << inside["ignored"];
    }
}

TEST_F(SentIn, TheMergeSaysWhenAJobHasNotBeenDone) {
    play("one", {"cheat"});
    play("two");
    const std::string keys = out({"triage-plan", folder.string(), "-o", results.string()});
    ASSERT_EQ(keys.size(), 34U);
    EXPECT_EQ(out({"triage-match", folder.string(), keys.substr(0, 16), "-o", results.string()}),
              "one: undetermined:sum\n");
    const Output merged = forkpoint({"triage-merge", results.string()});
    EXPECT_EQ(merged.exit_code, 2);
    EXPECT_TRUE(holds(merged.err, "1 of the jobs"));
    EXPECT_TRUE(holds(trouble({"triage-match", folder.string(), "../plan", "-o", results.string()}), "no such match"));
}

TEST_F(SentIn, AJobFindsAFileWhoseNameIsNotUtf8) {
    NEEDS_UNIX("file names that are not Unicode");
    std::filesystem::rename(play("one", {"cheat"}) + "/B.fprec", path("one/Zo\xEB.fprec"));
    std::filesystem::copy_file(path("one/A.fprec"), path("one/A (1).fprec"));
    const std::string key = out({"triage-plan", folder.string(), "-o", results.string()}).substr(0, 16);
    const auto job =
        nlohmann::json::parse(out({"triage-match", folder.string(), key, "-o", results.string(), "--json"}));
    EXPECT_EQ(job["signature"], "undetermined:sum");
    EXPECT_EQ(job["copies"], nlohmann::json({"one/A (1).fprec"}));
}

TEST_F(SentIn, BuildsFindsTheProgramOfEachTrackForEveryCommand) {
    NEEDS_REAL_PROGRAMS();
    play("m", {"seat"});
    const std::filesystem::path builds = scratch / "builds";
    std::filesystem::create_directories(builds / "1.0");
    link_or_copy(program("coin-chase"), builds / "1.0/game.exe");
    const std::vector<std::string> diff{"diff", path("m/A.fprec"), path("m/B.fprec"), "--builds", builds.string()};
    EXPECT_TRUE(holds(out(diff, 1), "No program under --builds is A's build"));
    EXPECT_TRUE(holds(triage(1, {"--builds", builds.string()})["warnings"].dump(), "No program"));
    EXPECT_TRUE(holds(trouble({"verify", path("m"), "--builds", builds.string()}), "No program"));

    std::filesystem::create_directories(builds / "1.1");
    link_or_copy(toy, builds / "1.1/game.exe");
    EXPECT_TRUE(holds(out(diff, 1), "seat-dependent"));
    EXPECT_TRUE(holds(triage(1, {"--builds", builds.string()})["groups"].at(0)["signature"], "seat-dependent"));
    out({"replay", path("m/A.fprec"), "--builds", builds.string()});
    EXPECT_TRUE(holds(trouble({"diff", path("m/A.fprec"), "--builds", folder.string()}), "holds no program"));
}

TEST_F(SentIn, VerifyTakesAFolderAndWritesJUnit) {
    NEEDS_UNIX("a folder with < and > in its name");
    play("good");
    play("bad & <odd>", {"seat"});
    write("empty.fprec", "");
    const std::string xml = (scratch / "junit.xml").string();
    const std::string game = "env -u LD_PRELOAD \"" + toy + '"';
    const auto result = nlohmann::json::parse(
        out({"verify", folder.string(), "--game", game, "--junit", xml, "-o", results.string(), "--json"}, 1));
    EXPECT_EQ(result["status"], "failed");
    EXPECT_EQ(result["reproduces"], true);
    EXPECT_EQ(result["verdict"]["cause"], "seat-dependent");
    EXPECT_EQ(result["checks"].size(), 22U);
    EXPECT_EQ(result["matches"].at(1)["status"], "passed");
    EXPECT_TRUE(holds(out({"diff", result["matches"][0]["output"]}, 1), "State 21 is the first"));

    const Output read = run(
        {"python3", "-c",
         "import sys, xml.etree.ElementTree as t\nroot = t.parse(sys.argv[1]).getroot()\n"
         "print(root.get('tests'), root.get('failures'), root.get('errors'), len(root.findall('*/testcase')))\n"
         "case = root.find('*/testcase[failure]')\nprint(case.get('name'), case.get('classname')[-11:], case[0].text)",
         xml});
    EXPECT_THAT(read.out, testing::StartsWith("23 1 1 23\nseats bad & <odd> State 21 is the first")) << read.err;
    EXPECT_FALSE(holds(read_file(xml), scratch.path().filename().string()));

    std::filesystem::remove_all(path("bad & <odd>"));
    EXPECT_TRUE(holds(out({"verify", folder.string(), "--game", game, "--junit", xml}, 2),
                      "Inconclusive. 1 match passed and 1 file"));
    EXPECT_TRUE(
        holds(trouble({"verify", path("good"), "--game", game, "--junit", path("good/A.fprec")}), "the file exists"));
    EXPECT_TRUE(holds(trouble({"verify", path("good"), "--game", game, "--skip", "all"}), "the checks are"));
}

TEST_F(SentIn, VerifyPassesEveryHealthySample) {
    for (const std::vector<std::string>& words :
         std::vector<std::vector<std::string>>{{"coin-chase", "--out"},
                                               {"swarm", "--frames", "60", "--units", "50", "--out"},
                                               {"maze", "--headless", "--frames", "120", "--record"},
                                               {"plain-c", "--fixed", "--out"}}) {
        std::vector<std::string> command = words;
        command.front() = program(words.front());
        command.push_back(path(words.front()));
        const Output played = run(command);
        ASSERT_EQ(played.exit_code, 0) << played.err;
        EXPECT_TRUE(
            holds(out({"verify", command.back(), "--game", command.front()}), "The build gives the recorded states."));
    }
}

}  // namespace
}  // namespace forkpoint::test
