#include "inspector/gui/panels/verdict_panels.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QToolButton>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/panels/widgets.hpp"
#include "inspector/report/document.hpp"
#include "inspector/run/api_names.hpp"

namespace forkpoint::gui {
namespace {

Rows experiment_rows(const analysis::Comparison& comparison) {
    const analysis::report::Table grid = analysis::report::experiments_grid(comparison);
    Rows rows;
    for (const std::string& title : grid.header) rows.header << shown(title);
    for (const analysis::report::Row& row : grid.rows) {
        std::vector<Cell>& cells = rows.rows.emplace_back().cells;
        for (const analysis::report::Cell& cell : row.cells) {
            const auto* run = std::get_if<analysis::report::ExperimentIndex>(&cell.link);
            cells.push_back({(cell.odd ? "≠ " : "") + shown(cell.text), cell.odd ? Tone::first_mismatch
                                                                        : cell.tone == analysis::report::Tone::faint
                                                                            ? Tone::muted
                                                                            : Tone::plain});
            if (run) cells.back().item = static_cast<std::size_t>(*run);
        }
    }
    return rows;
}

class ExperimentsPanel : public QWidget {
public:
    explicit ExperimentsPanel(Workspace& workspace) : workspace_(workspace) {
        grid_->setSelectionBehavior(QAbstractItemView::SelectItems);
        grid_->setAllColumnsShowFocus(false);
        outcome_->setMargin(4);
        QBoxLayout* layout = panel_layout(this);
        layout->addWidget(grid_, 1);
        layout->addWidget(outcome_);
        add_controls(layout, {open_, copy_, debug_});
        grid_->on_chosen([this](const Cell& cell) { choose(cell.item); });
        grid_->on_activated([&workspace](const Cell& cell) {
            if (cell.item) Q_EMIT workspace.experiment_wanted(*cell.item);
        });
        connect(&workspace, &Workspace::verdict_changed, this, [this] {
            const Judgement& judgement = workspace_.document()->judgement();
            grid_->set_placeholder(judgement.wants_diagnosis ? "Diagnose runs the experiments."
                                                             : "No experiment was needed.");
            grid_->forget_widths();
            grid_->set_rows(experiment_rows(judgement.comparison));
            choose({});
        });
    }

private:
    const analysis::Diagnosis& diagnosis() const { return workspace_.document()->comparison(); }

    void choose(std::optional<std::size_t> experiment) {
        chosen_ = experiment.value_or(0);
        const bool any = !diagnosis().verdict.experiments.empty();
        outcome_->setText(experiment ? shown(diagnosis().verdict.experiments.at(chosen_).outcome)
                          : any      ? "Each cell is a replay. A double click adds it to the comparison."
                                     : "");
        for (QWidget* button : {open_, copy_}) button->setEnabled(experiment.has_value());
        debug_->setEnabled(
            experiment && diagnosis().first_diverging_frame > 0 &&
            analysis::api_names(workspace_.document()->facts[diagnosis().log.at(chosen_).run.track].info).is_native);
    }

    void copy(const std::string& command) {
        QGuiApplication::clipboard()->setText(QString::fromStdString(command));
        Q_EMIT workspace_.remarked("Copied: " + shown(command));
    }

    void copy_for_debugger() {
        const Document& document = *workspace_.document();
        const Frame tick = diagnosis().proof ? diagnosis().proof->tick : *diagnosis().first_diverging_frame - 1;
        copy(analysis::replay_command_line(document.recorded_tracks(),
                                           analysis::under_debugger(diagnosis().log.at(chosen_).run, tick),
                                           document.sources.rules));
    }

    Workspace& workspace_;
    std::size_t chosen_ = 0;
    RowsView* grid_ = new RowsView("experiments", 1);
    QLabel* outcome_ = plain_label("experiment_outcome");
    QWidget* open_ = tool_button("open_experiment", "Open Replay", "Runs it again, and adds it to the comparison",
                                 [this] { Q_EMIT workspace_.experiment_wanted(chosen_); });
    QWidget* copy_ = tool_button("copy_experiment", "Copy Command", "For a shell",
                                 [this] { copy(diagnosis().verdict.experiments.at(chosen_).command); });
    QWidget* debug_ = tool_button("copy_debugger", "Copy gdb Command", "The same run, stopped before the guilty tick",
                                  [this] { copy_for_debugger(); });
};

}  // namespace

QWidget* make_blame_panel(Workspace& workspace) {
    auto* panel = new QWidget;
    QLabel* headline = plain_label("blame_headline");
    headline->setMargin(4);
    auto* places = new RowsView("blame", 1);
    places->setHeaderHidden(true);
    places->on_site_chosen([&workspace](const detail::Site& site) { Q_EMIT workspace.site_chosen(site); });
    QBoxLayout* layout = panel_layout(panel);
    layout->addWidget(headline);
    layout->addWidget(places, 1);
    QObject::connect(&workspace, &Workspace::blame_changed, panel, [=, &workspace](bool asked_for) {
        const Blame& blame = workspace.blame();
        headline->setText(blame.headline);
        headline->setVisible(!blame.headline.isEmpty());
        places->set_placeholder(asked_for ? ""
                                          : QString(workspace.document()->judgement().wants_diagnosis
                                                        ? "Diagnose finds the line and the variable. "
                                                        : "") +
                                                "Right-click a field to ask who wrote it.");
        places->forget_widths();
        places->set_rows(blame.places);
    });
    return panel;
}

QWidget* make_experiments_panel(Workspace& workspace) {
    return new ExperimentsPanel(workspace);
}

}  // namespace forkpoint::gui
