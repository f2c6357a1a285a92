#include "inspector/gui/window/scene_dialog.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "inspector/cli/project.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/panels/widgets.hpp"

namespace forkpoint::gui {
namespace {

QStringList members_to_offer(const Workspace& workspace) {
    QStringList members;
    for (const detail::Value& root :
         workspace.view() ? workspace.view()->states->roots() : std::vector<detail::Value>()) {
        if (!root) continue;
        for (const std::string& member : analysis::members_of_elements(root)) members << shown(member);
        break;
    }
    return members;
}

}  // namespace

SceneDialog::SceneDialog(Workspace& workspace, QString& project, QWidget* parent)
    : QDialog(parent), workspace_(workspace), project_(project), trouble_(plain_label("scene_trouble")) {
    using Settings = analysis::SceneSettings;
    setObjectName("scene_dialog");
    setWindowTitle("Set Up the Scene");
    setAttribute(Qt::WA_DeleteOnClose);
    const QStringList members = members_to_offer(workspace);
    const QStringList axes{"x", "y", "z", "-x", "-y", "-z"};
    auto* form = new QFormLayout(this);
    add_row(form, "Position", &Settings::position, members, "Automatic; or as in  pos  or  px,py");
    add_row(form, "Angle", &Settings::angle, members, "None; or as in  angle  or  yaw*deg");
    add_row(form, "Size", &Settings::size, members, "A point; or as in  w,h  or  radius*2  or  1");
    add_row(form, "Shape", &Settings::shape, QStringList{"box", "circle"} + members,
            "A box; or as in  circle  or  kind=2");
    add_row(form, "Right", &Settings::right, axes, "x");
    add_row(form, "Up", &Settings::up, axes, "-y, as on a screen");
    form->addRow(plain_label(
        {},
        "Members are those of a list's element. Put | between alternatives for different lists, as in  radius*2|w,h"));
    form->addRow(trouble_);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* keep = buttons->addButton(project.isEmpty() ? "Keep in a Project File…" : "Keep in the Project File",
                                           QDialogButtonBox::ActionRole);
    QPushButton* use = buttons->addButton("Use for Now", QDialogButtonBox::AcceptRole);
    keep->setObjectName("scene_keep");
    keep->setToolTip(tooltip_text(shown(project.toStdString())));
    use->setObjectName("scene_use");
    buttons->button(QDialogButtonBox::Cancel)->setObjectName("scene_cancel");
    needing_sense_ = {keep, use};
    form->addRow(buttons);
    keep->setDefault(true);
    connect(keep, &QPushButton::clicked, this, [this] { project_.isEmpty() ? choose_project() : keep_in(project_); });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::rejected, &workspace,
            [&workspace, before = workspace.request().scene.settings] { workspace.set_scene_settings(before); });
    const int width = fontMetrics().averageCharWidth() * 68;
    resize(width, heightForWidth(width) + fontMetrics().height());  // A trouble may take two lines.
}

void SceneDialog::add_row(QFormLayout* form, const QString& name, Setting setting, const QStringList& choices,
                          const QString& hint) {
    auto* box = new QComboBox;
    box->setEditable(true);
    box->setCompleter(nullptr);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->addItems(QStringList("") + choices);
    box->setCurrentText(QString::fromStdString(workspace_.request().scene.settings.*setting));
    box->lineEdit()->setObjectName("scene_" + name.toLower());
    box->lineEdit()->setPlaceholderText(hint);
    connect(box, &QComboBox::currentTextChanged, this, &SceneDialog::apply);
    rows_.emplace_back(box, setting);
    form->addRow(name, box);
}

void SceneDialog::apply() {
    analysis::SceneSettings settings;
    for (const auto& [box, setting] : rows_) settings.*setting = box->currentText().trimmed().toStdString();
    trouble_->clear();
    try {
        (void)analysis::SceneReader(settings);
        workspace_.set_scene_settings(settings);
    } catch (const formats::Error& error) {
        trouble_->setText(shown(error.what()).remove("--scene-"));
    }
    for (QWidget* button : needing_sense_) button->setEnabled(trouble_->text().isEmpty());
}

void SceneDialog::choose_project() {
    auto* dialog = new QFileDialog(this, "The Project File", {}, "Project files (*.json)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    // One that exists keeps all else that it holds.
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    dialog->selectFile(cli::project_file_name);
    connect(dialog, &QFileDialog::fileSelected, this, &SceneDialog::keep_in);
    dialog->open();
}

void SceneDialog::keep_in(const QString& file) {
    try {
        cli::keep_in_project(to_path(file), cli::project_of(workspace_.request().scene.settings), true);
    } catch (const formats::Error& error) {
        return trouble_->setText(shown(error.what()));
    }
    project_ = file;
    Q_EMIT workspace_.remarked("Kept the scene in " + shown(file.toStdString()) + ".");
    accept();
}

}  // namespace forkpoint::gui
