#include "inspector/gui/window/open_dialog.hpp"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QTabWidget>
#include <QTreeWidget>

#include "formats/base/shell_word.hpp"
#include "inspector/cli/project.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/option_editors.hpp"
#include "inspector/gui/panels/widgets.hpp"

namespace forkpoint::gui {
namespace {

constexpr int typing_pause_ms = 200;
constexpr qsizetype most_warnings_shown = 3;

void add_path(QListWidget* list, const QString& path) {
    auto* item = new QListWidgetItem(shown(QDir::toNativeSeparators(path).toStdString()), list);
    item->setData(Qt::UserRole, path);
}

}  // namespace

OpenDialog::OpenDialog(Sources sources, QString project, QWidget* parent)
    : QDialog(parent),
      sources_(std::move(sources)),
      project_(std::move(project)),
      files_(new QListWidget),
      reading_(new ReadingEditor([this] { pause_.start(); })),
      rules_(new RulesEditor([this] { pause_.start(); })),
      frames_(new QTreeWidget),
      result_(plain_label("preview_result")),
      warnings_(plain_label("preview_warnings")),
      project_label_(plain_label("project")) {
    setObjectName("open_dialog");
    setWindowTitle("Open Logs");
    setAttribute(Qt::WA_DeleteOnClose);
    pause_.setSingleShot(true);
    pause_.setInterval(typing_pause_ms);
    connect(&pause_, &QTimer::timeout, this, &OpenDialog::refresh);
    connect(&worker_, &Worker::failed, this, [this](const QString& message) { show_preview({.result = message}); });

    auto* columns = new QHBoxLayout;
    columns->addLayout(make_choices(), 4);
    columns->addSpacing(8);
    columns->addLayout(make_preview(), 5);
    auto* foot = new QHBoxLayout;
    add_button(foot, "load_project", "&Load Project…", [this] { choose_project(false); });
    add_button(foot, "save_project", "&Save as Project…", [this] { choose_project(true); });
    foot->addWidget(project_label_, 1);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    open_ = buttons->button(QDialogButtonBox::Open);
    open_->setObjectName("accept_logs");
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    foot->addWidget(buttons);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(columns, 1);
    layout->addLayout(foot);

    for (const QString& file : sources_.files) add_path(files_, file);
    reading_->show_options(sources_.reading);
    rules_->show_rules(sources_.rules);
    if (!project_.isEmpty()) project_label_->setText("Options from " + shown(project_.toStdString()));
    resize(1040, 640);
    refresh();
}

QPushButton* OpenDialog::add_button(QBoxLayout* row, const QString& name, const QString& text,
                                    const std::function<void()>& act) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, act);
    row->addWidget(button);
    return button;
}

QBoxLayout* OpenDialog::make_choices() {
    auto* column = new QVBoxLayout;
    column->addWidget(plain_label({}, "A file, folder or archive from each peer, or one that holds them all:"));
    files_->setObjectName("log_files");
    files_->setTextElideMode(Qt::ElideLeft);
    files_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    files_->setFixedHeight(4 * fontMetrics().height() + 8);
    column->addWidget(files_);
    auto* row = new QHBoxLayout;
    add_button(row, "add_logs", "Add &Files…", [this] { add_paths(false); });
    add_button(row, "add_folder", "Add Fol&der…", [this] { add_paths(true); });
    add_button(row, "remove_log", "&Remove", [this] {
        delete files_->takeItem(files_->currentRow() < 0 ? files_->count() - 1 : files_->currentRow());
        refresh();
    });
    row->addStretch();
    column->addLayout(row);
    auto* tabs = new QTabWidget;
    tabs->addTab(reading_, "Reading");
    tabs->addTab(rules_, "Comparison Rules");
    column->addWidget(tabs, 1);
    return column;
}

QBoxLayout* OpenDialog::make_preview() {
    auto* column = new QVBoxLayout;
    column->addWidget(plain_label({}, "Frames found:"));
    frames_->setObjectName("preview_frames");
    frames_->setHeaderLabels({"Frame", "Size", "Begins with"});
    frames_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    frames_->setUniformRowHeights(true);
    column->addWidget(frames_, 1);
    column->addWidget(result_);
    QPalette coloured;
    coloured.setColor(QPalette::WindowText, colours().warning);
    warnings_->setPalette(coloured);
    column->addWidget(warnings_);
    auto* row = new QHBoxLayout;
    suggest_ = add_button(row, "use_suggestions", "&Use the Suggested Options", [this] { use_suggestions(); });
    row->addStretch();
    column->addLayout(row);
    return column;
}

Sources OpenDialog::sources() const {
    Sources sources = sources_;
    sources.files.clear();
    for (int row = 0; row < files_->count(); ++row) sources.files << files_->item(row)->data(Qt::UserRole).toString();
    sources.files.removeDuplicates();
    sources.reading = reading_->options();
    sources.rules = rules_->rules();
    sources.match.reset();
    return sources;
}

void OpenDialog::add_paths(bool folder) {
    const QStringList known = sources().files;
    auto* dialog = new QFileDialog(this, folder ? "Add a Folder" : "Add Files",
                                   known.isEmpty() ? QString() : QFileInfo(known.back()).absolutePath(),
                                   folder ? "" : input_filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, [this](const QStringList& paths) {
        for (const QString& path : paths) add_path(files_, path);
        refresh();
    });
    dialog->open();
}

void OpenDialog::choose_project(bool to_save) {
    auto* dialog =
        new QFileDialog(this, to_save ? "Save the Options as a Project" : "Load a Project", {}, "Project (*.json)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(to_save ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
    dialog->selectFile(project_.isEmpty() ? cli::project_file_name : project_);
    connect(dialog, &QFileDialog::fileSelected, this, [=, this](const QString& file) { use_project(file, to_save); });
    dialog->open();
}

void OpenDialog::use_project(const QString& file, bool to_save) {
    try {
        Sources chosen;
        const cli::Project project =
            to_save ? cli::project_of(reading_->options(), rules_->rules()) : cli::read_project(to_path(file));
        cli::apply_project(project, chosen.reading, chosen.rules);
        if (to_save) cli::keep_in_project(to_path(file), project, false);
        reading_->show_options(chosen.reading);
        rules_->show_rules(chosen.rules);
        project_ = file;
        project_label_->setText((to_save ? "Saved in " : "Options from ") + shown(file.toStdString()));
    } catch (const formats::Error& error) {
        project_label_->setText(shown(error.what()));
    }
}

void OpenDialog::use_suggestions() {
    Sources chosen = sources();
    for (const auto& [name, value] : preview_.suggestions)
        cli::apply_project({{name, {value}}}, chosen.reading, chosen.rules);
    reading_->show_options(chosen.reading);
    rules_->show_rules(chosen.rules);
    refresh();
}

void OpenDialog::refresh() {
    pause_.stop();
    suggest_->hide();
    if (files_->count() == 0) {
        worker_.cancel();
        return show_preview({.result = "Add the logs of one match."});
    }
    result_->setText("Reading…");
    worker_.submit([this, sources = sources()](const formats::Progress& progress) {
        return [this, preview = preview_of(sources, progress)] { show_preview(preview); };
    });
}

void OpenDialog::show_preview(Preview preview) {
    preview_ = std::move(preview);
    frames_->clear();
    for (const TrackPreview& track : preview_.tracks) {
        auto* item = new QTreeWidgetItem(frames_, track.summary);
        for (const QStringList& frame : track.frames) (new QTreeWidgetItem(item, frame))->setFont(2, code_font());
    }
    // The tracks' summaries must stay in sight, so a long list of frames comes last.
    for (int row = 0; row < frames_->topLevelItemCount(); ++row) {
        QTreeWidgetItem* item = frames_->topLevelItem(row);
        item->setExpanded(item->childCount() < 10 || row + 1 == frames_->topLevelItemCount());
    }
    std::string suggested;
    for (const auto& [name, value] : preview_.suggestions) suggested += formats::shell_option("--" + name, value);
    result_->setText(preview_.result + (suggested.empty() ? "" : "\n\nSuggested:" + shown(suggested)));
    warnings_->setText(preview_.warnings.mid(0, most_warnings_shown).join('\n'));
    warnings_->setVisible(!preview_.warnings.isEmpty());
    suggest_->setVisible(!suggested.empty());
    open_->setEnabled(preview_.can_open);
}

}  // namespace forkpoint::gui
