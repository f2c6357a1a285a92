#include "inspector/gui/window/main_window.hpp"
#include "inspector/intake/builds.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QGuiApplication>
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
#include "inspector/gui/panels/game_form.hpp"
#include "inspector/gui/panels/history_panel.hpp"
#include "inspector/gui/panels/replay_panel.hpp"
#include "inspector/gui/panels/scene_view.hpp"
#include "inspector/gui/panels/source_panel.hpp"
#include "inspector/gui/panels/timeline.hpp"
#include "inspector/gui/panels/widgets.hpp"
#include "inspector/gui/window/dock_area.hpp"
#include "inspector/gui/window/icons.hpp"
#include "inspector/gui/window/open_dialog.hpp"
#include "inspector/gui/window/recent.hpp"
#include "inspector/gui/window/start_page.hpp"
#include "inspector/gui/window/triage_page.hpp"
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
    const analysis::Comparison& comparison = document.whole_comparison();
    QStringList parts{shown(analysis::counted(std::ssize(document.facts), "track"))};
    if (!comparison.compared.empty()) parts << shown(analysis::describe_frames(comparison.compared)) + " compared";
    if (const auto frame = comparison.first_checksum_mismatch) {
        parts << QString("the game's own checksums first differ at frame %1").arg(*frame);
    }
    return parts.join("  ·  ");
}

}  // namespace

MainWindow::MainWindow()
    : pages_(new QStackedWidget),
      work_page_(new QWidget),
      triage_(new TriagePage),
      docks_(new DockArea(workspace_)),
      overview_(plain_label("overview")) {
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

    auto* layout = new QVBoxLayout(work_page_);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(new Banner(workspace_, *this));
    layout->addWidget(docks_, 1);
    pages_->addWidget(make_start_page(workspace_, findChild<QAction*>("open"), findChild<QAction*>("open_logs")));
    pages_->addWidget(work_page_);
    pages_->addWidget(triage_);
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
    for (Worker* worker : {&exporter_, &triage_->reader()})
        connect(worker, &Worker::failed, this, &MainWindow::show_failure);
    connect(docks_->scene, &SceneView::setup_wanted, findChild<QAction*>("set_up_scene"), &QAction::trigger);
    connect(triage_, &TriagePage::opened, this, [this] {
        findChild<QAction*>("show_triage")->setEnabled(true);
        show_page(triage_);
    });
    connect(triage_, &TriagePage::match_chosen, this,
            [this](std::size_t match) { workspace_.open(triage_->result()->sources_of(match, defaults_)); });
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

void MainWindow::open(const Sources& sources, std::optional<Frame> frame) {
    const bool is_triage = sources.files.size() == 1 && is_triage_folder(sources.files.front());
    is_triage ? triage_->open(sources.files.front()) : workspace_.open(sources, frame);
}

void MainWindow::set_source_folder(const QString& folder) {
    docks_->source->set_folder(folder);
}

void MainWindow::set_defaults(Sources sources, const QString& project) {
    defaults_ = {
        .rules = std::move(sources.rules), .reading = std::move(sources.reading), .games = std::move(sources.games)};
    project_ = project;
}

void MainWindow::set_game(const QString& command) {
    docks_->replay->form().set_command(command);
}

void MainWindow::set_builds(const analysis::Builds& builds) {
    docks_->replay->form().set_builds(std::make_shared<analysis::Builds>(builds));
}

bool MainWindow::busy() const {
    const auto* dialog = dynamic_cast<const OpenDialog*>(findChild<QDialog*>("open_dialog"));
    return (dialog && dialog->busy()) || !workspace_.settled() || workspace_.pondering() || exporter_.busy() ||
           triage_->reader().busy() || docks_->busy();
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    QSettings().setValue("geometry", saveGeometry());
    docks_->save_layout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!local_files(event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    Sources sources = defaults_;
    sources.files = local_files(event->mimeData());
    open(sources);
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
        sources.shelved.reset();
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

void MainWindow::choose_triage() {
    ask_for_folder(this, "The Folder That Triage Wrote", {}, [this](const QString& folder) { triage_->open(folder); });
}

void MainWindow::show_page(QWidget* page) {
    const bool is_a_match = page == work_page_;
    transport_->setVisible(is_a_match);
    overview_->setVisible(is_a_match);
    if (pages_->currentWidget() == page) return;
    pages_->setCurrentWidget(page);
    (is_a_match ? docks_->timeline : page->findChild<QWidget*>("triage"))->setFocus();
}

void MainWindow::show_line() {
    const analysis::Comparison& comparison = workspace_.document()->comparison();
    workspace_.set_frame(workspace_.document()->landing());
    workspace_.show_blame(blame_of(comparison));
    if (const auto& line = comparison.verdict.location; line && !line->file.empty())
        Q_EMIT workspace_.site_chosen(site_of(*line));
}

void MainWindow::export_file(bool cut_down) {
    const DocumentPtr document = workspace_.document();
    ask_where_to_write(
        this, cut_down ? "Export a File to Send" : "Export a Report",
        QDir(folder_of(document)).filePath(cut_down ? "desync.fprec" : "report.html"),
        cut_down ? "Recording (*.fprec)" : "HTML (*.html);;Markdown (*.md);;JSON (*.json)",
        [=, this](const QString& file, bool overwrite) { write_export(document, file, cut_down, overwrite); });
}

analysis::ReportContext MainWindow::report_context(const Document& document) const {
    analysis::ReportContext context{.matches = document.matches,
                                    .shown_match = document.sources.match.value_or(0),
                                    .games = document.judgement().games,
                                    .source = to_path(docks_->source->folder()),
                                    .scene = workspace_.request().scene.settings};
    for (const QString& source : document.sources.files) context.files.push_back(to_path(source));
    return context;
}

void MainWindow::copy_verdict() {
    const DocumentPtr document = workspace_.document();
    exporter_.submit_next([this, document, context = report_context(*document)](const formats::Progress&) {
        return [this, text = analysis::render_report(document->recorded_tracks(), document->comparison(),
                                                     analysis::ReportFormat::markdown_verdict, context)] {
            QGuiApplication::clipboard()->setText(QString::fromStdString(text));
            Q_EMIT workspace_.remarked("Copied the verdict as Markdown.");
        };
    });
}

void MainWindow::write_export(const DocumentPtr& document, const QString& file, bool cut_down, bool overwrite) {
    exporter_.submit_next([=, this, context = report_context(*document)](const formats::Progress& progress) {
        // An input may have no track of its own, if all that it holds are copies.
        const formats::OutputFile trial(to_path(file), context.files, overwrite);
        const formats::Tracks tracks = document->recorded_tracks();
        cut_down ? analysis::pack_around_divergence(tracks, document->comparison(), to_path(file), overwrite, progress)
                 : analysis::write_report(tracks, document->comparison(), to_path(file), overwrite, context);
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
    for (const char* command : {"export_report", "copy_verdict"})
        findChild<QAction*>(command)->setEnabled(document.refusal.isEmpty());
    findChild<QAction*>("export_cut")->setEnabled(document.comparison().diverged);
    if (const auto& warnings = document.comparison().warnings; !warnings.empty()) {
        const QString more = warnings.size() > 1 ? "  (More under Evidence.)" : "";
        statusBar()->showMessage("Warning: " + shown(warnings.front()) + more);
    } else {
        statusBar()->clearMessage();
    }
    show_page(work_page_);
}

void MainWindow::show_failure(const QString& message) {
    auto* box = new QMessageBox(QMessageBox::Warning, "Forkpoint Inspector", {}, QMessageBox::Ok, this);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(message);
    box->open();
}

}  // namespace forkpoint::gui
