#pragma once

class QWidget;

namespace forkpoint::gui {

class Workspace;

/// The inputs and aligned records of the tick that made the current frame.
QWidget* make_records_panel(Workspace& workspace);

/// The passes of that tick, with their guesses and rollbacks.
QWidget* make_passes_panel(Workspace& workspace);

}  // namespace forkpoint::gui
