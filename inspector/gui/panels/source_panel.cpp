#include "inspector/gui/panels/source_panel.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QSettings>
#include <QToolButton>

#include "inspector/gui/data/source_excerpt.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/editor.hpp"
#include "inspector/gui/panels/widgets.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {

SourcePanel::SourcePanel(Workspace& workspace)
    : workspace_(workspace),
      title_(new SteadyLabel("source_title")),
      doubt_(plain_label("source_doubt")),
      lines_(new RowsView("source", 1)),
      edit_(tool_button("open_in_editor", "Open in Editor", "Analyse > Editor chooses which",
                        [this] { open_in_editor(workspace_, this, file_, site_->line); })),
      folder_(QSettings().value("source_folder").toString()) {
    QWidget* choose = tool_button({}, "Folder…", "Choose the root of the game's source", [this] { choose_folder(); });
    lines_->setFont(code_font());
    lines_->setHeaderHidden(true);
    lines_->keep_text_whole();
    QBoxLayout* layout = panel_layout(this);
    add_controls(layout, {title_, edit_, choose}, title_);
    layout->addWidget(doubt_);
    doubt_->setMargin(4);
    doubt_->hide();
    layout->addWidget(lines_, 1);

    connect(&reader_, &Worker::failed, this, &SourcePanel::show_message);
    connect(&workspace, &Workspace::site_chosen, this, [this](const detail::Site& site) { show_site(site); });
    connect(&workspace, &Workspace::blame_changed, this, [this, &workspace](bool asked_for) {
        const Rows& places = workspace.blame().places;
        const auto& location = workspace.document()->comparison().verdict.location;
        const detail::SitePtr written = asked_for && places.focus ? places.rows[*places.focus].cells[0].site : nullptr;
        if (written) site_ = *written;
        if (!asked_for) site_ = location && !location->file.empty() ? std::optional(site_of(*location)) : std::nullopt;
        shows_writes_ = asked_for;
        read();
    });
    connect(&workspace, &Workspace::frame_changed, this, [this] { shows_writes_ = false; });
    connect(&workspace, &Workspace::view_changed, this, [this, &workspace] {
        const FrameViewPtr& view = workspace.view();
        if (!view || shows_writes_) return;
        // A traced line says more about the guilty tick than the record that followed from it.
        const analysis::Comparison& comparison = workspace.document()->comparison();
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
    ask_for_folder(this, "Root of the Game's Source", folder_, [this](const QString& folder) {
        QSettings().setValue("source_folder", folder);
        set_folder(folder);
    });
}

void SourcePanel::show_site(const std::optional<detail::Site>& site) {
    if (std::exchange(site_, site) != site) read();
}

void SourcePanel::read() {
    reader_.cancel();
    edit_->setEnabled(false);
    title_->set_text(site_ ? shown(analysis::describe(analysis::location_of(*site_))) : "");
    if (!site_) {
        const DocumentPtr& document = workspace_.document();
        return show_message(
            document && document->judgement().wants_diagnosis
                ? "Diagnose finds the line. Or select a query, draw, checkpoint or event to see its own."
                : "Select a query, draw, checkpoint or event to see its source line.");
    }
    if (folder_.isEmpty()) return show_message("Choose the folder of the game's source to see this line.");
    reader_.submit([this, folder = folder_, site = *site_, document = workspace_.document(), frame = workspace_.frame(),
                    remarks = workspace_.blame().remarks](const formats::Progress&) {
        return [this, source = view_source(*document, frame, folder, site, remarks)] {
            file_ = source.file;
            edit_->setEnabled(true);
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
