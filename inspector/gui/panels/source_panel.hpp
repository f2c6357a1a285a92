#pragma once

#include <QWidget>

#include "inspector/gui/data/rows.hpp"
#include "inspector/gui/data/worker.hpp"

class QLabel;

namespace forkpoint::gui {

class RowsView;
class SteadyLabel;
class Workspace;

/// A line of the source in context, with what blame has found beside it.
class SourcePanel : public QWidget {
public:
    explicit SourcePanel(Workspace& workspace);

    /// The root of the game's source. Nothing outside it is read.
    void set_folder(const QString& folder);
    /// Asks for the folder, and remembers it.
    void choose_folder();
    const QString& folder() const { return folder_; }
    bool busy() const { return reader_.busy(); }

private:
    void show_site(const std::optional<detail::Site>& site);
    void read();
    void show_message(const QString& text);

    Workspace& workspace_;
    SteadyLabel* title_;
    QLabel* doubt_;
    RowsView* lines_;
    QWidget* edit_;
    QString folder_;
    /// The file that is shown.
    QString file_;
    std::optional<detail::Site> site_;
    /// The answer to "Who Wrote This?" stays until the frame changes.
    bool shows_writes_ = false;
    Worker reader_;
};

}  // namespace forkpoint::gui
