#pragma once

class QWidget;

namespace forkpoint::gui {

class Workspace;

/// The guilty variable, the line and its stack; or the writes to a field. Each row leads to its source.
QWidget* make_blame_panel(Workspace& workspace);

/// The experiments by track. Each cell opens its replay.
QWidget* make_experiments_panel(Workspace& workspace);

}  // namespace forkpoint::gui
