#pragma once

#include <QWidget>

#include "inspector/gui/data/rows.hpp"
#include "inspector/gui/data/worker.hpp"

class QLabel;

namespace forkpoint::gui {

class RowsView;
class SteadyLabel;
class Workspace;

/// The inputs and aligned records of the tick that made the current frame.
QWidget* make_records_panel(Workspace& workspace);

/// The passes of that tick, with their guesses and rollbacks.
QWidget* make_passes_panel(Workspace& workspace);

/// A record's source line in context.
class SourcePanel : public QWidget {
public:
    explicit SourcePanel(Workspace& workspace);

    /// The root of the game's source. Nothing outside it is read.
    void set_folder(const QString& folder);
    /// Asks for the folder, and remembers it.
    void choose_folder();
    bool busy() const { return reader_.busy(); }

private:
    void show_site(const std::optional<detail::Site>& site);
    void read();
    void show_message(const QString& text);

    Workspace& workspace_;
    SteadyLabel* title_;
    QLabel* doubt_;
    RowsView* lines_;
    QString folder_;
    std::optional<detail::Site> site_;
    Worker reader_;
};

}  // namespace forkpoint::gui
