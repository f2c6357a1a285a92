// What is made to be passed around holds no folder outside the game's source root.

#include "formats/base/folders.hpp"
#include "formats/export/export.hpp"
#include "inspector/report/report.hpp"
#include "tests/inspector/analysis/tapes.hpp"

namespace forkpoint::analysis::tests {

TEST(Folders, AreCutFromFreeText) {
    const std::pair<std::string, std::string> cases[] = {
        {"game: /home/alice/src/b.c:12: failed", "game: .../b.c:12: failed"},
        {"(/home/Ann Lee/game/bin+0x4f) in main", "(.../bin+0x4f) in main"},
        {R"(cannot open "C:\Users\alice\save.dat".)", R"(cannot open ".../save.dat".)"},
        {"--data=../../alice/maps /usr/lib/a.so:/opt/alice/b.so", "--data=.../maps .../b.so"},
        {"at home/alice/game/b.c:3", "at b.c:3"},
        {"HOME=/home/alice, it says", "HOME=~, it says"},
        {"see file:///home/alice/log.txt", "see file:.../log.txt"}};
    for (const auto& [text, cut] : cases) EXPECT_EQ(formats::FolderCutter().cut(text), cut);
}

TEST(Folders, OtherTextStaysWhole) {
    for (const std::string text : {"at rules/turn.c:3, 1/2 and / or // more", "run ./game", "http://localhost/a/b",
                                   R"(in nodes["/root/Main/Player"].x)", "home/menu.cpp:7", "/", ""}) {
        EXPECT_EQ(formats::FolderCutter().cut(text), text);
    }
}

TEST(Folders, ASiteKeepsOnlyThoseInsideTheSourceRoot) {
    EXPECT_EQ(formats::shareable_source("rules/home/turn.c"), "rules/home/turn.c");
    for (const char* file : {"home/alice/game/b.c", "Users/Ann Lee/b.c", "../alice/b.c", "/srv/b.c", R"(C:\alice\b.c)"})
        EXPECT_EQ(formats::shareable_source(file), "b.c");
}

using SharedReports = TapeTest;

TEST_F(SharedReports, HoldNoFolderOfAFileAGameASiteOrAnOption) {
    const auto site = std::make_shared<const detail::Site>(detail::Site{"home/alice/game/b.c", 7});
    std::vector<TickRecord> records{draw(1, 4, 1), event(2, "boom")};
    for (TickRecord& record : records) record.site = site;
    Tape b = Tape("B").score({41, forever}).records(40, records);
    b.info.setup.options["map"] = "/srv/alice/maps/pit.map";
    b.notes = {{10, "alarm", {}, "see /home/alice/log.txt"}};
    Comparison result = diff({Tape("A"), b});
    result.warnings.push_back("alice's/game could not replay B. It last printed: /home/alice/game/c.c:3: oops");
    result.verdict.experiments.push_back(
        {"B", "straight", "Fine.", "forkpoint replay " + tracks[1].source().string() + R"( --game 'alice'\''s/game')"});
    const std::string under_wine = R"(Z:\games of alice and bob\game.exe)";
    result.warnings.push_back("wine \"" + under_wine + "\" could not replay A");
    ReportContext context{.games = {{"alice's/game"}, {"wine", under_wine}}};

    for (const ReportFormat format : {ReportFormat::html, ReportFormat::markdown, ReportFormat::json}) {
        const std::string page = render_report(tracks, result, format, context);
        EXPECT_THAT(page, Not(HasSubstr("alice")));
        EXPECT_THAT(page, Not(HasSubstr(folder.path().filename().string())));
        for (const std::string& kept : {std::string("b.c:7"), std::string("c.c:3: oops"), std::string("pit.map"),
                                        "forkpoint replay " + tracks[1].source().filename().string() + " --game"})
            EXPECT_THAT(page, HasSubstr(kept));
    }
    const std::string& command = result.verdict.experiments[0].command;
    EXPECT_THAT(render_report(tracks, result, ReportFormat::text, context), HasSubstr(command));
    context.keep_folders = true;
    EXPECT_THAT(render_report(tracks, result, ReportFormat::json, context),
                HasSubstr(folder.path().filename().string()));
}

TEST_F(SharedReports, PacksAndExportsHoldNoFolderOfAnOldSite) {
    TickRecord record = draw(1, 4, 1);
    record.site = std::make_shared<const detail::Site>(detail::Site{"home/alice/game/b.c", 7});
    const Comparison result = diff({Tape("A"), Tape("B").score({41, forever}).records(40, {record})});
    pack_around_divergence(tracks, result, folder / "cut.fprec", false);
    EXPECT_EQ(compare(formats::open_recording(folder / "cut.fprec")).verdict.location, (Location{"b.c", 7}));
    formats::export_json_lines(tracks[1], folder / "e.jsonl", formats::all_frames, {});
    formats::export_sqlite(tracks, folder / "e.sqlite", formats::all_frames, {});
    for (const char* name : {"e.jsonl", "e.sqlite"}) {
        const std::string content = test::read_file(folder / name);
        EXPECT_NE(content.find("b.c"), std::string::npos) << name;
        EXPECT_EQ(content.find("alice"), std::string::npos) << name;
    }
}

}  // namespace forkpoint::analysis::tests
