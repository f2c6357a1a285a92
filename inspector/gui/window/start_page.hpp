#pragma once

class QAction;
class QWidget;

namespace forkpoint::gui {

class Workspace;

/// What the window shows until something is open: what to do, and the recent comparisons.
QWidget* make_start_page(Workspace& workspace, QAction* open, QAction* open_logs);

}  // namespace forkpoint::gui
