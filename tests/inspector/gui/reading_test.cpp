// The window must not let a reader take one thing for another.

#include <QAbstractButton>
#include <QComboBox>
#include <QDir>
#include <QFontMetrics>
#include <QMessageBox>

#include "inspector/gui/data/field_history.hpp"
#include "inspector/gui/panels/elision.hpp"
#include "inspector/gui/panels/timeline.hpp"
#include "tests/inspector/gui/window_fixture.hpp"

namespace forkpoint::test {
namespace {

class Reading : public Inspector {
protected:
    QPoint on_lane(Frame frame, int lane, int down = 8) const {
        const auto& timeline = panel<gui::Timeline>("timeline");
        return {qRound(timeline.frames().centre_of(frame)), timeline.lanes().top_of(lane) + down};
    }
};

TEST_F(Reading, NumbersThatDifferStillDoWhenCutShort) {
    const QFontMetrics metrics(window->font());
    const QStringList values{"6.5432098765437654285e-10", "6.5432098775437654285e-10", "6.5432098775437654985e-10"};
    const int width = metrics.horizontalAdvance("6.54320…7654285");
    QSet<QString> cut;
    for (const QString& value : values) {
        const QString text = gui::elided_apart(value, values, metrics, width);
        EXPECT_LE(metrics.horizontalAdvance(text), width + 1);
        EXPECT_TRUE(text.startsWith('6') && text.endsWith("e-10")) << text.toStdString();
        cut << text;
    }
    EXPECT_EQ(cut.size(), 3);
}

TEST_F(Reading, ADistanceIsWordedAsInTheReports) {
    const auto at = [](const char* x) { return [=](Frame) { return R"("state": {"x": )" + std::string(x) + "}"; }; };
    drop({log("A", 3, at("1000.1")), log("B", 3, at("1000.1004"))});
    EXPECT_THAT(rows("state"), Contains(StartsWith("≠ x (0.0004 apart) | ")));
}

TEST_F(Reading, ARollbackCoversTheFramesThatItRanAgain) {
    drop(coin_chase());
    go_to(0);
    EXPECT_THAT(tooltip(find("timeline"), on_lane(63, 1)), HasSubstr("66: rolled back 6 frames, to 60"));
    const QImage picture = find("timeline")->grab().toImage();
    const auto strip = [&](Frame frame) {
        const int below_band = find("timeline")->fontMetrics().height() + 5;
        return picture.copy(QRect(on_lane(frame, 1, below_band), QSize(1, 8)));
    };
    EXPECT_NE(strip(63), strip(12));
}

TEST_F(Reading, AReplayFileIsJudgedAgainstTheTrackThatItReplays) {
    QStringList files = coin_chase();
    const Output replay = run({program("forkpoint"), "replay", files[0].toStdString(), "--game", program("coin-chase"),
                               "-o", path("replay.fprec").toStdString()});
    ASSERT_EQ(replay.exit_code, 0) << replay.err;
    drop(files << path("replay.fprec"));
    EXPECT_THAT(tooltip(find("timeline"), on_lane(50, 0)), HasSubstr("≠ diverged"));
    EXPECT_THAT(tooltip(find("timeline"), on_lane(50, 2)), StartsWith("A (replay), frame 50: agrees"));
}

TEST_F(Reading, AReplayHasNoVoteOnWhichValueIsRed) {
    const auto red_columns = [&] {
        const QAbstractItemModel& model = *find<QAbstractItemView>("state")->model();
        const QModelIndex row =
            model.match(model.index(0, 0), Qt::DisplayRole, "≠ rng", 1, Qt::MatchStartsWith).value(0);
        std::vector<int> red;
        for (int column = 1; column < model.columnCount(); ++column) {
            if (row.siblingAtColumn(column).data(Qt::BackgroundRole).isValid()) red.push_back(column);
        }
        return red;
    };
    QStringList files = coin_chase();
    const Output replay = run({program("forkpoint"), "replay", files[0].toStdString(), "--game", program("coin-chase"),
                               "-o", path("replay.fprec").toStdString()});
    ASSERT_EQ(replay.exit_code, 0) << replay.err;
    drop(files << path("replay.fprec"));
    EXPECT_THAT(red_columns(), ElementsAre(1, 2, 3));

    const auto rng = [](int value) {
        return [=](Frame) { return R"("state": {"rng": )" + std::to_string(value) + "}"; };
    };
    drop({log("A", 1, rng(1)), log("B", 1, rng(2)), log("C", 1, rng(1))});
    EXPECT_THAT(red_columns(), ElementsAre(2));
}

TEST_F(Reading, AReplayHasNoVoteOnWhichLanesAreTheMajority) {
    QStringList files = record("fault-gallery", {"--fault", "stray-draw", "--peers", "3", "--frames", "80", "--out"});
    const Output replay = run({program("forkpoint"), "replay", files[2].toStdString(), "--game",
                               program("fault-gallery"), "-o", path("replay.fprec").toStdString()});
    ASSERT_EQ(replay.exit_code, 0) << replay.err;
    drop(files << path("replay.fprec"));
    ASSERT_THAT(evidence(), HasSubstr("Outliers  C"));
    const QImage picture = find("timeline")->grab().toImage();
    const auto shade = [&](int lane) { return picture.pixel(on_lane(frame() + 2, lane, 3)); };
    EXPECT_EQ(shade(0), shade(1));
    EXPECT_NE(shade(0), shade(2));
}

TEST_F(Reading, DiagnoseIsOfferedOnlyWhereTheGameCouldHelp) {
    drop(coin_chase());
    EXPECT_THAT(evidence(), HasSubstr("Diagnose does what --game does"));
    const auto state = [](int step) {
        return [=](Frame frame) { return R"("state": )" + std::to_string(frame * step); };
    };
    drop({log("A", 1, state(1)), log("B", 1, state(2))});
    EXPECT_THAT(evidence(), HasSubstr("Next step"));
    EXPECT_THAT(evidence(), Not(HasSubstr("Diagnose does")));
}

TEST_F(Reading, ASampledPlotKeepsADifferenceOfOneFrame) {
    const auto blip = [](Frame at) {
        return [=](Frame frame) { return frame == at ? R"("state": {"n": 2})" : R"("state": {"n": 1})"; };
    };
    drop({log("A", 2100, blip(-1)), log("B", 2100, blip(1001))});
    const gui::FieldHistory history = gui::read_field_history(*window->workspace().document(), "n", {0, 2100}, {});
    EXPECT_EQ(history.stride, 2);
    EXPECT_EQ(std::ranges::count(history.samples, true, &gui::HistorySample::differs), 1);
}

TEST_F(Reading, TheStartPagesExampleIsALogThatOpens) {
    const std::string line = label("example_line") + "\n";
    drop({write("A.jsonl", line), write("B.jsonl", line)});
    EXPECT_EQ(label("standing"), "✓ Identical");
}

TEST_F(Reading, TheRulesInForceAreListed) {
    const auto bag = [](const char* items) {
        return [=](Frame) { return R"("state": {"fx": 0, "bag": )" + std::string(items) + "}"; };
    };
    window->workspace().open({{log("A", 3, bag("[1, 2]")), log("B", 3, bag("[2, 1]"))}, {{"fx"}, {"bag"}}});
    settle();
    EXPECT_THAT(label("verdict"), HasSubstr("Ignoring fx. Ignoring the order of bag."));
    EXPECT_THAT(evidence(), HasSubstr("Ignored  fx\nUnordered  bag"));
}

TEST_F(Reading, FramesThatCouldNotBeCheckedAreNotCalledIdentical) {
    const QStringList files =
        record("fault-gallery", {"--fault", "fused-multiply", "--light", "--frames", "200", "--out"});
    window->workspace().open({files, {{"*"}}});
    settle();
    ASSERT_GT(window->workspace().document()->comparison().unchecked_frames, 0);
    EXPECT_EQ(label("standing"), "? No difference found");
}

TEST_F(Reading, ItOpensOnTheMatchThatDivergesAndReachesTheOthers) {
    const auto two_matches = [&](const QString& peer, int late_x) {
        std::string text = "{\"forkpoint\":1,\"prediction_window\":8}\n";
        for (int line = 0; line < 80; ++line) {
            text += "{\"frame\":" + std::to_string(line % 40) +
                    ",\"state\":" + std::to_string(line >= 60 ? late_x : 0) + "}\n";
        }
        return write(peer + ".jsonl", text);
    };
    drop({two_matches("A", 0), two_matches("B", 1)});
    EXPECT_EQ(find<QComboBox>("match")->currentText(), "≠ Match 2");
    EXPECT_EQ(frame(), 20);
    pick("match", "✓ Match 1");
    EXPECT_EQ(label("standing"), "✓ Identical");
    EXPECT_THAT(label("verdict"), HasSubstr("Of the 2 matches in these files, 1 diverged."));
}

TEST_F(Reading, AnExportAsksAboutTheNameWithItsSuffix) {
    drop(coin_chase());
    write("notes.html", "mine");
    for (const auto answer : {QMessageBox::No, QMessageBox::Yes}) {
        press("Ctrl+E");
        choose({path("notes")});
        EXPECT_THAT(find<QMessageBox>()->text().toStdString(), HasSubstr("notes.html exists"));
        find<QMessageBox>()->button(answer)->click();
        settle();
        EXPECT_EQ(read_file(scratch / "notes.html") == "mine", answer == QMessageBox::No);
    }
}

TEST_F(Reading, BannerEvidenceAndSourceShowWhatBlameFound) {
    QDir().mkpath(path("source/src"));
    write("source/src/ai.c", "static int next_turn;\nreturn next_turn++;\n");
    window->set_source_folder(path("source"));
    drop(coin_chase());
    const gui::Document& open = *window->workspace().document();
    analysis::Diagnosis blamed = open.comparison();
    analysis::Location read{"/build/src/ai.c", 2, "pick<b>goal", "game", 16, analysis::How::read};
    read.stack = {read, {"/build/src/tick.c", 7, "tick"}, {.function = "__libc_start_main", .foreign = true}};
    blamed.verdict.cause = analysis::Cause::snapshot_incomplete;
    blamed.verdict.location = read;
    blamed.verdict.variables = {{"next_turn", analysis::Location{"/build/src/ai.c", 1}, read, {}, {"4", "9"}, true}};
    blamed.headline = analysis::headline_of(blamed);
    window->workspace().replace(gui::with_diagnosis(open, open.tracks(), blamed, {}), 41);
    settle();
    EXPECT_THAT(label("verdict"), HasSubstr("does not restore ‘next_turn’ (ai.c:1).\nTick 40 reads it at ai.c:2"));
    for (const char* part : {"ai.c:2 in pick<b>goal", "Declared at", "tick.c:7", "1 library frame"})
        EXPECT_THAT(evidence(), HasSubstr(part));
    EXPECT_THAT(rows("source"), testing::Contains("▸2 | return next_turn++;"));
}

TEST_F(Reading, TheBannerTellsOfALaterDesyncAndFromOpensOnIt) {
    const auto state = [](int by) {
        return
            [=](Frame frame) { return R"("state": {"x": )" + std::to_string(frame == 3 || frame >= 8 ? by : 0) + "}"; };
    };
    const QStringList files{log("A", 10, state(1)), log("B", 10, state(2))};
    drop(files);
    EXPECT_THAT(label("verdict"), HasSubstr("The next begins at frame 8."));
    window->workspace().open({.files = files, .from = 4});
    settle();
    EXPECT_EQ(frame(), 8);
}

TEST_F(Reading, TheSourcePanelSaysWhenTheFileHasChanged) {
    const std::string game = read_file(source_dir() / "samples/coin_chase/game.cpp");
    QDir().mkpath(path("source/samples/coin_chase"));
    drop(coin_chase());
    const auto doubt_about = [&](const std::string& text, int days) {
        QFile file(write("source/samples/coin_chase/game.cpp", text));
        EXPECT_TRUE(file.open(QIODevice::ReadWrite));
        file.setFileTime(QDateTime::currentDateTime().addDays(days), QFile::FileModificationTime);
        window->set_source_folder(path("source"));
        settle();
        return find("source_doubt")->isHidden() ? "" : label("source_doubt");
    };
    EXPECT_EQ(doubt_about(game, -1), "");
    EXPECT_THAT(doubt_about(std::string(100, '\n') + game, -1), HasSubstr("does not look like the draw"));
    EXPECT_THAT(doubt_about(game, 1), HasSubstr("saved after the recording was made"));
}

}  // namespace
}  // namespace forkpoint::test
