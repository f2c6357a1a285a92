#pragma once

class QWidget;

namespace forkpoint::gui {

class Workspace;

/// Lets the user edit what is ignored, unordered and matched by key, and then compares anew.
void edit_rules(Workspace& workspace, QWidget* parent);

}  // namespace forkpoint::gui
