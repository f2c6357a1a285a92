#include <QClipboard>
#include <QDialog>
#include <QPlainTextEdit>
#include <QTextBrowser>
#include <forkpoint/hooks.hpp>

#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/history_plot.hpp"
#include "inspector/gui/panels/scene_view.hpp"
#include "inspector/gui/panels/timeline.hpp"
#include "inspector/intake/builds.hpp"
#include "inspector/layouts/debug_layout.hpp"
#include "tests/inspector/gui/window_fixture.hpp"

namespace forkpoint::test {

struct Counter {
    std::int32_t n = 0;
};
FORKPOINT_FIELDS(Counter, n)

namespace {

/// Two units walk. With `drifts`, the second one's fx differs from frame 5 on, and its x from frame 12.
auto walkers(bool drifts) {
    return [=](Frame frame) {
        return QString(R"("state": {"units": [{"id": 7, "x": %1, "y": 0, "hp": %2, "fx": 0},)"
                       R"( {"id": 9, "x": %3, "y": 30, "hp": 255, "fx": %4}]})")
            .arg(frame)
            .arg(frame < 3 ? 100 : 90)
            .arg(drifts && frame >= 12 ? 40 : 20)
            .arg(drifts && frame >= 5 ? 1 : 0)
            .toStdString();
    };
}

class Panels : public Inspector {
protected:
    void open_walkers() { drop({log("A", 20, walkers(false)), log("B", 20, walkers(true))}); }

    QPoint on_timeline(Frame frame, std::size_t lane = 0) {
        const auto& timeline = panel<gui::Timeline>("timeline");
        return {qRound(timeline.frames().centre_of(frame)), timeline.lanes().top_of(lane) + 4};
    }
};

TEST_F(Panels, TheStateFiltersSearchesAndFormats) {
    open_walkers();
    EXPECT_EQ(frame(), 5);
    click("differences_only");
    EXPECT_THAT(rows("state"), ElementsAre(StartsWith("≠ units"), StartsWith("≠ [id=9]"), "≠ fx | 0 | 1 | 0"));
    click("differences_only");
    type("search", "255");
    EXPECT_THAT(rows("state"), ElementsAre(StartsWith("≠ units"), StartsWith("≠ [id=9]"), "hp | 255 | 255 | "));
    pick("format", "Hex");
    EXPECT_THAT(rows("state").back(), testing::ContainsRegex("hp \\| 0x0*ff "));
    pick("format", "Bits");
    EXPECT_THAT(rows("state").back(), HasSubstr("11111111 | "));
    click_row("state", "hp");
    EXPECT_THAT(rows("values"), Contains(testing::MatchesRegex("B \\| [0 ]*11111111")));
    press("Ctrl+C");
    EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(), "units[id=9].hp");
    type("search", "no such thing");
    EXPECT_THAT(rows("state"), IsEmpty());
}

TEST_F(Panels, TheStateComparesAFrameWithTheOneBefore) {
    open_walkers();
    go_to(3);
    pick("against", "A: frame before");
    EXPECT_EQ(label("state_summary"), "2 fields changed.");
    EXPECT_THAT(rows("state"), testing::IsSupersetOf({"Δ x | 2 | 3", "Δ hp | 100 | 90"}));
}

TEST_F(Panels, EveryDifferingUnitIsListedLongAfterTheDesync) {
    drop(record("swarm", {"--units", "600", "--frames", "90", "--stray-draw", "5", "--out"}));
    const auto differing_units = [&] {
        go_to(80);
        EXPECT_THAT(label("state_summary"), StartsWith("Over 200 fields"));
        Lines lines = rows("state");
        std::erase_if(lines, [](const std::string& line) { return !line.starts_with("≠ [id="); });
        return lines;
    };
    // Past the 200 fields that are listed, rows are judged by their bytes, unless there is a rule.
    const Lines by_bytes = differing_units();
    window->workspace().set_rules({.ignore = {"no such field"}});
    settle();
    EXPECT_EQ(differing_units(), by_bytes);
    const auto whole = detail::diff_states(window->workspace().view()->states->roots());
    std::set<std::string> units;
    for (const FieldDiff& field : whole.fields) {
        if (field.path.starts_with("units[")) units.insert(field.path.substr(0, field.path.find(']')));
    }
    EXPECT_EQ(by_bytes.size(), units.size());
}

TEST_F(Panels, IgnoringAFieldMovesTheDivergenceAndIsStated) {
    open_walkers();
    trigger("ignore_everywhere");
    EXPECT_EQ(frame(), 12);
    EXPECT_THAT(label("verdict"), HasSubstr("Ignoring units[*].fx"));

    trigger("rules");
    auto* dialog = find<QDialog>("rules");
    dialog->findChild<QPlainTextEdit*>("ignore")->clear();
    dialog->accept();
    settle();
    EXPECT_EQ(frame(), 5);
    EXPECT_THAT(label("verdict"), Not(HasSubstr("Ignoring")));
}

TEST_F(Panels, TheHistoryPlotsTheSelectedFieldAndJumps) {
    open_walkers();
    go_to(18);
    type("search", "id=9].x");
    click_row("state", "≠ x");
    const gui::FieldHistory& history = panel<gui::HistoryPlot>("plot").history();
    ASSERT_EQ(history.samples.size(), 21);
    EXPECT_EQ(history.samples[12].tracks[0]->height, 20);
    EXPECT_EQ(history.samples[12].tracks[1]->height, 40);
    EXPECT_FALSE(history.samples[11].differs);
    click("field_divergence_button");
    EXPECT_EQ(frame(), 12);

    type("search", "id=7].hp");
    click_row("state", "hp");
    click("previous_change_button");
    EXPECT_EQ(frame(), 3);
    click("field_divergence_button");
    EXPECT_EQ(status(), "units[id=7].hp differs in no stored state.");
}

TEST_F(Panels, ThePreviousChangeIsFoundHoweverFarBack) {
    // The search reads backwards in stretches, the first of 64 frames; this puts the change on each side of a seam.
    const auto steps_up = [](Frame frame) { return frame < 10 ? R"("state": {"n": 1})" : R"("state": {"n": 2})"; };
    drop({log("A", 300, steps_up), log("B", 300, steps_up)});
    click_row("state", "n");
    for (const Frame from : {11, 73, 74, 75, 300}) {
        go_to(from);
        press("Alt+Left");
        EXPECT_EQ(frame(), 10) << from;
    }
}

TEST_F(Panels, AClickInTheSceneSelectsTheEntity) {
    open_walkers();
    go_to(15);
    auto& scene = panel<gui::SceneView>("scene");
    EXPECT_EQ(tooltip(&scene, scene.camera().to_pixels(QPointF(40, 30)).toPoint()),
              "≠ units[id=9]\nA: x 20, y 30\nB: x 40, y 30");
    click_at(&scene, scene.camera().to_pixels(QPointF(15, 0)).toPoint());
    EXPECT_THAT(find<QAbstractItemView>("state")->currentIndex().data().toString().toStdString(), "[id=7]");
}

TEST_F(Panels, TheSceneShowsTheMazeFromFieldsAndFromHints) {
    drop(record("maze", {"--headless", "--frames", "120", "--stray-draw", "60", "--record"}));
    EXPECT_EQ(frame(), 61);
    for (const bool hints : {false, true}) {
        pick("scene_source", hints ? "Hints" : "Fields");
        EXPECT_EQ(window->workspace().view()->scene.from_hints, hints);
        EXPECT_GE(window->workspace().view()->scene.entities.size(), 2) << hints;
    }
}

TEST_F(Panels, TheTickShowsTheExtraDrawAndItsSource) {
    drop(coin_chase());
    EXPECT_THAT(rows("records"),
                Contains(testing::MatchesRegex("≠ game.cpp:[0-9]+ \\| draw below\\(4\\) \\| none \\| 2")));
    EXPECT_THAT(rows("source"), IsEmpty());
    trigger("source_folder");
    choose({QString::fromStdString(source_dir().string())});
    EXPECT_THAT(rows("source"), Contains(testing::MatchesRegex("▸[0-9]+ \\| .*world.rng.below\\(4\\).*")));
}

TEST_F(Panels, TheTickNamesThePartOfACheckpointOrInputThatDiffers) {
    drop(record("fault-gallery", {"--fault", "debug-key", "--frames", "80", "--out"}));
    EXPECT_THAT(rows("records"), Contains(" |   ≠ [id=1].score | 0 | 100"));

    const auto pressing = [](bool jumps) {
        return [=](Frame frame) {
            return QString(R"("state": {"y": %1}, "inputs": [{"left": 0, "jump": %2}])")
                .arg(jumps && frame > 2 ? 1 : 0)
                .arg(jumps && frame == 2 ? 1 : 0)
                .toStdString();
        };
    };
    drop({log("A", 5, pressing(false)), log("B", 5, pressing(true))});
    EXPECT_THAT(rows("records"), ElementsAre(StartsWith("≠ input | player 0 | "), " |   ≠ jump | 0 | 1"));
}

TEST_F(Panels, TheTimelineMarksJoinsLeavesAndTheChecksum) {
    const auto visiting = [](Frame frame) {
        return R"("state": {}, "inputs": )" + std::string(frame >= 5 && frame < 12 ? "[0, 0]" : "[0]");
    };
    drop({log("A", 20, visiting), log("B", 20, visiting)});
    EXPECT_THAT(tooltip(find("timeline"), on_timeline(5)), HasSubstr("5: join, player 1"));
    EXPECT_THAT(tooltip(find("timeline"), on_timeline(12)), HasSubstr("12: leave, player 1"));
    EXPECT_THAT(tooltip(find("timeline"), on_timeline(0)), Not(HasSubstr("join")));
    drop(coin_chase());
    EXPECT_THAT(tooltip(find("timeline"), on_timeline(87)), HasSubstr("87: checksum"));
}

TEST_F(Panels, ThePassesShowTheWrongGuessAndTheRollback) {
    drop(coin_chase());
    go_to(46);  // The sticks turn in tick 45, and A learns of it at frame 50.
    EXPECT_THAT(rows("passes"), Contains(testing::MatchesRegex("A \\| 1 \\| player 1 guessed .*, confirmed .*")));
    EXPECT_THAT(rows("passes"), Contains(HasSubstr("rollback from 50 to 45")));
    EXPECT_THAT(rows("passes"), Contains(" | 2, final | ran on the confirmed inputs"));
}

TEST_F(Panels, TheTimelineScrubsZoomsPansAndExplains) {
    drop(coin_chase());
    auto& timeline = panel<gui::Timeline>("timeline");
    click_at(&timeline, on_timeline(100));
    EXPECT_EQ(frame(), 100);
    EXPECT_THAT(tooltip(&timeline, on_timeline(30)), StartsWith("A, frame 30: agrees"));
    EXPECT_EQ(tooltip(&timeline, on_timeline(66, 1)), "B, frame 66: ≠ diverged\n66: rolled back 6 frames, to 60");

    const QPoint pointer = on_timeline(60);
    const auto turn_wheel = [&](int notches) {
        QWheelEvent wheel(pointer, pointer, {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&timeline, &wheel);
    };
    turn_wheel(4);
    EXPECT_LT(timeline.frames().span, 30);
    EXPECT_EQ(timeline.frames().frame_at(pointer.x()), 60);
    QTest::mousePress(&timeline, Qt::RightButton, {}, pointer);
    QTest::mouseMove(&timeline, on_timeline(57));
    QTest::mouseRelease(&timeline, Qt::RightButton, {}, pointer);
    EXPECT_EQ(timeline.frames().frame_at(pointer.x()), 63);
    turn_wheel(30);
    EXPECT_EQ(timeline.frames().span, 1);
    press("Ctrl+0");
    EXPECT_EQ(timeline.frames().visible(), timeline.frames().extent);
}

TEST_F(Panels, AOneFrameDesyncIsDrawnWhenZoomedOut) {
    const auto blips = [](bool does) {
        return [=](Frame frame) { return does && frame == 3000 ? R"("state": {"n": 2})" : R"("state": {"n": 1})"; };
    };
    drop({log("A", 6000, blips(false)), log("B", 6000, blips(true))});
    go_to(0);
    const QImage picture = find("timeline")->grab().toImage();
    const auto is_red = [&](Frame frame) {
        const QColor colour = picture.pixelColor(on_timeline(frame));
        return colour.red() > colour.green() + 80;
    };
    EXPECT_TRUE(is_red(3000));
    EXPECT_FALSE(is_red(4000));
}

TEST_F(Panels, TheEvidenceLinksToItsFrames) {
    drop(coin_chase());
    press("Ctrl+I");
    auto* page = find<QTextBrowser>("evidence");
    QTextCursor link = page->document()->find("87", page->document()->find("checksums first differ"));
    link.setPosition(link.position() - 1);
    page->setTextCursor(link);
    click_at(page->viewport(), page->cursorRect().center());
    EXPECT_EQ(frame(), 87);

    link = page->document()->find("rng", page->document()->find("Fields that differ in state 41"));
    link.setPosition(link.position() - 1);
    page->setTextCursor(link);
    click_at(page->viewport(), page->cursorRect().center());
    EXPECT_EQ(frame(), 41);
    EXPECT_EQ(window->workspace().selected(), "rng");
}

TEST_F(Panels, ALightRecordingSaysWhereItsStatesAreUntilItIsDiagnosed) {
    drop(record("coin-chase", {"--light", "--stray-draw", "40", "--out"}));
    EXPECT_EQ(frame(), 41);
    EXPECT_EQ(label("state_summary"), "No state at this frame.");
    EXPECT_THAT(rows("state"), Contains(StartsWith("≠ state hash")));
    window->set_game(QString::fromStdString('"' + program("coin-chase") + '"'));
    press("Ctrl+D");
    EXPECT_THAT(rows("state"), Contains(StartsWith("≠ rng")));
}

TEST_F(Panels, AFolderOfBuildsNamesTheGame) {
    std::filesystem::create_directory(scratch / "builds");
    for (const char* game : {"swarm", "coin-chase"})
        std::filesystem::create_symlink(program(game), scratch / "builds" / game);
    window->set_builds(analysis::Builds(scratch / "builds"));
    window->set_game("");
    drop(record("coin-chase", {"--light", "--stray-draw", "40", "--out"}));
    press("Ctrl+D");
    EXPECT_THAT(rows("state"), Contains(StartsWith("≠ rng")));
}

TEST_F(Panels, SymbolsNameRawBytes) {
    const analysis::DebugLayout layout = analysis::read_debug_layout(program("harvest"), "World");
    for (const int peer : {0, 1}) {
        HookRecorder<ByteView> recorder(scratch / (peer == 0 ? "A.fprec" : "B.fprec"),
                                        {.setup = {.build_id = "1.0"}, .prediction_window = 0});
        Bytes world(layout.size);
        recorder.observe(world);
        recorder.advance({});
        world.front() = static_cast<std::byte>(peer);
        recorder.observe(world);
    }
    window->workspace().open(
        {.files = {path("A.fprec"), path("B.fprec")}, .games = {.naming = {{program("harvest")}, "World"}}});
    settle();
    EXPECT_THAT(rows("state"), Contains(StartsWith("≠ " + layout.members.front().field.name + " | 0 | 1")));
}

TEST_F(Panels, OneTrackShowsTheTwoPassesThatDisagree) {
    {
        HookRecorder<Counter, std::uint8_t> recorder(scratch / "A.fprec", {.prediction_window = 4});
        std::array<Counter, 4> slots{{{0}, {1}, {2}, {7}}};
        const std::array<std::uint8_t, 1> inputs{};
        recorder.save(&slots[0], slots[0]);
        for (const int slot : {1, 2, 3}) {
            if (slot == 3) recorder.load(&slots[1]);
            recorder.advance(inputs);
            recorder.save(&slots[slot], slots[slot]);
        }
    }
    drop({path("A.fprec")});
    EXPECT_EQ(label("standing"), "≠ Diverged");
    EXPECT_EQ(frame(), 2);
    EXPECT_THAT(rows("state"), Contains(StartsWith("≠ n | 2 | 7")));
}

TEST_F(Panels, OneTrackShowsAStateAsSavedAndAsLoaded) {
    {
        HookRecorder<Counter, std::uint8_t> recorder(scratch / "A.fprec", {.prediction_window = 4});
        std::array<Counter, 3> slots{{{0}, {1}, {2}}};
        const std::array<std::uint8_t, 1> inputs{};
        recorder.save(&slots[0], slots[0]);
        for (const int slot : {1, 2}) {
            recorder.advance(inputs);
            recorder.save(&slots[slot], slots[slot]);
        }
        recorder.load(&slots[1]);
        recorder.observe(Counter{9});
    }
    drop({path("A.fprec")});
    EXPECT_EQ(frame(), 1);
    EXPECT_THAT(rows("state"), Contains(StartsWith("≠ n | 1 | 9")));
    EXPECT_THAT(rows("passes"), Contains(StartsWith("A | 1")));
}

TEST_F(Panels, GuessedFramesThatWereComparedShowTheirDifference) {
    for (const bool drifts : {false, true}) {
        HookRecorder<Counter, std::uint8_t> recorder(scratch / (drifts ? "B.fprec" : "A.fprec"),
                                                     {.prediction_window = 8});
        const std::array<std::uint8_t, 1> inputs{};
        recorder.observe(Counter{0});
        for (int frame = 1; frame <= 20; ++frame) {
            recorder.advance(inputs);
            recorder.observe(Counter{drifts && frame >= 18 ? 1 : 0});
        }
    }
    drop({path("A.fprec"), path("B.fprec")});
    EXPECT_EQ(frame(), 18);
    EXPECT_THAT(rows("state"), Contains(StartsWith("≠ n | 0 | 1")));
    EXPECT_THAT(tooltip(find("timeline"), on_timeline(19)), HasSubstr("≠ diverged"));
}

TEST_F(Panels, ALogWithoutInputsIsSaidToHaveNone) {
    const auto member = [](Frame frame) { return "\"state\":" + std::to_string(frame); };
    drop({log("A", 20, member), log("B", 20, member)});
    go_to(10);
    EXPECT_THAT(rows("passes"), Contains(HasSubstr("no inputs are recorded")).Times(2));
}

TEST_F(Panels, ARememberedLayoutMakesRoomForMoreLanes) {
    drop(coin_chase());
    const int for_two = find("timeline")->parentWidget()->height();
    restart();
    drop(record("fault-gallery", {"--fault", "debug-key", "--peers", "4", "--force", "--out"}));
    EXPECT_GT(find("timeline")->parentWidget()->height(), for_two);
}

TEST_F(Panels, OneTrackAloneIsNeverCalledIdentical) {
    drop({coin_chase()[1]});
    EXPECT_EQ(label("standing"), "○ One track");
    EXPECT_THAT(tooltip(find("timeline"), on_timeline(60)), HasSubstr("no other track has this frame"));
}

TEST_F(Panels, EveryGoldenRecordingCanBeWalkedThrough) {
    const QFileInfoList files = QDir(source_dir() / "tests/golden").entryInfoList({"*.fprec"});
    ASSERT_GE(files.size(), 4);
    for (const QFileInfo& file : files) {
        drop({file.filePath()});
        ASSERT_THAT(window->windowTitle().toStdString(), StartsWith(file.fileName().toStdString()));
        for (const gui::TrackFacts& track : window->workspace().document()->facts) {
            for (const Frame end : {track.summary.frames->first, track.summary.last_recorded}) {
                go_to(end);
                EXPECT_EQ(frame(), end);
            }
        }
    }
}

TEST_F(Panels, ThreePeersGetAColumnEachAndAnOutlier) {
    drop(record("fault-gallery", {"--fault", "debug-key", "--peers", "3", "--frames", "80", "--out"}));
    EXPECT_EQ(find<QAbstractItemView>("state")->model()->columnCount(), 5);
    EXPECT_THAT(evidence(), HasSubstr("Outliers  B"));
}

TEST(TimelineGeometry, AnyFrameOfAnHourCanBeZoomedToAndHit) {
    for (const Frame frame : {0, 1, 107'999, 215'999, 216'000}) {
        gui::TimelineGeometry geometry{{0, 216'000}, 66, 1200};
        geometry.fit();
        EXPECT_GE(geometry.pixels_of({frame, frame})->width, 3);
        for (int i = 0; i < 20; ++i) geometry.zoom(geometry.centre_of(frame), 2);
        EXPECT_EQ(geometry.span, 1);
        EXPECT_EQ(geometry.frame_at(geometry.centre_of(frame)), frame);
        EXPECT_TRUE(geometry.visible().contains(frame));
    }
}

}  // namespace
}  // namespace forkpoint::test
