// From the verdict to the line, and what the window says of peers, experiments and later desyncs.

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QInputDialog>

#include "inspector/gui/panels/timeline.hpp"
#include "tests/inspector/gui/window_fixture.hpp"

namespace forkpoint::test {
namespace {

using testing::MatchesRegex;

class Verdicts : public Inspector {
protected:
    /// A C game whose `next_mine` no load restores.
    void open_harvest() {
        const std::string game = program("harvest");
        for (const char* peer : {"A", "B"})
            run({game, "--fault", "global", "--peer", peer, "--out", path("").toStdString()});
        window->set_game('"' + QString::fromStdString(game) + "\" --fault global");
        window->set_source_folder(QString::fromStdString(source_dir().string()));
        drop({path("A.fprec"), path("B.fprec")});
    }

    /// B alone is at fault.
    void diagnose_the_gallery() {
        drop(record("fault-gallery", {"--fault", "debug-key", "--tick", "40", "--out"}));
        window->set_game('"' + QString::fromStdString(program("fault-gallery")) + '"');
        click("diagnose_button");
    }

    static std::string clipboard() { return QApplication::clipboard()->text().toStdString(); }

    QColor colour_of_lane(std::size_t lane, Frame frame) {
        auto& timeline = panel<gui::Timeline>("timeline");
        return timeline.grab().toImage().pixelColor(qRound(timeline.frames().centre_of(frame)),
                                                    timeline.lanes().top_of(lane) + 3);
    }
};

TEST_F(Verdicts, LeadToTheLineTheStackAndTheVariablesValuesBesideTheSource) {
    open_harvest();
    EXPECT_FALSE(find("show_line_button")->isVisible());
    click("diagnose_button");
    if (window->workspace().document()->comparison().verdict.has("blame-unavailable"))
        GTEST_SKIP() << "this machine cannot trace";
    EXPECT_FALSE(find("diagnose_button")->isVisible());
    EXPECT_FALSE(find("blame")->visibleRegion().isEmpty());
    EXPECT_THAT(rows("blame"), testing::IsSupersetOf({MatchesRegex("Guilty variable \\| next_mine"),
                                                      MatchesRegex("The line \\| workers.c:[0-9]+ in .*"),
                                                      MatchesRegex(" +called from \\| [a-z]+.c:[0-9]+ in .*")}));
    const Lines source = rows("source");
    const auto line = std::ranges::find_if(source, [](const std::string& row) { return row.starts_with("▸"); });
    ASSERT_GT(source.end() - line, 2);
    EXPECT_THAT(Lines(line, line + 3),
                ElementsAre(HasSubstr("next_mine"), HasSubstr("✓ next_mine = 3 on a straight run"),
                            HasSubstr("✗ next_mine = 4 after A's rollback from 70")));

    click_row("blame", "    declared");
    EXPECT_THAT(rows("source"), Contains(MatchesRegex("▸[0-9]+ \\| .*int.* next_mine.*")));
    go_to(5);
    click("show_line_button");
    EXPECT_EQ(frame(), 68);
    EXPECT_THAT(rows("source"), Contains(*line));

    click("copy_verdict_button");
    EXPECT_THAT(clipboard(), testing::AllOf(StartsWith("# Forkpoint report: diverged"), HasSubstr("`next_mine`"),
                                            HasSubstr("## Source: "), Not(HasSubstr(scratch.path().string()))));

    // The same verdict says which rollback it was.
    press("Alt+R");
    EXPECT_THAT(rows("passes"), Contains(MatchesRegex(".*✗ the rollback from 70 to [0-9]+ does the damage")));
}

TEST_F(Verdicts, WhoWroteThisAnswersForAnyFieldAndFrame) {
    open_harvest();
    const std::string field = window->workspace().selected();
    click_row("state", "≠ mine", 2);
    press("Ctrl+B");
    if (label("replay_outcome").find("trace") != std::string::npos) GTEST_SKIP() << label("replay_outcome");
    EXPECT_THAT(label("blame_headline"), StartsWith("On B, tick 67 takes " + field + " from "));
    EXPECT_THAT(rows("blame").at(0), MatchesRegex("1: .+ → .+ \\| workers.c:[0-9]+ in .*"));
    EXPECT_THAT(rows("source"), Contains(HasSubstr("↳ " + field + ": ")));

    go_to(3);
    click_row("state", "mine");
    trigger("row_who_wrote");
    EXPECT_THAT(label("blame_headline"), StartsWith("On A, tick 2 leaves " + field));
}

TEST_F(Verdicts, TheEditorIsAskedForOnceAndGetsTheFileAsOneWord) {
    const QString folder = path("my $ource; {line}");
    QDir().mkpath(folder + "/samples/coin_chase");
    std::filesystem::copy(source_dir() / "samples/coin_chase", (folder + "/samples/coin_chase").toStdString());
    window->set_source_folder(folder);
    drop(coin_chase());
    const QString script = write("editor", "printf '%s\\n' \"$@\" > \"$0.tmp\"; mv \"$0.tmp\" \"$0.out\"");
    click("open_in_editor");
    auto* dialog = find<QInputDialog>();
    dialog->findChild<QComboBox*>()->setEditText("sh \"" + script + "\" +{line} {file}");
    dialog->accept();

    const std::string place = label("source_title");
    const std::string expected = "+" + place.substr(place.find(':') + 1) + "\n" + folder.toStdString() + "/" +
                                 place.substr(0, place.find(':')) + "\n";
    for (int time = 0; time < 2; ++time) {
        wait_for([&] { return QFileInfo::exists(script + ".out"); });
        EXPECT_EQ(read_file((script + ".out").toStdString()), expected);
        QFile::remove(script + ".out");
        if (time == 0) click("open_in_editor");
    }
}

TEST_F(Verdicts, GuiltyAndInnocentLanesDifferAndAnExperimentOpensItsReplay) {
    diagnose_the_gallery();
    const gui::DocumentPtr document = window->workspace().document();
    ASSERT_EQ(document->comparison().verdict.suspects, Lines{"B"});
    const Frame diverged = frame() + 10;
    EXPECT_GT(colour_of_lane(0, diverged).lightness(), colour_of_lane(1, diverged).lightness() + 60);

    show_panel("Experiments");
    EXPECT_THAT(rows("experiments").at(0), MatchesRegex("straight \\| reproduces \\| ≠ (leaves at|follows) .*"));
    click_row("experiments", "straight", 2);
    EXPECT_THAT(label("experiment_outcome"), StartsWith("Leaves the track"));
    click("copy_debugger");
    EXPECT_THAT(clipboard(), testing::AllOf(HasSubstr("gdb -ex run"), HasSubstr("--break-at"), HasSubstr("--track B")));
    double_click_cell("experiments", "straight", 2);
    ASSERT_EQ(window->workspace().document()->facts.back().name, "B straight");
    EXPECT_THAT(label("replay_outcome"), StartsWith("The straight replay does not reproduce B."));

    trigger("remove B straight");
    EXPECT_EQ(window->workspace().document()->facts.size(), document->facts.size());
    EXPECT_EQ(window->workspace().document()->comparison().verdict.suspects, Lines{"B"});
}

TEST_F(Verdicts, TheBannerAndDiagnoseFollowTheDesyncUnderTheCursor) {
    const auto state = [](int by) {
        return [=](Frame frame) {
            return R"("state": {"x": )" + std::to_string(frame == 3 ? by : 0) + R"(, "y": )" +
                   std::to_string(frame >= 20 ? by : 0) + "}";
        };
    };
    drop({log("A", 30, state(1)), log("B", 30, state(2))});
    EXPECT_THAT(label("verdict"), StartsWith("Desync 1 of 2: State 3 is the first that differs, in x"));
    for (const Frame near : {19, 30}) {
        go_to(near);
        EXPECT_THAT(label("verdict"), StartsWith("Desync 2 of 2: "));
        EXPECT_THAT(evidence(), HasSubstr("Fields that differ in state 20"));
    }

    window->set_game("no-such-game");
    press("Ctrl+D");
    EXPECT_EQ(frame(), 20);
    EXPECT_THAT(label("verdict"), StartsWith("Desync 2 of 2: "));
    EXPECT_THAT(evidence(), HasSubstr("no-such-game"));
    go_to(5);
    EXPECT_THAT(label("verdict"), StartsWith("Desync 1 of 2: "));
    EXPECT_THAT(evidence(), Not(HasSubstr("no-such-game")));
}

TEST_F(Verdicts, RemovingAPeerGivesANewVerdictThatSaysSo) {
    const auto state = [](int x) {
        return [=](Frame frame) { return R"("state": )" + std::to_string(frame < 4 ? 0 : x); };
    };
    drop({log("A", 9, state(1)), log("B", 9, state(2)), log("C", 9, state(1))});
    trigger("remove B");
    press("F5");
    EXPECT_EQ(label("standing"), "✓ Identical");
    EXPECT_THAT(label("verdict"), testing::EndsWith("Without B."));
    trigger("remove C");
    EXPECT_FALSE(find<QAction>("remove A")->isEnabled());
}

}  // namespace
}  // namespace forkpoint::test
