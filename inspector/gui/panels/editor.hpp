#pragma once

// The user's own editor. Its command is kept in the user's settings, and never comes from a file that was opened.

#include <QString>
#include <functional>

class QWidget;

namespace forkpoint::gui {

class Workspace;

/// Asks for the command, and remembers it.
void choose_editor(QWidget* parent, const std::function<void()>& then = {});

/// Asks for the command first if none is known. `file` is absolute.
void open_in_editor(Workspace& workspace, QWidget* parent, const QString& file, std::uint32_t line);

}  // namespace forkpoint::gui
