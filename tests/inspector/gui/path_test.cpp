// A user's way from two files to the cause and a report.

#include <QDockWidget>
#include <QLineEdit>
#include <QListWidget>
#include <QTextBrowser>
#include <nlohmann/json.hpp>

#include "inspector/gui/models/theme.hpp"
#include "tests/inspector/gui/window_fixture.hpp"

namespace forkpoint::test {
namespace {

std::string quoted_program(const std::string& name) {
    return '"' + program(name) + '"';
}

TEST_F(Inspector, GoesFromTheStartPageToTheCauseAndAReport) {
    EXPECT_TRUE(find("start_page")->isVisible());
    press("Ctrl+O");
    choose(coin_chase());
    EXPECT_FALSE(find("start_page")->isVisible());
    EXPECT_EQ(frame(), 41);
    EXPECT_EQ(label("standing"), "≠ Diverged");
    for (const char* part : {"41", "rng", "B made an extra random draw", "coin_chase/game.cpp:"}) {
        EXPECT_THAT(label("verdict"), HasSubstr(part));
    }
    EXPECT_THAT(rows("state"), Contains(StartsWith("≠ rng | 16468242507113480302 | 6952104724901651054 | ")));
    EXPECT_EQ(label("state_summary"), "1 field differs.");

    press("Ctrl+Left");
    EXPECT_EQ(frame(), 40);
    EXPECT_EQ(label("state_summary"), "✓ The states agree.");

    press("Ctrl+F");
    QTest::keyClicks(QApplication::focusWidget(), "scores");
    settle();
    EXPECT_THAT(rows("state"), ElementsAre(StartsWith("scores"), "[0] | 3 | 3 | ", "[1] | 2 | 2 | "));

    EXPECT_TRUE(find("evidence")->visibleRegion().isEmpty());
    click("show_evidence_button");
    EXPECT_FALSE(find("evidence")->visibleRegion().isEmpty());

    click("diagnose_button");
    EXPECT_THAT(label("replay_outcome"), StartsWith("First name the game's program"));
    type("game", QString::fromStdString(quoted_program("coin-chase")));
    click("run_diagnosis");
    EXPECT_THAT(label("verdict"), HasSubstr("which player is local"));
    EXPECT_EQ(frame(), 41);
    EXPECT_FALSE(find("evidence")->visibleRegion().isEmpty());
    EXPECT_THAT(evidence(), HasSubstr("seat-dependent"));

    press("Ctrl+E");
    choose({path("report.json")});
    EXPECT_THAT(status(), StartsWith("Wrote "));
    const auto report = nlohmann::json::parse(read_file(scratch / "report.json"));
    EXPECT_EQ(report["first_diverging_frame"], 41);
    EXPECT_EQ(report["verdict"]["cause"], "seat-dependent");
}

TEST_F(Inspector, AReplayBecomesOneMoreTrack) {
    drop(coin_chase());
    press("Ctrl+R");
    type("game", QString::fromStdString(quoted_program("coin-chase")));
    pick("replay_track", "B");
    click("run_replay");
    EXPECT_THAT(label("replay_outcome"), StartsWith("The straight replay reproduces B."));
    const auto three_tracks = Contains(StartsWith("≠ rng | 16468242507113480302 | 6952104724901651054 | 69521047249"));
    EXPECT_THAT(rows("state"), three_tracks);

    click("run_replay");
    EXPECT_EQ(window->workspace().document()->facts.size(), 3) << "the same replay replaces the earlier one";
    restart();
    EXPECT_EQ(find<QLineEdit>("game")->text().toStdString(), quoted_program("coin-chase"));
}

TEST_F(Inspector, StepsWhileAGameHangsAndCancelsIt) {
    drop(coin_chase());
    const gui::DocumentPtr before = window->workspace().document();
    press("Ctrl+R");
    const QString game = write("hang.sh", "touch \"$(dirname \"$0\")/started\"; exec sleep 1000\n");
    type("game", "sh \"" + game + '"');
    QTest::mouseClick(find("run_replay"), Qt::LeftButton);
    wait_for([&] { return QFile::exists(path("started")); });

    find<QAction>("next_frame")->trigger();
    wait_for([&] { return window->workspace().settled(); });
    EXPECT_EQ(frame(), 42);
    click("cancel_run");
    EXPECT_EQ(label("replay_outcome"), "Cancelled.");
    EXPECT_EQ(window->workspace().document(), before);

    // This can only run once the hanging game has been ended.
    type("game", path("no such game"));
    click("run_replay");
    EXPECT_THAT(label("replay_outcome"), HasSubstr("no such game"));
    EXPECT_EQ(window->workspace().document(), before);
}

TEST_F(Inspector, ACutDownFileGivesTheSameVerdict) {
    drop(record("swarm", {"--units", "200", "--frames", "900", "--stray-draw", "500", "--out"}));
    const std::string verdict = label("verdict");
    const qint64 size_of_one = QFileInfo(window->workspace().document()->sources.files[0]).size();
    press("Ctrl+Shift+E");
    choose({path("small")});
    EXPECT_LT(QFileInfo(path("small.fprec")).size(), 2 * size_of_one);
    drop({path("small.fprec")});
    EXPECT_THAT(window->windowTitle().toStdString(), StartsWith("small.fprec"));
    EXPECT_EQ(frame(), 501);
    EXPECT_EQ(label("verdict"), verdict);
}

TEST_F(Inspector, KeysMoveTheFrame) {
    drop(coin_chase());
    press("Ctrl+Right");
    EXPECT_EQ(frame(), 42);
    press("Alt+Down");
    EXPECT_EQ(frame(), 87);
    EXPECT_THAT(rows("state"), Contains(StartsWith("≠ game's checksum")));
    press("Alt+Up");
    EXPECT_EQ(frame(), 41);
    press("Alt+Up");
    EXPECT_EQ(status(), "No difference before this frame.");
    go_to(120);
    EXPECT_EQ(frame(), 120);
    EXPECT_THAT(rows("state"), Contains(HasSubstr("checksum | 520456573a131401")));
    go_to(5000);
    EXPECT_EQ(frame(), window->workspace().document()->extent.last);
    EXPECT_THAT(status(), StartsWith("The frames go from 0 to "));
    press("Alt+Home");
    EXPECT_EQ(frame(), 41);
}

TEST_F(Inspector, PlaysToTheEndAndStops) {
    drop(coin_chase());
    pick("speed", "64×");
    press("Space");
    const Frame last = window->workspace().document()->extent.last;
    wait_for([&] { return window->workspace().frame() == last; });
    go_to(10);
    QTest::qWait(100);
    EXPECT_EQ(frame(), 10);
}

TEST_F(Inspector, TypingReplacesTheFrameNumberThoughTheFrameMovedMeanwhile) {
    drop(coin_chase());
    press("Ctrl+G");
    window->workspace().set_frame(7);
    settle();
    QTest::keyClicks(QApplication::focusWidget(), "10");
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
    settle();
    EXPECT_EQ(frame(), 10);
}

TEST_F(Inspector, OpensOnTheFrameThatWasAskedFor) {
    window->workspace().open({coin_chase()}, 30);
    settle();
    EXPECT_EQ(frame(), 30);
    EXPECT_THAT(rows("state"), Contains(HasSubstr("cebe073e1ad283af | cebe073e1ad283af")));
}

TEST_F(Inspector, RemembersComparisonsLayoutAndTheme) {
    drop(coin_chase());
    find<QDockWidget>("Scene")->close();
    const QColor light = window->grab().toImage().pixelColor(600, 3);
    trigger("dark");
    EXPECT_LT(window->grab().toImage().pixelColor(600, 3).lightness(), light.lightness() - 100);

    restart();
    auto* recent = find<QListWidget>("recent");
    click_at(recent->viewport(), recent->visualItemRect(recent->item(0)).center());
    EXPECT_EQ(frame(), 41);
    EXPECT_FALSE(find("scene")->isVisible());
    trigger("reset_layout");
    EXPECT_TRUE(find("scene")->isVisible());
    EXPECT_EQ(window->size(), QSize(1280, 720)) << "the panels must fit a small screen";
}

TEST_F(Inspector, ReloadFollowsAGrowingLog) {
    const auto counting = [](Frame frame) { return R"("state": {"n": )" + std::to_string(frame) + "}"; };
    const QStringList files{log("A", 9, counting), log("B", 9, counting)};
    drop(files);
    go_to(5);
    EXPECT_EQ(label("standing"), "✓ Identical");
    for (int i = 0; i < 2; ++i) {
        const std::string file = files[i].toStdString();
        write_file(file, read_file(file) + R"({"frame": 10, "state": {"n": )" + std::to_string(i) + "}}\n");
    }
    press("F5");
    EXPECT_EQ(label("standing"), "≠ Diverged");
    EXPECT_EQ(frame(), 5);
}

TEST_F(Inspector, TheFourStandingsLookDifferent) {
    const auto still = [](Frame) { return R"("state": {"n": 1})"; };
    const auto other = [](Frame frame) { return frame < 3 ? R"("state": {"n": 1})" : R"("state": {"n": 2})"; };
    const QString a = log("A", 200, still);
    const std::pair<QString, std::string> cases[] = {
        {log("B", 200, still), "✓ Identical"},
        {log("B", 200, other), "≠ Diverged"},
        {log("B", 20, still), "◐ Recording ends early"},
        {write("late.jsonl", R"({"frame": 900, "state": {"n": 1}})"), "? Cannot be compared"}};
    std::set<QRgb> colours;
    for (const auto& [b, standing] : cases) {
        drop({a, b});
        EXPECT_EQ(label("standing"), standing);
        colours.insert(find("standing")->parentWidget()->grab().toImage().pixel(1, 1));
    }
    EXPECT_EQ(colours.size(), 4);
}

}  // namespace
}  // namespace forkpoint::test
