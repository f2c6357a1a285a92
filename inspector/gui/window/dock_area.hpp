#pragma once

#include <QMainWindow>
#include <QTimer>

class QMenu;

namespace forkpoint::gui {

class ClockView;
class DifferencesPanel;
class HistoryPanel;
class ReplayPanel;
class SceneView;
class SourcePanel;
class SpreadView;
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
    /// Whether any panel is still at work.
    bool busy() const;

    Timeline* const timeline;
    StatePanel* const state;
    QWidget* const evidence;
    SourcePanel* const source;
    HistoryPanel* const history;
    ReplayPanel* const replay;
    SceneView* const scene;
    QWidget* const blame;

protected:
    void showEvent(QShowEvent* event) override;

private:
    void add_dock(const QString& title, QWidget* panel);
    QDockWidget* dock(const QString& title) const;
    void fit_timeline();
    /// A tab names its dock and can be dragged, so a title bar below it would only take room.
    void suit_title_bars();
    /// Text logs have long lines, and nothing for the panels of ticks, source and scene to show.
    void suit_the_document();

    ClockView* clock_;
    DifferencesPanel* differences_;
    SpreadView* spread_;
    Workspace& workspace_;
    std::vector<QDockWidget*> docks_;
    /// The user's own, while text logs are open.
    QByteArray usual_layout_;
    QTimer title_check_;
    bool laid_out_ = false;
    std::size_t lanes_ = 0;
};

}  // namespace forkpoint::gui
