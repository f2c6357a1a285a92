#include "inspector/gui/panels/rules_dialog.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPlainTextEdit>

#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/widgets.hpp"

namespace forkpoint::gui {
namespace {

QPlainTextEdit* add_list(QBoxLayout* layout, const QString& name, const QString& title, const QString& example,
                         const std::vector<std::string>& entries) {
    auto* edit = new QPlainTextEdit;
    edit->setObjectName(name);
    edit->setFont(code_font());
    edit->setPlaceholderText(example);
    edit->setTabChangesFocus(true);
    for (const std::string& entry : entries) edit->appendPlainText(QString::fromStdString(entry));
    layout->addWidget(plain_label({}, title));
    layout->addWidget(edit);
    return edit;
}

std::vector<std::string> entries_of(const QPlainTextEdit* edit) {
    std::vector<std::string> entries;
    for (const QString& line : edit->toPlainText().split('\n')) {
        if (!line.trimmed().isEmpty()) entries.push_back(line.trimmed().toStdString());
    }
    return entries;
}

}  // namespace

void edit_rules(Workspace& workspace, QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("rules");
    dialog->setWindowTitle("Comparison Rules");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(plain_label({}, "One entry a line. In a path, * is the only wildcard."));
    const detail::DiffOptions& rules = workspace.document()->sources.rules;
    auto* ignore =
        add_list(layout, "ignore", "Fields to ignore, with all below them:", "units[*].sprite", rules.ignore);
    auto* unordered = add_list(layout, "unordered", "Lists whose order means nothing:", "bullets", rules.unordered);
    auto* keys = add_list(layout, "keys", "Members to match elements by, before \"id\":", "uid", rules.keys);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    layout->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &workspace, [=, &workspace] {
        workspace.set_rules({entries_of(ignore), entries_of(unordered), entries_of(keys)});
    });
    dialog->resize(440, 420);
    dialog->open();
}

}  // namespace forkpoint::gui
