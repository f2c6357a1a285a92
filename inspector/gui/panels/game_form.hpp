#pragma once

#include <QWidget>

#include "inspector/gui/data/document.hpp"

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace forkpoint::gui {

class Workspace;

/// Where the user names the game. Only what stands here is ever run.
class GameForm : public QWidget {
public:
    explicit GameForm(Workspace& workspace);

    /// A program with its arguments.
    void set_command(const QString& command);
    /// From now on, each track that is opened gets its program from there.
    void set_builds(std::shared_ptr<const analysis::Builds> builds) { builds_ = std::move(builds); }

    /// Absent if no program has been named.
    std::optional<analysis::Games> games();
    /// For Replay Track.
    std::size_t track() const;
    formats::ReplayMode mode() const;

private:
    QString own_command_of(const QString& track) const;
    void choose_program();
    void show_document(bool other_files);

    Workspace& workspace_;
    QLineEdit* command_;
    QComboBox* track_;
    QLineEdit* own_command_;
    QComboBox* mode_;
    QSpinBox* time_limit_;
    /// By the track's name, for those that were made by another build.
    std::map<QString, QString> own_commands_;
    std::shared_ptr<const analysis::Builds> builds_;
};

}  // namespace forkpoint::gui
