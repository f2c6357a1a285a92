#pragma once

#include <QMainWindow>

class QMenu;

namespace forkpoint::gui {

class HistoryPanel;
class ReplayPanel;
class SourcePanel;
class StatePanel;
class Timeline;
class Workspace;

/// The panels, each in a dock.
class DockArea : public QMainWindow {
public:
    explicit DockArea(Workspace& workspace);

    /// Brings the dock that holds `panel` to the front, also if it was closed.
    static void bring_up(QWidget* panel);
    /// Adds a switch for each dock.
    void fill_menu(QMenu* menu) const;
    void reset_layout();
    void save_layout() const;

    Timeline* const timeline;
    StatePanel* const state;
    QWidget* const evidence;
    SourcePanel* const source;
    HistoryPanel* const history;
    ReplayPanel* const replay;

protected:
    void showEvent(QShowEvent* event) override;

private:
    void add_dock(const QString& title, QWidget* panel);
    QDockWidget* dock(const QString& title) const;
    void fit_timeline();
    /// Text logs have long lines, and nothing for the panels of ticks, source and scene to show.
    void suit_the_document();

    Workspace& workspace_;
    std::vector<QDockWidget*> docks_;
    /// The user's own, while text logs are open.
    QByteArray usual_layout_;
    bool laid_out_ = false;
    std::size_t lanes_ = 0;
};

}  // namespace forkpoint::gui
