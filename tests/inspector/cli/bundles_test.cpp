// Folders and archives as a FILE, and the project file.

#include "tests/inspector/cli/text_fixture.hpp"
#include "tests/support/manual.hpp"

namespace forkpoint::test {
namespace {

class Bundles : public TextCli {
protected:
    void put(const std::string& name, const std::string& content) const {
        std::filesystem::create_directories((folder / name).parent_path());
        write(name, content);
    }

    /// Runs the command in a folder below the test's, with its temporary files in "tmp".
    Output in_folder(const std::string& below, const Arguments& arguments) const {
        std::filesystem::create_directories(folder / "tmp");
        return run_in(path(below), {{temporary_variable, path("tmp")}}, joined({program("forkpoint")}, arguments));
    }
};

TEST_F(Bundles, RecordingsOpenFromAFolderAnArchiveOrGzip) {
    record();
    put("notes.log", "it desynced again\n");
    python(
        "z = zipfile.ZipFile('../m.zip', 'w')\nfor n in os.listdir('.'): z.write(n, 'match/' + n)\nz.close()\n"
        "open('../B.gz', 'wb').write(gzip.compress(open('B.fprec', 'rb').read()))");
    const std::string zip = (scratch / "m.zip").string();
    for (const Arguments& files :
         {Arguments{folder.string()}, {zip}, {zip + "/match/A.fprec", (scratch / "B.gz").string()}})
        EXPECT_EQ(diff(files)["first_diverging_frame"], 41) << files[0];
    EXPECT_TRUE(holds(out({"check", zip}), "2 tracks"));
    EXPECT_TRUE(holds(trouble({"diff", zip + "/C.fprec"}), "no such file in the archive"));
    EXPECT_TRUE(holds(trouble({"pack", folder.string(), "-o", a, "--force"}), "one of the inputs"));
    const nlohmann::json blamed = diff({zip, "--game", program("coin-chase"), "--keep-folders"});
    EXPECT_TRUE(holds(blamed["verdict"]["experiments"].at(0)["command"],
                      std::filesystem::path("m.zip/match/A.fprec").make_preferred().string()));
}

TEST_F(Bundles, OneFolderMayHoldTheFramesOfBothPeers) {
    for (const std::string names : {"p{0}_frame{1}.txt", "log-{1:04}-side{0}.txt", "dump_2031-03-04_{0}_{1}.json"}) {
        std::filesystem::remove_all(folder / "m");
        for (int frame = 8; frame < 14; ++frame) {
            for (const int peer : {1, 2}) {
                const int hp = peer == 2 && frame >= 10 ? 0 : frame;
                put("m/" + fmt::format(fmt::runtime(names), peer, frame),
                    fmt::format(fmt::runtime(names.ends_with("json") ? "{{\"hp\": {}}}" : "hp: {}"), hp));
            }
        }
        const nlohmann::json report = diff({path("m")});
        EXPECT_EQ(report["first_diverging_frame"], 10) << names << report["headline"];
        EXPECT_EQ(report["fields"][0]["path"], "hp") << names;
    }
    EXPECT_EQ(diff({path("m/dump_2031-03-04_2_*.json"), path("m/dump_2031-03-04_1_*.json")})["fields"][0]["values"][0],
              "0");
}

TEST_F(Bundles, ALostFileIsNoDesyncAndAnEmptyOneIs) {
    for (const char* name : {"A/1.txt", "A/2.txt", "A/3.txt", "B/1.txt", "B/3.txt"}) put(name, "hp: 1\n");
    EXPECT_TRUE(holds(diff({path("A"), path("B")})["headline"], "but frames that only one log has were left out"));
    put("B/2.txt", "");
    EXPECT_EQ(diff({folder.string()})["first_diverging_frame"], 2);
}

TEST_F(Bundles, NumberedPeersAreNoFramesAndOtherFilesAreNamed) {
    put("m/1.log", steps(0, 5));
    put("m/2.log", steps(0, 5, 3));
    put("m/crash.log", "it crashed\n");
    put("m/README.txt", "step 1: read this\n");
    put("m/__MACOSX/._1.log", "step 1: junk\n");
    const nlohmann::json report = diff(joined({path("m")}, by_step));
    EXPECT_EQ(report["sides"], nlohmann::json({"1", "2"}));
    EXPECT_EQ(report["first_diverging_frame"], 3);
    EXPECT_TRUE(holds(report["warnings"][0], "not read: crash.log"));
}

TEST_F(Bundles, ATimeOrAHashInANameIsNoFrameAndTheLastDumpMayBeCut) {
    for (const std::string names : {"dump_{0}_1200{1:02}.txt", "dump_{0}_17000000{1:02}.json", "{0}_f{1}bbcd88.txt"}) {
        std::filesystem::remove_all(folder / "m");
        for (int frame = 1; frame < 6; ++frame) {
            for (const int peer : {1, 2}) {
                const std::string dump = fmt::format(
                    fmt::runtime(names.ends_with("json") ? "{{\"hp\": {}}}" : "hp: {}\n"), frame == 3 ? peer : 0);
                put(fmt::format("m/{}/", peer) + fmt::format(fmt::runtime(names), frame, frame + peer),
                    peer == 2 && frame == 5 ? "" : dump);
            }
        }
        EXPECT_EQ(diff({path("m/1"), path("m/2")})["diverged_ranges"], nlohmann::json::parse("[[3,3]]")) << names;
    }
}

TEST_F(Bundles, OtherJsonDoesNotDisplaceTheLogsThatTheOptionsFit) {
    for (const std::string peer : {"alice", "bob"}) {
        put("r/m/" + peer + "/sync.log", steps(0, 9, peer == "bob" ? 5 : 99));
        put("r/m/" + peer + "/settings.json", "{\"volume\": 1}");
    }
    const auto result =
        nlohmann::json::parse(out(joined({"triage", path("r"), "-o", path("out"), "--json"}, by_step), 1));
    EXPECT_EQ(result["matches"], 1);
    for (const std::string peer : {"alice", "bob"}) put("r/m/" + peer + "/perf.jsonl", "{\"frame\":0,\"state\":1}\n");
    const Arguments folders{path("r/m/alice"), path("r/m/bob")};
    EXPECT_EQ(diff(joined(folders, by_step))["first_diverging_frame"], 5);
    EXPECT_TRUE(holds(diff(folders)["warnings"][0], "not read: settings.json, sync.log"));
}

TEST_F(Bundles, WhatIsAmbiguousIsListed) {
    for (const char* name : {"A/sync.log", "A/console.log", "B/sync.log", "B/console.log"}) put(name, "x\n");
    EXPECT_TRUE(
        holds(trouble({"diff", path("A"), path("B")}), "not clear which of these to compare: console.log, sync.log"));
    EXPECT_TRUE(holds(trouble({"diff", folder.string()}), "A/console.log, A/sync.log"));
    put("A/traces.log", "y\n");
    EXPECT_TRUE(holds(trouble({"diff", path("A")}), "not clear which of these to compare"));
    std::filesystem::create_directory(folder / "empty");
    EXPECT_TRUE(holds(trouble({"diff", path("empty")}), "no recording or log"));
}

TEST_F(Bundles, AnErrorNamesTheFileWithinItsArchive) {
    python(
        "z = zipfile.ZipFile('m.zip', 'w')\nz.writestr('logs/A.jsonl', "
        "'{\"frame\":0,\"state\":1}\\noops\\n')\nz.close()");
    EXPECT_TRUE(holds(trouble({"diff", path("m.zip")}), path("m.zip/logs/A.jsonl") + ", line 2: not valid JSON"));
}

TEST_F(Bundles, AnArchiveThatEscapesOrSwellsIsRefusedAndLeavesNothing) {
    python(
        "for name, inner in [('up', '../../out.log'), ('back', 'a\\\\..\\\\..\\\\out.log'), ('root', os.getcwd() + "
        "'/out.log')]:\n"
        " z = zipfile.ZipFile(name + '.zip', 'w')\n z.writestr('A.log', 'x')\n z.writestr(inner, 'x')\n z.close()\n"
        "block = (b'step 1: ' + b'x' * 1015 + b'\\n') * 1024\nopen('big.log.gz', 'wb').write(gzip.compress(block) * "
        "300)\n"
        "z = zipfile.ZipFile('big.zip', 'w', zipfile.ZIP_DEFLATED)\nwith z.open('A.log', 'w') as f:\n for _ in "
        "range(300): f.write(block)\nz.close()");
    for (const std::string name : {"up.zip", "back.zip", "root.zip", "big.zip", "big.log.gz"}) {
        const Output output = in_folder("", joined({"diff", name}, by_step));
        EXPECT_EQ(output.exit_code, 2);
        EXPECT_TRUE(holds(output.err, name + (name.starts_with("big") ? ": it unpacks to more than 200 times its size"
                                                                      : ": the name")));
        EXPECT_TRUE(std::filesystem::is_empty(folder / "tmp"));
    }
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.path()))
        EXPECT_NE(entry.path().filename(), "out.log");
}

TEST_F(Bundles, TriageGroupsTextLogsByTheKindOfLine) {
    for (int match = 0; match < 5; ++match) {
        const std::string log = steps(match, 30);
        put(fmt::format("r/{}/A.log", match), log);
        put(fmt::format("r/{}/B.log", match), match < 3    ? steps(match, 30, 10 + match)
                                              : match == 3 ? replaced_once(log, "flour 880", "flour 1")
                                                           : "B\n" + log);
        put(fmt::format("r/{}/console.log", match), "starting\n");
    }
    const auto result =
        nlohmann::json::parse(out(joined({"triage", path("r"), "-o", path("out"), "--json"}, by_step), 1));
    EXPECT_EQ(result["healthy"], 1);
    ASSERT_EQ(result["groups"].size(), 2U);
    EXPECT_EQ(result["groups"][0]["signature"], "undetermined:step #: heat");
    EXPECT_EQ(result["groups"][0]["count"], 3);
    EXPECT_EQ(result["ignored"].size(), 5U);
}

TEST_F(Bundles, AProjectFileKeepsTheOptionsForEveryCommand) {
    put("game/.git/HEAD", "");
    put("game/logs/A.log", steps(0, 9));
    put("game/logs/B.log", "hello\n" + steps(0, 9, 4) + "net: bye\n");
    EXPECT_EQ(
        in_folder("game", joined({"diff", "logs", "--save-project", "--strip-regex", "^net.*"}, by_step)).exit_code, 1);
    const Output found = in_folder("game/logs", {"diff", "A.log", "B.log"});
    EXPECT_TRUE(holds(found.out, "Frame 4 is the first"));
    EXPECT_TRUE(holds(found.err, "using " + path("game/forkpoint.json")));
    EXPECT_TRUE(holds(in_folder("game", {"show", "logs/A.log", "--frame", "7"}).out, "heat 107"));
    EXPECT_TRUE(holds(in_folder("game", {"diff", "logs", "--no-project"}).out, "The logs differ"));
    // Lists add up, and a project that lies among the inputs has no say.
    EXPECT_EQ(in_folder("game", {"diff", "logs", "--strip-regex", "heat.*"}).exit_code, 0);
    EXPECT_TRUE(holds(in_folder("", {"diff", "game"}).out, "The logs differ"));
    EXPECT_TRUE(holds(in_folder("", {"diff", "game", "--project", "game/forkpoint.json"}).out, "Frame 4"));
    record();
    EXPECT_TRUE(holds(in_folder("game", {"diff", a, b}).out, "State 41"));
}

TEST_F(Bundles, TheManualsProjectFileWorksAndABadOneIsNamed) {
    const auto with = [&](const std::string& project) {
        return Arguments{shape("one-frame-rollback"), "--project", write("p.json", project)};
    };
    EXPECT_EQ(diff(with("\xEF\xBB\xBF" + code_on_page("docs/files.md", "json")))["first_diverging_frame"], 35);
    for (const auto& [project, cause] : std::initializer_list<std::pair<std::string, std::string>>{
             {R"({"game": "./run"})", "there is no option \"game\""},
             {R"({"ignore": 3})", "\"ignore\" must be a list of strings"},
             {R"({"frame-regex": "tick"})", "needs a group"},
             {"{\n\"frame-regex\": \"(\\d+)\"}", "backslash is written twice"},
             {"[]", "must be a JSON object"}}) {
        const std::string message = trouble(joined({"diff"}, with(project)));
        EXPECT_TRUE(holds(message, path("p.json")));
        EXPECT_TRUE(holds(message, cause));
    }
    EXPECT_EQ(forkpoint(joined({"diff", "--save-project"}, with("{\"mine\": 1}"))).exit_code, 2);
    EXPECT_EQ(read_file(path("p.json")), "{\"mine\": 1}");
}

TEST_F(Bundles, TheManualsSceneShapesAReportAndOutlastsASaveOfOtherOptions) {
    const std::string project = write("p.json", code_on_page("docs/scene.md", "json"));
    const auto log = [&](const std::string& name, const std::string& y) {
        return write(name, R"({"frame": 0, "state": {"things": [{"x": 0, "y": 0, "radius": 1, "kind": "ball"}, )"
                           R"({"x": 9, "y": )" +
                               y + R"(, "width": 2, "height": 1}]}})");
    };
    const Arguments match{log("A.jsonl", "1"), log("B.jsonl", "2"), "--project", project};
    EXPECT_EQ(forkpoint(joined({"diff", "--save-project", "--key", "uid"}, match)).exit_code, 1);
    EXPECT_EQ(forkpoint(joined({"report", "-o", path("r.html")}, match)).exit_code, 0);
    const std::string page = read_file(path("r.html"));
    EXPECT_TRUE(holds(page, "State 0: 1 of 2 differ"));
    EXPECT_TRUE(holds(page, "alike body"));
    EXPECT_TRUE(holds(page, "side1 body"));

    const Output refused = forkpoint(joined({"report", "-o", path("r.html"), "--scene-right", "y"}, match));
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_TRUE(holds(refused.err, "two different axes"));
}

}  // namespace
}  // namespace forkpoint::test
