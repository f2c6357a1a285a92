#include "inspector/gui/window/main_window.hpp"
#include "inspector/intake/builds.hpp"

#include <QBoxLayout>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QLabel>
#include <QMessageBox>
#include <QMimeData>
#include <QProgressBar>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

#include "formats/base/output_file.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/gui/panels/banner.hpp"
#include "inspector/gui/panels/history_panel.hpp"
#include "inspector/gui/panels/replay_panel.hpp"
#include "inspector/gui/panels/tick_panels.hpp"
#include "inspector/gui/panels/timeline.hpp"
#include "inspector/gui/panels/widgets.hpp"
#include "inspector/gui/window/dock_area.hpp"
#include "inspector/gui/window/icons.hpp"
#include "inspector/gui/window/open_dialog.hpp"
#include "inspector/gui/window/recent.hpp"
#include "inspector/gui/window/start_page.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/report/report.hpp"

namespace forkpoint::gui {
namespace {

QStringList local_files(const QMimeData* data) {
    QStringList files;
    for (const QUrl& url : data->urls()) {
        if (url.isLocalFile()) files << url.toLocalFile();
    }
    return files;
}

QString folder_of(const DocumentPtr& document) {
    return document ? QFileInfo(document->sources.files.front()).absolutePath() : QString();
}

QString overview_of(const Document& document) {
    const analysis::Comparison& comparison = document.comparison;
    QStringList parts{shown(analysis::counted(std::ssize(document.facts), "track"))};
    if (!comparison.compared.empty()) parts << shown(analysis::describe_frames(comparison.compared)) + " compared";
    if (const auto frame = comparison.first_checksum_mismatch) {
        parts << QString("the game's own checksums first differ at frame %1").arg(*frame);
    }
    return parts.join("  ·  ");
}

}  // namespace

MainWindow::MainWindow()
    : pages_(new QStackedWidget), docks_(new DockArea(workspace_)), overview_(plain_label("overview")) {
    setWindowTitle("Forkpoint Inspector");
    setWindowIcon(application_icon());
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    // Connected first, so that the parts which disable an action for their own reasons have the last word.
    connect(&workspace_, &Workspace::document_changed, this, [this] {
        for (QAction* action : needing_document_) action->setEnabled(true);
    });
    add_file_menu();
    add_go_menu();
    add_analyse_menu();
    add_view_menu();
    add_help_menu();
    for (QAction* action : needing_document_) action->setEnabled(false);
    transport_->hide();

    auto* work_page = new QWidget;
    auto* layout = new QVBoxLayout(work_page);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(new Banner(workspace_, findChild<QAction*>("show_evidence"), findChild<QAction*>("diagnose"),
                                 findChild<QAction*>("open_logs")));
    layout->addWidget(docks_, 1);
    pages_->addWidget(make_start_page(workspace_, findChild<QAction*>("open"), findChild<QAction*>("open_logs")));
    pages_->addWidget(work_page);
    setCentralWidget(pages_);

    overview_->setWordWrap(false);
    overview_->setIndent(3);
    statusBar()->addWidget(overview_, 1);
    watch(workspace_.loader(), "load");
    watch(exporter_, "export");
    watch(docks_->replay->runner(), "game");
    watch(docks_->history->searcher(), "search");
    connect(&workspace_, &Workspace::document_changed, this, &MainWindow::show_document);
    connect(&workspace_, &Workspace::failed, this, &MainWindow::show_failure);
    connect(&exporter_, &Worker::failed, this, &MainWindow::show_failure);
    connect(&workspace_, &Workspace::remarked, this,
            [this](const QString& text) { statusBar()->showMessage(text, 10'000); });
    if (!restoreGeometry(QSettings().value("geometry").toByteArray())) {
        resize(screen()->availableSize().boundedTo({1600, 960}));
    }
}

MainWindow::~MainWindow() {
    // The panels use the workspace, so they go first.
    delete transport_;
    delete pages_;
}

void MainWindow::set_source_folder(const QString& folder) {
    docks_->source->set_folder(folder);
}

void MainWindow::set_defaults(Sources sources, const QString& project) {
    defaults_ = {{}, std::move(sources.rules), std::move(sources.reading)};
    project_ = project;
}

void MainWindow::set_game(const QString& command) {
    docks_->replay->set_command(command);
}

void MainWindow::set_builds(const analysis::Builds& builds) {
    docks_->replay->set_builds(std::make_shared<analysis::Builds>(builds));
}

bool MainWindow::busy() const {
    const auto* dialog = dynamic_cast<const OpenDialog*>(findChild<QDialog*>("open_dialog"));
    return (dialog && dialog->busy()) || !workspace_.settled() || exporter_.busy() || docks_->timeline->busy() ||
           docks_->source->busy() || docks_->history->busy() || docks_->replay->runner().busy();
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    QSettings().setValue("geometry", saveGeometry());
    docks_->save_layout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!local_files(event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    workspace_.open({local_files(event->mimeData()), defaults_.rules, defaults_.reading});
    // Whatever the source proposed, it must not take this for a move and delete the files.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::watch(Worker& worker, const QString& name) {
    auto* box = new QWidget;
    QLabel* activity = plain_label({});
    activity->setWordWrap(false);
    activity->setMinimumWidth(0);
    auto* bar = new QProgressBar;
    bar->setFixedSize(140, 12);
    bar->setTextVisible(false);
    auto* cancel = new QToolButton;
    cancel->setObjectName("cancel_" + name);
    cancel->setText("Cancel");
    cancel->setAutoRaise(true);
    cancel->setFixedHeight(fontMetrics().height() + 2);
    auto* row = new QHBoxLayout(box);
    row->setContentsMargins({});
    row->addStretch();
    for (QWidget* part : std::initializer_list<QWidget*>{activity, bar, cancel}) row->addWidget(part);
    statusBar()->addPermanentWidget(box);
    box->hide();
    connect(cancel, &QToolButton::clicked, &worker, &Worker::cancel);
    connect(&worker, &Worker::busy_changed, box, [=](bool busy) {
        activity->setText("Working…");
        bar->setRange(0, 0);
        box->setVisible(busy);
    });
    connect(&worker, &Worker::progressed, box, [=](const QString& text, double done) {
        activity->setText(activity->fontMetrics().elidedText(text, Qt::ElideMiddle, 400));
        bar->setRange(0, 1000);
        bar->setValue(qRound(done * 1000));
    });
}

void MainWindow::choose_files(bool add_to_open) {
    auto* dialog = new QFileDialog(this, add_to_open ? "Add to the Comparison" : "Open the Recordings of One Match",
                                   folder_of(workspace_.document()), input_filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, [=, this](const QStringList& files) {
        Sources sources = add_to_open ? workspace_.document()->sources : defaults_;
        sources.match.reset();
        sources.files << files;
        sources.files.removeDuplicates();
        const auto is_recording = [](const QString& file) { return file.endsWith(".fprec"); };
        add_to_open || std::ranges::all_of(files, is_recording) ? workspace_.open(sources) : open_logs(sources);
    });
    dialog->open();
}

void MainWindow::open_logs(const Sources& sources) {
    auto* dialog = new OpenDialog(sources, project_, this);
    connect(dialog, &QDialog::accepted, this, [=, this] {
        if (!dialog->project().isEmpty()) set_defaults(dialog->sources(), dialog->project());
        workspace_.open(dialog->sources());
    });
    dialog->open();
}

void MainWindow::export_file(bool cut_down) {
    const DocumentPtr document = workspace_.document();
    auto* dialog = new QFileDialog(this, cut_down ? "Export a File to Send" : "Export a Report", folder_of(document),
                                   cut_down ? "Recording (*.fprec)" : "HTML (*.html);;Markdown (*.md);;JSON (*.json)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(cut_down ? "fprec" : "html");
    dialog->selectFile(cut_down ? "desync.fprec" : "report.html");
    connect(dialog, &QFileDialog::filterSelected, dialog,
            [=](const QString& filter) { dialog->setDefaultSuffix(filter.section('.', -1).chopped(1)); });
    // A native dialog would ask about the name as typed, and the suffix is added afterwards.
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    connect(dialog, &QFileDialog::fileSelected, this, [=, this](const QString& file) {
        if (!QFileInfo::exists(file)) return write_export(document, file, cut_down, false);
        auto* box =
            new QMessageBox(QMessageBox::Warning, "Forkpoint Inspector", {}, QMessageBox::Yes | QMessageBox::No, this);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->setTextFormat(Qt::PlainText);
        box->setText(shown(file.toStdString()) + " exists. Replace it?");
        box->setDefaultButton(QMessageBox::No);
        connect(box->button(QMessageBox::Yes), &QAbstractButton::clicked, this,
                [=, this] { write_export(document, file, cut_down, true); });
        box->open();
    });
    dialog->open();
}

void MainWindow::write_export(const DocumentPtr& document, const QString& file, bool cut_down, bool overwrite) {
    exporter_.submit_next([=, this](const formats::Progress& progress) {
        analysis::ReportContext context{document->matches, document->sources.match.value_or(0), {}, document->games};
        for (const QString& source : document->sources.files) context.files.push_back(to_path(source));
        // An input may have no track of its own, if all that it holds are copies.
        const formats::OutputFile trial(to_path(file), context.files, overwrite);
        const formats::Tracks tracks = document->recorded_tracks();
        cut_down ? analysis::pack_around_divergence(tracks, document->comparison, to_path(file), overwrite, progress)
                 : analysis::write_report(tracks, document->comparison, to_path(file), overwrite, context);
        return [=, this, size = QFileInfo(file).size()] {
            Q_EMIT workspace_.remarked("Wrote " + shown(file.toStdString()) + " (" + locale().formattedDataSize(size) +
                                       ").");
        };
    });
}

void MainWindow::show_document() {
    const Document& document = *workspace_.document();
    // Qt takes a single [*] for the place of its "modified" mark.
    setWindowTitle(file_names(document.sources).replace("[*]", "[*][*]") + " — Forkpoint Inspector");
    overview_->setText(overview_of(document));
    remember_comparison(document.sources);
    findChild<QAction*>("export_report")->setEnabled(document.refusal.isEmpty());
    findChild<QAction*>("export_cut")->setEnabled(document.comparison.diverged);
    if (const auto& warnings = document.comparison.warnings; !warnings.empty()) {
        const QString more = warnings.size() > 1 ? "  (More under Evidence.)" : "";
        statusBar()->showMessage("Warning: " + shown(warnings.front()) + more);
    } else {
        statusBar()->clearMessage();
    }
    if (pages_->currentIndex() == 1) return;
    transport_->show();
    pages_->setCurrentIndex(1);
    docks_->timeline->setFocus();
}

void MainWindow::show_failure(const QString& message) {
    auto* box = new QMessageBox(QMessageBox::Warning, "Forkpoint Inspector", {}, QMessageBox::Ok, this);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(message);
    box->open();
}

}  // namespace forkpoint::gui
