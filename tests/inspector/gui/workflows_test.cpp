// Verify, shrink and triage in the window.

#include <QAbstractButton>
#include <QMessageBox>

#include "tests/inspector/gui/window_fixture.hpp"

namespace forkpoint::test {
namespace {

class Workflows : public Inspector {
protected:
    static Lines fault(const std::string& name, const std::string& tick) {
        return {"--fault", name, "--tick", tick, "--frames", "100", "--out"};
    }
    const QString game = '"' + QString::fromStdString(program("fault-gallery")) + '"';
};

TEST_F(Workflows, VerifyFailsTheBugOpensItsRunsAndPassesTheFix) {
    const QStringList match = record("fault-gallery", fault("unsaved-counter", "30"));
    drop(match);
    window->set_game(game + " --mended");
    trigger("verify");
    EXPECT_THAT(label("replay_outcome"), StartsWith("The build agrees with itself in "));
    EXPECT_THAT(rows("checks"), Contains(StartsWith("rollbacks | ✓ passed")));
    EXPECT_FALSE(find("open_result")->isVisible());

    type("game", game);
    click("run_verify");
    EXPECT_THAT(label("replay_outcome"), StartsWith("The build disagrees with itself, in rollbacks"));
    EXPECT_THAT(rows("checks"), Contains(StartsWith("rollbacks | ✗ failed")));
    click("open_result");
    EXPECT_NE(window->workspace().document()->sources.files, match);
    EXPECT_EQ(label("standing"), "≠ Diverged");
}

TEST_F(Workflows, ShrinkWritesASmallerMatchThatOpensAndSparesItsInputs) {
    const QStringList match = record("fault-gallery", fault("local-seat", "30"));
    drop(match);
    window->set_game(game);
    trigger("shrink");
    choose({match[0]});
    const std::string before = read_file(match[0].toStdString());
    find<QMessageBox>()->button(QMessageBox::Yes)->click();
    settle();
    EXPECT_THAT(label("replay_outcome"), HasSubstr("A.fprec"));
    EXPECT_EQ(read_file(match[0].toStdString()), before);

    click("run_shrink");
    choose({path("bug")});
    EXPECT_THAT(label("replay_outcome"), HasSubstr("bug.fprec. The bug needs "));
    click("open_result");
    EXPECT_EQ(label("standing"), "≠ Diverged");
    EXPECT_LT(window->workspace().document()->extent.last, 60);
}

TEST_F(Workflows, ATriageIsAListOfBugsWhoseMatchesOpenEvenAfterAMove) {
    const auto match = [&](const QString& name, const std::string& field, Frame from) {
        QDir().mkpath(path("week/reports/" + name));
        for (const int peer : {0, 1}) {
            const auto state = [&](Frame frame) {
                return R"("state": {")" + field + R"(": )" + std::to_string(frame >= from ? peer : 0) + R"(, "n": )" +
                       std::to_string(from) + "}";
            };
            QFile::rename(log(peer ? "B" : "A", 20, state),
                          path("week/reports/" + name + (peer ? "/B.jsonl" : "/A.jsonl")));
        }
    };
    match("monday", "hp", 5);
    match("<b>tuesday", "hp", 9);
    match("friday", "ammo", 7);
    match("sunday", "hp", 99);
    run({program("forkpoint"), "triage", path("week/reports").toStdString(), "-o", path("week/triage").toStdString()});
    ASSERT_TRUE(QDir().rename(path("week"), path("moved")));

    drop({path("moved/triage")});
    EXPECT_EQ(label("triage_headline"), "3 of 4 matches desynced, in 2 groups. Healthy: 1.");
    EXPECT_THAT(rows("triage"), ElementsAre(testing::MatchesRegex("≠ .*hp.* \\| 2 \\| "), "<b>tuesday |  | frame 9",
                                            "monday |  | frame 5", testing::MatchesRegex("≠ .*ammo.* \\| 1 \\| ")));
    double_click_cell("triage", "monday");
    EXPECT_FALSE(find("triage")->isVisible());
    EXPECT_EQ(frame(), 5);

    press("Ctrl+T");
    click_row("triage", rows("triage").back());
    click("triage_open");
    EXPECT_THAT(label("verdict"), StartsWith("State 7 is the first that differs, in ammo"));

    trigger("open_triage");
    choose({path("moved/reports")});
    EXPECT_THAT(dismiss_message(), HasSubstr("this is no folder of triage's"));
}

}  // namespace
}  // namespace forkpoint::test
