#pragma once

#include <QWidget>

#include "inspector/gui/data/document.hpp"
#include "inspector/gui/data/worker.hpp"

class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace forkpoint::analysis {
class Builds;
struct Games;
}  // namespace forkpoint::analysis

namespace forkpoint::gui {

class Workspace;

/// Runs the game's own program, to replay a track or to name the cause. Only what the user entered is ever run.
class ReplayPanel : public QWidget {
public:
    explicit ReplayPanel(Workspace& workspace);

    /// A program with its arguments.
    void set_command(const QString& command);
    /// From now on, each track that is opened gets its program from there.
    void set_builds(std::shared_ptr<const analysis::Builds> builds) { builds_ = std::move(builds); }
    void replay();
    void diagnose();
    Worker& runner() { return runner_; }

private:
    QWidget* make_form();
    QWidget* make_buttons();
    void choose_program();
    void show_document(bool other_files);
    /// Absent, with a prompt to the user, if no program has been named.
    std::optional<analysis::Games> games();

    Workspace& workspace_;
    QLineEdit* command_;
    QComboBox* track_;
    QLineEdit* own_command_;
    QComboBox* mode_;
    QSpinBox* time_limit_;
    QLabel* outcome_;
    /// By track, for those that were made by another build.
    std::map<int, QString> own_commands_;
    std::shared_ptr<const analysis::Builds> builds_;
    Worker runner_;
};

}  // namespace forkpoint::gui
