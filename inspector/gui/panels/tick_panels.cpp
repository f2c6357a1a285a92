#include "inspector/gui/panels/tick_panels.hpp"

#include <QBoxLayout>
#include <QToolButton>

#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/panels/widgets.hpp"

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
    QBoxLayout* layout = panel_layout(panel);
    RowsView* table = add_tick_table(layout, workspace, "passes", 2, &TickRows::passes);
    const auto replay = [&workspace](const Cell& cell) {
        if (cell.item) Q_EMIT workspace.pass_wanted(workspace.view()->tick.discarded.at(*cell.item));
    };
    QToolButton* show =
        tool_button("show_pass", "Show This Pass's State", "Replays the track up to a pass that a rollback threw away",
                    [=] { replay(*table->current_cell()); });
    add_controls(layout, {show});
    table->on_activated(replay);
    table->on_chosen([=](const Cell& cell) { show->setEnabled(cell.item.has_value()); });
    QObject::connect(&workspace, &Workspace::view_changed, show, [=] { show->setEnabled(false); });
    table->keep_text_whole();
    table->set_placeholder("No tick made this frame.");
    return panel;
}

}  // namespace forkpoint::gui
