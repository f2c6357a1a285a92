// Files come from strangers: they may be broken, and their text may look like markup.

#include <QComboBox>
#include <QMenu>
#include <QTextDocumentFragment>

#include "inspector/gui/panels/scene_view.hpp"
#include "inspector/gui/panels/timeline.hpp"
#include "tests/inspector/gui/window_fixture.hpp"

namespace forkpoint::test {
namespace {

class BadInput : public Inspector {};

TEST_F(BadInput, ABadFileGivesAMessageAndLeavesTheComparison) {
    const QStringList good = coin_chase();
    drop(good);
    go_to(90);
    const gui::DocumentPtr document = window->workspace().document();
    const Lines state = rows("state");
    const QString title = window->windowTitle();
    const std::string recording = read_file(good[1].toStdString());
    std::string too_new = recording;
    too_new[63] = 99;  // The last byte of SQLite's user_version.
    for (const QString& bad : {path("missing.fprec"), write("empty.fprec", ""), write("foreign.fprec", "GIF89a..."),
                               write("cut.fprec", recording.substr(0, 700)), write("new.fprec", too_new),
                               write("broken.jsonl", "{\"frame\": 0, \"state\": {]}\n{}\n"), path("")}) {
        drop({good[0], bad});
        EXPECT_THAT(dismiss_message(), HasSubstr(QDir::cleanPath(bad).toStdString()));
        EXPECT_EQ(window->workspace().document(), document);
        EXPECT_EQ(frame(), 90);
        EXPECT_EQ(rows("state"), state);
        EXPECT_EQ(window->windowTitle(), title);
    }
    QFile::remove(good[1]);
    press("F5");
    EXPECT_THAT(dismiss_message(), HasSubstr("B.fprec"));
    EXPECT_EQ(rows("state"), state);
}

TEST_F(BadInput, ABadFirstFileLeavesTheStartPage) {
    drop({write("<h1>empty.fprec", "")});
    EXPECT_THAT(dismiss_message(), HasSubstr("<h1>empty.fprec"));
    EXPECT_TRUE(find("start_page")->isVisible());
    for (const char* keys : {"Space", "Ctrl+Right", "Alt+Home", "F5", "Ctrl+E", "Ctrl+D"}) press(keys);
    EXPECT_TRUE(find("start_page")->isVisible());
}

TEST_F(BadInput, AFailedExportSaysWhy) {
    drop(coin_chase());
    press("Ctrl+E");
    choose({path("report.pdf")});
    EXPECT_THAT(dismiss_message(), HasSubstr(".html, .md or .json"));
    EXPECT_FALSE(QFile::exists(path("report.pdf")));
}

TEST_F(BadInput, TextIsNeverMarkup) {
    const std::string markup = "<b>x</b>&lt;%1";
    const auto members = [&](bool differs) {
        return [=](Frame frame) {
            const std::string value = markup + (differs && frame >= 2 ? "!" : "");
            return R"("events": [")" + markup + R"("], "state": {")" + markup + R"(": {"x": 1, "y": 2, "say": ")" +
                   value + R"("}})";
        };
    };
    const QString peer = QString::fromStdString(markup);
    QFile::rename(log(peer, 4, members(false)), path("a&b [*].jsonl"));
    drop({path("a&b [*].jsonl"), log("B\x1b[31m", 4, members(true))});
    EXPECT_EQ(frame(), 2);

    EXPECT_THAT(label("verdict"), HasSubstr(markup));
    EXPECT_THAT(label("history_title"), HasSubstr(markup));
    for (const QLabel* each : window->findChildren<QLabel*>()) {
        if (each->text().contains("<b>")) {
            EXPECT_EQ(each->textFormat(), Qt::PlainText) << each->text().toStdString();
        }
    }
    EXPECT_THAT(evidence(), HasSubstr(markup));
    EXPECT_THAT(evidence(), Not(HasSubstr("\x1b")));
    EXPECT_THAT(window->windowHandle()->title().toStdString(), StartsWith("a&b [*].jsonl"));
    Q_EMIT find<QMenu>("recent_menu")->aboutToShow();
    EXPECT_THAT(find<QMenu>("recent_menu")->actions().at(0)->iconText().toStdString(), StartsWith("a&b"));

    for (const char* name : {"state", "records", "passes"}) {
        const QAbstractItemModel* model = find<QAbstractItemView>(name)->model();
        QModelIndexList cells;
        for (int column = 0; column < model->columnCount(); ++column) {
            cells << model->match(model->index(0, column), Qt::DisplayRole, peer, -1, Qt::MatchContains);
        }
        EXPECT_FALSE(cells.isEmpty()) << name;
        for (const QModelIndex& cell : cells) {
            const auto tip = QTextDocumentFragment::fromHtml(cell.data(Qt::ToolTipRole).toString());
            EXPECT_THAT(tip.toPlainText().toStdString(), HasSubstr(markup)) << name;
        }
    }
    auto& timeline = panel<gui::Timeline>("timeline");
    const int lane = timeline.lanes().top_of(0) + 4;
    EXPECT_THAT(tooltip(&timeline, {9, lane}), StartsWith(markup));
    EXPECT_THAT(tooltip(&timeline, {qRound(timeline.frames().centre_of(2)), lane}), HasSubstr("event " + markup));
    auto& scene = panel<gui::SceneView>("scene");
    EXPECT_THAT(tooltip(&scene, scene.camera().to_pixels(QPointF(1, 2)).toPoint()), HasSubstr(markup));
    EXPECT_THAT(tooltip(find("plot"), find("plot")->rect().center()), HasSubstr(markup));
}

TEST_F(BadInput, ALongNameDoesNotWidenTheWindow) {
    const std::string name(5000, 'w');
    const auto members = [&](Frame by) {
        return [=](Frame frame) { return R"("state": {")" + name + R"(": )" + std::to_string(frame * by) + "}"; };
    };
    drop({log(QString(300, 'A'), 4, members(1)), log("B", 4, members(2))});
    EXPECT_EQ(frame(), 1);
    EXPECT_EQ(window->size(), QSize(1280, 720));
}

}  // namespace
}  // namespace forkpoint::test
