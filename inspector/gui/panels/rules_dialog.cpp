#include "inspector/gui/panels/rules_dialog.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>

#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/panels/option_editors.hpp"

namespace forkpoint::gui {

void edit_rules(Workspace& workspace, QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("rules");
    dialog->setWindowTitle("Comparison Rules");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* layout = new QVBoxLayout(dialog);
    auto* editor = new RulesEditor;
    editor->layout()->setContentsMargins({});
    editor->show_rules(workspace.document()->sources.rules);
    layout->addWidget(editor, 1);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    layout->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &workspace, [=, &workspace] { workspace.set_rules(editor->rules()); });
    dialog->resize(440, 420);
    dialog->open();
}

}  // namespace forkpoint::gui
