#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QToolBar>
#include <forkpoint/types.hpp>

#include "inspector/gui/window/icons.hpp"

class QComboBox;
class QLineEdit;
class QMenu;

namespace forkpoint::gui {

class SteadyLabel;
class Workspace;

/// Everything that moves the current frame: steps, jumps and playback. It fills a menu with the same actions.
class Transport : public QToolBar {
public:
    Transport(Workspace& workspace, QMenu* menu);

protected:
    void changeEvent(QEvent* event) override;

private:
    void add_actions(QMenu* menu);
    void add_fields();
    void go_to_difference(bool next);
    void go_to_typed_frame();
    void set_playing(bool playing);
    void advance();
    void show_frame();
    void draw_icons();

    Workspace& workspace_;
    std::vector<std::pair<QAction*, Symbol>> symbols_;
    QAction* play_ = nullptr;
    QLineEdit* frame_;
    SteadyLabel* position_;
    QComboBox* speed_;
    QTimer ticker_;
    QElapsedTimer since_advance_;
    /// The part of a frame that playback has not shown yet.
    double owed_ = 0;
};

}  // namespace forkpoint::gui
