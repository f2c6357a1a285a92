#include "inspector/gui/panels/editor.hpp"

#include <QInputDialog>
#include <QProcess>
#include <QSettings>
#include <QStandardPaths>
#include <algorithm>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/run/commands.hpp"

namespace forkpoint::gui {

void choose_editor(QWidget* parent, const std::function<void()>& then) {
    QStringList commands{"code --goto {file}:{line}", "clion --line {line} {file}",   "qtcreator -client {file}:{line}",
                         "kate --line {line} {file}", "subl {file}:{line}",           "zed {file}:{line}",
                         "gvim +{line} {file}",       "emacsclient -n +{line} {file}"};
    std::stable_partition(commands.begin(), commands.end(), [](const QString& command) {
        return !QStandardPaths::findExecutable(command.section(' ', 0, 0)).isEmpty();
    });
    if (QSettings().contains("editor")) commands.prepend(QSettings().value("editor").toString());
    commands.removeDuplicates();

    auto* dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Editor");
    dialog->setLabelText("The command that opens {file} at {line}:");
    dialog->setComboBoxEditable(true);
    dialog->setComboBoxItems(commands);
    QObject::connect(dialog, &QInputDialog::textValueSelected, parent, [then](const QString& command) {
        if (command.trimmed().isEmpty()) return;
        QSettings().setValue("editor", command);
        if (then) then();
    });
    dialog->open();
}

void open_in_editor(Workspace& workspace, QWidget* parent, const QString& file, std::uint32_t line) {
    const QString command = QSettings().value("editor").toString();
    QStringList words;
    // Split first, so that the file's name stays one word whatever it holds.
    for (const std::string& word : analysis::split_command(command.toStdString())) {
        words << QString::fromStdString(word).replace("{line}", QString::number(line)).replace("{file}", file);
    }
    if (words.isEmpty())
        return choose_editor(parent, [=, &workspace] { open_in_editor(workspace, parent, file, line); });
    if (!command.contains("{file}")) words << file;
    if (QProcess::startDetached(words.front(), words.mid(1))) return;
    Q_EMIT workspace.failed("The editor " + shown(words.front().toStdString()) +
                            " could not be started. Analyse > Editor chooses another.");
}

}  // namespace forkpoint::gui
