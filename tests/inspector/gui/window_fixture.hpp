#pragma once

#include <gmock/gmock.h>

#include <QAbstractItemView>
#include <QLabel>
#include <QTest>

#include "inspector/gui/window/main_window.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using Lines = std::vector<std::string>;

/// Drives the real window, off screen and with settings of its own. QAbstractItemModelTester watches the model of
/// every view, and its complaints, like any other warning of Qt's, fail the test.
class Inspector : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    /// Closes the window, if there is one, and opens a new one on the same settings.
    void restart();

    QString path(const QString& name) const;
    QString write(const QString& name, const std::string& content) const;
    /// Runs a sample with a new folder between the two lists of arguments, and returns the recordings.
    QStringList record(const std::string& sample, Lines arguments, const Lines& more = {}) const;
    /// State 41 is the first to differ, in `rng`, and the game's checksum notices at 87.
    QStringList coin_chase() const { return record("coin-chase", {"--stray-draw", "40", "--out"}); }
    /// A log of frames 0 to `last`, all final, with `members(frame)` after each frame's number.
    QString log(const QString& peer, Frame last, const std::function<std::string(Frame)>& members) const;

    // What a user does. Each waits for the window to finish.
    void drop(const QStringList& files);
    void press(const QString& keys);
    void type(const QString& name, const QString& text);
    void click(const QString& name);
    void click_at(QWidget* widget, QPoint point);
    /// Gives where it clicked.
    QPoint click_row(const QString& view, const std::string& start, int column = 0);
    void double_click_cell(const QString& view, const std::string& start, int column = 0);
    /// Brings a dock to the front.
    void show_panel(const QString& title);
    void pick(const QString& combo_box, const QString& entry);
    void trigger(const QString& action);
    void go_to(Frame frame);
    /// Answers the file dialog that is open.
    void choose(const QStringList& files);
    /// Closes the message box, and returns its text. Empty if there is none.
    std::string dismiss_message();

    void settle();
    static void wait_for(const std::function<bool()>& condition);

    // What a user sees.
    template <class Widget = QWidget>
    Widget* find(const QString& name = {}) const {
        auto* found = name.isEmpty() ? window->findChild<Widget*>() : window->findChild<Widget*>(name);
        if (!found) throw std::runtime_error("the window has no " + name.toStdString());
        return found;
    }
    /// For the panels, which have no meta-object of their own.
    template <class Panel>
    Panel& panel(const QString& name) const {
        return dynamic_cast<Panel&>(*find(name));
    }
    std::string label(const QString& name) const { return find<QLabel>(name)->text().toStdString(); }
    std::string status() const;
    std::string evidence() const;
    /// The rows that are not folded away, each as its cells joined by " | ".
    Lines rows(const QString& view) const;
    /// The frame that the panels show, which must be the one in the toolbar.
    Frame frame() const;
    /// What the tooltip at this point reads as.
    std::string tooltip(QWidget* widget, QPoint point);

    Scratch scratch;
    std::unique_ptr<gui::MainWindow> window;
};

}  // namespace forkpoint::test
