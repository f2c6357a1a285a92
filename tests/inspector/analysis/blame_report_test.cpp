// How reports put what blame found. The verdicts are made by hand; the gallery's tests have real ones.

#include <nlohmann/json.hpp>

#include "formats/base/folders.hpp"
#include "formats/base/platform.hpp"
#include "inspector/report/report.hpp"
#include "inspector/report/source.hpp"
#include "tests/inspector/analysis/tapes.hpp"

namespace forkpoint::analysis::tests {

class BlameReports : public TapeTest {
protected:
    static constexpr ReportFormat pages[] = {ReportFormat::text, ReportFormat::html, ReportFormat::markdown};
    static constexpr ReportFormat shared[] = {ReportFormat::json, ReportFormat::html, ReportFormat::markdown};

    /// Written first, so that it is older than the recordings.
    BlameReports() {
        std::string text;
        for (int number = 1; number <= 120; ++number) text += "\tstatement_" + std::to_string(number) + "();\n";
        std::filesystem::create_directories(folder / "copy/src");
        test::write_file(folder / "copy/src/ai.c", text);
        result = diff({Tape("A"), Tape("B").score({41, forever})});
        result.verdict = {.symptom = Symptom::value, .cause = Cause::snapshot_incomplete};
        result.verdict.contrast = {40, "on a straight run", "after B's rollback from 43"};
    }

    static Location at(std::uint32_t line, const std::string& function = {}, How how = How::read) {
        return {"/srv/alice/game/src/ai.c", line, function, "game", 0x1000 + line, how};
    }

    static Location traced() {
        Location location = at(93, "pick_goal");
        const Location library{"/usr/include/c++/12/bits/stl_algo.h", 7, "std::min", "game", 1, How::read, {}, true};
        location.stack = {library, at(93, "pick_goal"), at(110, "tick"), library, library};
        return location;
    }

    static Variable next_turn() {
        return {"next_turn", at(88), traced(), at(95, "pick_goal", How::write), {"4", "9"}, true};
    }

    void blame_next_turn() {
        result.verdict.location = traced();
        result.verdict.variables = {next_turn(), {.name = "particles.count", .values = {"1", "2"}}};
    }

    std::string rendered(ReportFormat format, const ReportContext& context = {}) {
        result.headline = headline_of(result);
        return render_report(tracks, result, format, context);
    }

    /// What follows "State 41 is the first that differs, in score".
    std::string tail() const { return headline_of(result).substr(headline_of(result).find("score") + 5); }

    ReportContext with_source() const { return {.source = folder / "copy"}; }

    Comparison result;
};

TEST_F(BlameReports, TheHeadlineGivesVariableLineValuesAndProofInTwoLines) {
    blame_next_turn();
    EXPECT_THAT(rendered(ReportFormat::text),
                testing::StartsWith("State 41 is the first that differs, in score. A load does not restore `next_turn` "
                                    "(ai.c:88).\nTick 40 reads it at ai.c:93: 4 on a straight run, 9 after B's "
                                    "rollback from 43. With 4 put back, the desync is gone.\n"));
}

TEST_F(BlameReports, SeveralVariablesAreProvenTogether) {
    result.verdict.variables = {{.name = "mood", .proven = true}, next_turn()};
    EXPECT_EQ(tail(),
              ". A load does not restore `mood` and `next_turn` (ai.c:88). Tick 40 reads `next_turn` at ai.c:93: 4 on "
              "a straight run, 9 after B's rollback from 43. With the values that they have on a straight run, the "
              "desync is gone.");
}

TEST_F(BlameReports, LongValuesAreLeftToTheTable) {
    blame_next_turn();
    result.verdict.variables[0].values = {"{[0].known = true, [0].ore = 2}", "{[0].known = true, [0].ore = 3}"};
    EXPECT_THAT(tail(),
                HasSubstr("one value on a straight run, another after B's rollback from 43. With the first put back"));
    EXPECT_THAT(rendered(ReportFormat::text), HasSubstr("{[0].known = true, [0].ore = 3}"));
}

TEST_F(BlameReports, AReadInsideALibraryNamesTheCallAndNoIdleCandidate) {
    Location line = at(38, "turn_wind");
    line.stack = {{.function = "random", .module = "libc.so.6", .foreign = true},
                  {.function = "rand", .module = "libc.so.6", .foreign = true},
                  line};
    result.verdict.location = line;
    result.verdict.variables = {{.name = "shells"}};
    EXPECT_THAT(tail(), testing::EndsWith("at ai.c:38 in turn_wind, inside its call of rand."));
    EXPECT_THAT(rendered(ReportFormat::text), HasSubstr("Candidates, not proven\n  shells\n"));
}

TEST_F(BlameReports, AProofOfAnEarlierTickClaimsThatStateOnly) {
    blame_next_turn();
    result.verdict.contrast->tick = 20;
    EXPECT_THAT(tail(), HasSubstr("Tick 20 reads it"));
    EXPECT_THAT(tail(), testing::EndsWith("With 4 put back, both runs give the same state 21."));
}

TEST_F(BlameReports, CandidatesAreCalledCandidates) {
    result.verdict.variables = {next_turn()};
    result.verdict.variables[0].proven = false;
    EXPECT_EQ(tail(),
              ": the tick depends on something that a snapshot does not restore. A candidate, not proven: `next_turn` "
              "(ai.c:88).");
    for (const ReportFormat format : pages) {
        EXPECT_THAT(rendered(format), HasSubstr("Candidates, not proven"));
        EXPECT_THAT(rendered(format), Not(HasSubstr("are proven")));
    }
}

TEST_F(BlameReports, ALineAloneSaysWhatHappensThere) {
    for (const auto& [how, words] : {std::pair{How::read, "reads a value that differs"},
                                     {How::branch, "takes another branch"},
                                     {How::write, ", a write that differs is"}}) {
        result.verdict.location = at(93, "pick_goal", how);
        EXPECT_THAT(tail(), testing::EndsWith(std::string(words) + " at ai.c:93 in pick_goal."));
    }
}

TEST_F(BlameReports, WithoutDebugInformationItSaysHowToGetTheLine) {
    result.verdict.location = Location{.module = "libai.so", .offset = 0x1a2b, .how = How::write};
    EXPECT_THAT(tail(), HasSubstr("a write that differs is at libai.so+0x1a2b. For the line, build libai.so with -g"));
}

TEST_F(BlameReports, EachMechanismHasAMeaningAndAFixOfItsOwn) {
    result.verdict.cause = Cause::nondeterministic;
    result.verdict.variables = {next_turn()};
    std::set<std::string_view> texts;
    for (const Mechanism mechanism : {Mechanism::none, Mechanism::uninitialised_memory, Mechanism::address_dependent,
                                      Mechanism::clock_dependent, Mechanism::thread_dependent, Mechanism::float_mode}) {
        result.verdict.mechanism = mechanism;
        texts.insert({meaning_of(result.verdict), usual_fix(result)});
        EXPECT_THAT(tail(), HasSubstr(std::string(meaning_of(result.verdict).substr(1)) + ", through `next_turn`"));
        for (const ReportFormat format : pages)
            EXPECT_THAT(rendered(format), HasSubstr(std::string(name_of(mechanism))));
    }
    EXPECT_EQ(texts.size(), 12);
}

TEST_F(BlameReports, BuildsAreToldOfFloatsOnlyIfTheFieldsDifferByRounding) {
    const auto fix_for = [&](float heat) {
        Comparison builds = diff({Tape("A"), Tape("B").edit({41, forever}, [&](World& world) { world.heat = heat; })});
        builds.verdict.cause = Cause::build_differs;
        return std::string(usual_fix(builds));
    };
    EXPECT_THAT(fix_for(std::nextafter(1.0F, 2.0F)), HasSubstr("floating-point"));
    EXPECT_THAT(fix_for(7), testing::AllOf(HasSubstr("arguments are evaluated"), Not(HasSubstr("float"))));
}

TEST_F(BlameReports, TheJsonIsAsPromised) {
    using nlohmann::json;
    const json bare = json::parse(rendered(ReportFormat::json))["verdict"];
    EXPECT_EQ(bare["mechanism"], json());
    EXPECT_EQ(bare["variables"], json::array());

    blame_next_turn();
    result.verdict.mechanism = Mechanism::uninitialised_memory;
    json verdict = json::parse(rendered(ReportFormat::json))["verdict"];
    EXPECT_EQ(verdict["mechanism"], "uninitialised-memory");
    EXPECT_EQ(verdict["variables"][0]["read_at"], verdict["location"]);
    EXPECT_EQ(verdict["variables"][0]["declared"]["line"], 88);
    EXPECT_EQ(verdict["variables"][0]["written_at"]["how"], "write");
    EXPECT_EQ(verdict["variables"][0]["proven"], true);
    EXPECT_EQ(verdict["variables"][1], json::parse(R"({"name": "particles.count", "declared": null, "read_at": null,
        "written_at": null, "values": ["1", "2"], "proven": false})"));
    ASSERT_EQ(verdict["location"]["stack"].size(), 5);
    EXPECT_EQ(verdict["location"]["stack"][2]["function"], "tick");
    verdict["location"].erase("stack");
    EXPECT_EQ(verdict["location"], json::parse(R"({"file": "ai.c", "line": 93, "function": "pick_goal",
        "module": "game", "offset": 4189, "how": "read"})"));
}

TEST_F(BlameReports, PagesShowTheStackWithItsLibrariesFolded) {
    blame_next_turn();
    for (const ReportFormat format : pages) {
        const std::string page = rendered(format);
        for (const char* part : {"ai.c:110", "1 library frame", "2 library frames", "ai.c:95"})
            EXPECT_THAT(page, HasSubstr(part));
        EXPECT_THAT(page, Not(HasSubstr("stl_algo")));
        EXPECT_THAT(page, Not(HasSubstr("statement_")));
    }
}

TEST_F(BlameReports, TheSourceIsShownFromAFolderThatTheBuildNeverSaw) {
    blame_next_turn();
    EXPECT_THAT(rendered(ReportFormat::text, with_source()), HasSubstr("Source: src/ai.c\n"
                                                                       "    86 |     statement_86();\n"
                                                                       "    87 |     statement_87();\n"
                                                                       "  > 88 |     statement_88();  <- declared\n"));
    for (const ReportFormat format : pages) {
        const std::string page = rendered(format, with_source());
        for (const char* part : {"src/ai.c:93", "statement_97", "last written"}) EXPECT_THAT(page, HasSubstr(part));
        EXPECT_THAT(page, Not(HasSubstr("statement_98")));
        EXPECT_THAT(page, Not(HasSubstr("may have moved")));
    }
}

TEST_F(BlameReports, SourceThatIsNewerThanTheRecordingAndTheGameIsDoubted) {
    blame_next_turn();
    const auto now = std::filesystem::file_time_type::clock::now();
    std::filesystem::last_write_time(folder / "copy/src/ai.c", now + std::chrono::hours(1));
    ReportContext context = with_source();
    EXPECT_THAT(rendered(ReportFormat::text, context), HasSubstr("saved after the recording was made"));
    test::write_file(folder / "game", "");
    std::filesystem::last_write_time(folder / "game", now + std::chrono::hours(2));
    context.games = {{"env", (folder / "game").string()}};
    EXPECT_THAT(rendered(ReportFormat::text, context), Not(HasSubstr("may have moved")));
}

TEST_F(BlameReports, NoPathLeadsOutOfTheSourceFolderOrToAHiddenFile) {
    const std::filesystem::path root = folder / "copy";
    test::write_file(folder / "notes.txt", "private\n");
    test::write_file(root / ".env", "private\n");
    if (!formats::on_windows) {
        std::filesystem::create_symlink(folder / "notes.txt", root / "link.c");
        std::filesystem::create_symlink(root / ".env", root / "env.c");
        std::filesystem::create_directory_symlink(folder.path(), root / "up");
    }
    for (const std::string& file :
         {std::string("../notes.txt"), (folder / "notes.txt").string(), (root / "../notes.txt").string(),
          std::string("link.c"), std::string("/build/up/notes.txt"), std::string(".env"), std::string("env.c"),
          std::string("src"), std::string("/"), std::string()}) {
        EXPECT_FALSE(find_source(root, file)) << file;
        result.verdict.location = Location{file, 1};
        EXPECT_THAT(rendered(ReportFormat::text, with_source()), Not(HasSubstr("private"))) << file;
    }
    EXPECT_EQ(find_source(root / "", (root / "src/ai.c").string()), "src/ai.c");
    result.verdict.location = at(121);
    EXPECT_THAT(rendered(ReportFormat::text, with_source()), HasSubstr("src/ai.c has no line 121"));
}

TEST_F(BlameReports, PathsStartAtTheRecordedSourceRoot) {
    Tape a("A");
    a.info.environment["source_root_hash"] = formats::source_root_hash("/srv/alice/game");
    diff({a, Tape("B").score({41, forever})});
    blame_next_turn();
    EXPECT_THAT(rendered(ReportFormat::json), HasSubstr("\"file\": \"src/ai.c\""));
    EXPECT_THAT(rendered(ReportFormat::json, {.keep_folders = true}), HasSubstr("\"/srv/alice/game/src/ai.c\""));
}

TEST_F(BlameReports, SharedOnesHoldNoFolder) {
    blame_next_turn();
    Variable& variable = result.verdict.variables[0];
    variable.values = {"\"/srv/alice/a very long folder name/and one more/pit.map\"", "\"/home/alice/x.map\""};
    variable.written_at->module = "/srv/alice/libai.so";
    variable.written_at->file = "/srv/alice/missing.c";
    result.verdict.location->stack[2].function = "run<(lambda at /srv/alice/game/main.cpp:3:4)>";
    for (const ReportFormat format : shared) {
        for (const ReportContext& context : {ReportContext(), with_source()}) {
            const std::string page = rendered(format, context);
            for (const std::string& part :
                 {std::string("alice"), std::string("/usr"), folder.path().filename().string()})
                EXPECT_THAT(page, Not(HasSubstr(part)));
            EXPECT_THAT(page, HasSubstr("main.cpp:3:4"));
        }
    }
}

TEST_F(BlameReports, NamesValuesAndSourceStayText) {
    const std::string text = "<img onerror=x>\x1b[2J\r```![a](b)|forged";
    test::write_file(folder / "copy/src/ai.c", text + "\n```\n" + text + '\n');
    Location location = at(1, text);
    location.stack = {location, at(2, text)};
    result.verdict.location = location;
    result.verdict.contrast = {40, text, text};
    result.verdict.variables = {{text, location, location, location, {text, text + '2'}, true}};
    for (const ReportFormat format : pages) {
        const std::string page = rendered(format, with_source());
        EXPECT_THAT(page, HasSubstr("forged"));
        EXPECT_EQ(page.find_first_of("\x1b\r"), std::string::npos);
    }
    EXPECT_THAT(rendered(ReportFormat::html, with_source()), Not(HasSubstr("<img")));
    std::istringstream markdown(rendered(ReportFormat::markdown, with_source()));
    int fences = 0;
    for (std::string row; std::getline(markdown, row);) {
        if (row.find_first_not_of(' ') == row.find("```") && !row.empty()) ++fences;
        if (fences == 1) continue;
        EXPECT_THAT(row, testing::AllOf(Not(HasSubstr("<img")), Not(HasSubstr("![a]"))));
    }
    EXPECT_EQ(fences, 2);
}

TEST_F(BlameReports, ProseAndTablesFitTheTerminal) {
    blame_next_turn();
    std::istringstream text(rendered(ReportFormat::text, {.columns = 80}));
    for (std::string row; std::getline(text, row);) EXPECT_LE(row.size(), 80) << row;
    EXPECT_THAT(text.str(), HasSubstr("With 4 put back"));
}

}  // namespace forkpoint::analysis::tests
