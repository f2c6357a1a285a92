#pragma once

#include <QDialog>

#include "inspector/views/scene_reader.hpp"

class QComboBox;
class QFormLayout;
class QLabel;

namespace forkpoint::gui {

class Workspace;

/// Says what the scene is made of. Each change shows at once, and rejecting the dialog takes them back.
class SceneDialog : public QDialog {
public:
    /// `project` is the project file. If it is empty, keeping the settings asks for one and sets it.
    SceneDialog(Workspace& workspace, QString& project, QWidget* parent);

private:
    using Setting = std::string analysis::SceneSettings::*;

    void add_row(QFormLayout* form, const QString& name, Setting setting, const QStringList& choices,
                 const QString& hint);
    void apply();
    void choose_project();
    void keep_in(const QString& file);

    Workspace& workspace_;
    QString& project_;
    std::vector<std::pair<QComboBox*, Setting>> rows_;
    QLabel* trouble_;
    QList<QWidget*> needing_sense_;
};

}  // namespace forkpoint::gui
