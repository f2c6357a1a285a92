#include "inspector/gui/panels/tick_panels.hpp"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QSettings>
#include <QToolButton>

#include "inspector/gui/data/source_excerpt.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/widgets.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {
namespace {

RowsView* add_tick_table(QBoxLayout* layout, Workspace& workspace, const QString& name, int tight,
                         Rows TickRows::*rows) {
    auto* table = new RowsView(name, tight);
    layout->addWidget(table, 1);
    table->on_site_chosen([&workspace](const detail::Site& site) { Q_EMIT workspace.site_chosen(site); });
    QObject::connect(&workspace, &Workspace::view_changed, table,
                     [=, &workspace] { table->set_rows(workspace.view() ? workspace.view()->tick.*rows : Rows()); });
    QObject::connect(&workspace, &Workspace::document_changed, table, &RowsView::forget_widths);
    return table;
}

}  // namespace

QWidget* make_records_panel(Workspace& workspace) {
    auto* panel = new QWidget;
    QBoxLayout* layout = panel_layout(panel);
    auto* summary = new SteadyLabel("tick_summary");
    layout->addWidget(summary);
    add_tick_table(layout, workspace, "records", 2, &TickRows::records)->set_placeholder("Nothing recorded.");
    QObject::connect(&workspace, &Workspace::view_changed, summary,
                     [=, &workspace] { summary->set_text(workspace.view() ? workspace.view()->tick.summary : ""); });
    return panel;
}

QWidget* make_passes_panel(Workspace& workspace) {
    auto* panel = new QWidget;
    RowsView* table = add_tick_table(panel_layout(panel), workspace, "passes", 2, &TickRows::passes);
    table->keep_text_whole();
    table->set_placeholder("No tick made this frame.");
    return panel;
}

SourcePanel::SourcePanel(Workspace& workspace)
    : workspace_(workspace),
      title_(new SteadyLabel("source_title")),
      doubt_(plain_label("source_doubt")),
      lines_(new RowsView("source", 1)),
      folder_(QSettings().value("source_folder").toString()) {
    auto* choose = new QToolButton;
    choose->setText("Folder…");
    choose->setToolTip("Choose the root of the game's source");
    connect(choose, &QToolButton::clicked, this, &SourcePanel::choose_folder);
    lines_->setFont(code_font());
    lines_->setHeaderHidden(true);
    lines_->keep_text_whole();
    QBoxLayout* layout = panel_layout(this);
    add_controls(layout, {title_, choose}, title_);
    layout->addWidget(doubt_);
    doubt_->setMargin(4);
    doubt_->hide();
    layout->addWidget(lines_, 1);

    connect(&reader_, &Worker::failed, this, &SourcePanel::show_message);
    connect(&workspace, &Workspace::site_chosen, this, [this](const detail::Site& site) { show_site(site); });
    connect(&workspace, &Workspace::document_changed, this, [this, &workspace] {
        const auto& location = workspace.document()->comparison.verdict.location;
        site_ = location && !location->file.empty() ? std::optional(site_of(*location)) : std::nullopt;
        read();
    });
    connect(&workspace, &Workspace::view_changed, this, [this, &workspace] {
        const FrameViewPtr& view = workspace.view();
        if (!view) return;
        // A traced line says more about the guilty tick than the record that followed from it.
        const analysis::Comparison& comparison = workspace.document()->comparison;
        const auto& line = comparison.verdict.location;
        if (line && line->how != analysis::How::record && !line->file.empty() &&
            workspace.frame() == comparison.first_diverging_frame) {
            show_site(site_of(*line));
        } else if (view->tick.mismatch_site) {
            show_site(*view->tick.mismatch_site);
        }
    });
}

void SourcePanel::set_folder(const QString& folder) {
    folder_ = folder;
    read();
}

void SourcePanel::choose_folder() {
    auto* dialog = new QFileDialog(this, "Root of the Game's Source", folder_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& folder) {
        QSettings().setValue("source_folder", folder);
        set_folder(folder);
    });
    dialog->open();
}

void SourcePanel::show_site(const std::optional<detail::Site>& site) {
    if (std::exchange(site_, site) != site) read();
}

void SourcePanel::read() {
    reader_.cancel();
    title_->set_text(site_ ? shown(analysis::describe(analysis::location_of(*site_))) : "");
    if (!site_) return show_message("Select a query, draw, checkpoint or event to see its source line.");
    if (folder_.isEmpty()) return show_message("Choose the folder of the game's source to see this line.");
    reader_.submit([this, folder = folder_, site = *site_, document = workspace_.document(),
                    frame = workspace_.frame()](const formats::Progress&) {
        return [this, source = view_source(*document, frame, folder, site)] {
            QPalette coloured;
            coloured.setColor(QPalette::WindowText, colours().warning);
            doubt_->setPalette(coloured);
            doubt_->setText(source.doubt);
            doubt_->setVisible(!source.doubt.isEmpty());
            lines_->forget_widths();
            lines_->set_rows(source.lines);
        };
    });
}

void SourcePanel::show_message(const QString& text) {
    doubt_->hide();
    lines_->set_rows({});
    lines_->set_placeholder(text);
}

}  // namespace forkpoint::gui
