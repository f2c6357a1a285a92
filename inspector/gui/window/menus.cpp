#include <QActionGroup>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/editor.hpp"
#include "inspector/gui/panels/history_panel.hpp"
#include "inspector/gui/panels/replay_panel.hpp"
#include "inspector/gui/panels/rules_dialog.hpp"
#include "inspector/gui/panels/scene_view.hpp"
#include "inspector/gui/panels/source_panel.hpp"
#include "inspector/gui/panels/state_panel.hpp"
#include "inspector/gui/panels/timeline.hpp"
#include "inspector/gui/window/dock_area.hpp"
#include "inspector/gui/window/main_window.hpp"
#include "inspector/gui/window/recent.hpp"
#include "inspector/gui/window/scene_dialog.hpp"
#include "inspector/gui/window/transport.hpp"
#include "inspector/gui/window/triage_page.hpp"

namespace forkpoint::gui {

QAction* MainWindow::add_command(QMenu* menu, const QString& name, const QString& text, const QString& keys,
                                 const std::function<void()>& act) {
    QAction* action = menu->addAction(text, QKeySequence(keys), this, act);
    action->setObjectName(name);
    needing_document_ << action;
    return action;
}

void MainWindow::add_file_menu() {
    QMenu* menu = menuBar()->addMenu("&File");
    menu->addAction("&Open…", QKeySequence::Open, this, [this] { choose_files(false); })->setObjectName("open");
    menu->addAction("Open &Logs…", QKeySequence("Ctrl+L"), this,
                    [this] { open_logs(workspace_.document() ? workspace_.document()->sources : defaults_); })
        ->setObjectName("open_logs");
    menu->addAction("Open &Triage Result…", this, [this] { choose_triage(); })->setObjectName("open_triage");
    QMenu* recent = menu->addMenu("Open &Recent");
    recent->setObjectName("recent_menu");
    connect(recent, &QMenu::aboutToShow, this, [=, this] {
        recent->clear();
        for (const Sources& sources : recent_comparisons()) {
            recent->addAction(menu_text(comparison_name(sources)), this, [=, this] { workspace_.open(sources); });
        }
        if (recent->isEmpty()) recent->addAction("None yet")->setEnabled(false);
    });
    add_command(menu, "add_files", "&Add to Comparison…", "Ctrl+Shift+O", [this] { choose_files(true); });
    QMenu* remove = menu->addMenu("Re&move Track");
    remove->setObjectName("remove_menu");
    needing_document_ << remove->menuAction();
    connect(&workspace_, &Workspace::document_changed, remove, [=, this] {
        const Document& document = *workspace_.document();
        remove->clear();
        for (std::size_t i = 0; i < document.facts.size(); ++i) {
            QAction* action =
                remove->addAction(menu_text(document.facts[i].name), this, [=, this] { workspace_.remove_track(i); });
            action->setObjectName("remove " + document.facts[i].name);
            action->setEnabled(i > 0 || document.from_files > 1);
        }
    });
    add_command(menu, "reload", "Reloa&d", "F5", [this] { workspace_.reload(); });
    menu->addSeparator();
    add_command(menu, "copy_verdict", "Copy &Verdict as Markdown", "Ctrl+Shift+C", [this] { copy_verdict(); });
    add_command(menu, "export_report", "&Export Report…", "Ctrl+E", [this] { export_file(false); });
    add_command(menu, "export_cut", "Export &Cut-Down File…", "Ctrl+Shift+E", [this] { export_file(true); });
    menu->addSeparator();
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::add_go_menu() {
    QMenu* menu = menuBar()->addMenu("&Go");
    transport_ = new Transport(workspace_, menu);
    addToolBar(transport_);
    needing_document_ << menu->actions();
    menu->addSeparator();
    add_command(menu, "find", "F&ind Field", "Ctrl+F", [this] {
        DockArea::bring_up(docks_->state);
        docks_->state->start_search();
    });
    add_command(menu, "key_rollback", "The &Rollback That Matters", "Alt+R", [this] {
        const std::vector<KeyRollback>& rollbacks = workspace_.document()->judgement().rollbacks;
        if (rollbacks.empty())
            return Q_EMIT workspace_.remarked(
                "No rollback ran the guilty tick again, and none is shown to do the damage.");
        workspace_.set_frame(rollbacks.front().to + 1);
        DockArea::bring_up(findChild<QWidget*>("passes"));
    });
    QAction* triage = menu->addAction("The &Triage List", QKeySequence("Ctrl+T"), this, [this] { show_page(triage_); });
    triage->setObjectName("show_triage");
    triage->setEnabled(false);
    add_command(menu, "previous_change", "Field's Previous &Change", "Alt+Left",
                [this] { docks_->history->go_to_previous_change(); });
    add_command(menu, "field_divergence", "Field's Fir&st Divergence", "Alt+Shift+Home",
                [this] { docks_->history->go_to_first_divergence(); });
}

void MainWindow::add_analyse_menu() {
    QMenu* menu = menuBar()->addMenu("&Analyse");
    add_command(menu, "show_evidence", "&Evidence", "Ctrl+I", [this] { DockArea::bring_up(docks_->evidence); });
    add_command(menu, "show_line", "The Verdict's &Line", "Ctrl+J", [this] { show_line(); });
    add_command(menu, "who_wrote", "&Who Wrote This?", "Ctrl+B", [this] { docks_->state->ask_who_wrote(); });
    menu->addSeparator();
    add_command(menu, "diagnose", "&Diagnose", "Ctrl+D", [this] {
        DockArea::bring_up(docks_->replay);
        docks_->replay->diagnose();
    });
    add_command(menu, "replay", "&Replay…", "Ctrl+R", [this] { DockArea::bring_up(docks_->replay); });
    add_command(menu, "verify", "&Verify", {}, [this] {
        DockArea::bring_up(docks_->replay);
        docks_->replay->verify();
    });
    add_command(menu, "shrink", "S&hrink…", {}, [this] {
        DockArea::bring_up(docks_->replay);
        docks_->replay->shrink();
    });
    menu->addSeparator();
    add_command(menu, "rules", "Comparison R&ules…", {}, [this] { edit_rules(workspace_, this); });
    add_command(menu, "source_folder", "&Source Folder…", {}, [this] { docks_->source->choose_folder(); });
    add_command(menu, "set_up_scene", "Set Up the S&cene…", {}, [this] {
        DockArea::bring_up(docks_->scene);
        (new SceneDialog(workspace_, project_, this))->open();
    });
    menu->addAction("Ed&itor…", this, [this] { choose_editor(this); })->setObjectName("choose_editor");
}

void MainWindow::add_view_menu() {
    QMenu* menu = menuBar()->addMenu("&View");
    add_command(menu, "zoom_in", "Zoom &In", {}, [this] {
        docks_->timeline->zoom(2);
    })->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    add_command(menu, "zoom_out", "Zoom &Out", "Ctrl+-", [this] { docks_->timeline->zoom(0.5); });
    add_command(menu, "zoom_fit", "Show &All Frames", "Ctrl+0", [this] { docks_->timeline->fit(); });
    menu->addSeparator();
    QMenu* panels = menu->addMenu("&Panels");
    docks_->fill_menu(panels);
    needing_document_ << panels->menuAction();
    add_command(menu, "reset_layout", "&Reset Layout", {}, [this] { docks_->reset_layout(); });
    menu->addSeparator();
    auto* themes = new QActionGroup(this);
    for (const Theme theme : {Theme::light, Theme::dark}) {
        const QString name = theme == Theme::dark ? "dark" : "light";
        QAction* action = menu->addAction(theme == Theme::dark ? "&Dark" : "&Light", this, [=] {
            QSettings().setValue("theme", name);
            apply_theme(theme);
        });
        action->setObjectName(name);
        action->setCheckable(true);
        action->setChecked(theme == current_theme());
        themes->addAction(action);
    }
}

void MainWindow::add_help_menu() {
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction("&Mouse and Symbols", QKeySequence::HelpContents, this, [this] {
        QMessageBox::information(
            this, "Mouse and Symbols",
            "In the timeline and the scene, the wheel zooms at the pointer and a right-drag pans. A click or drag in "
            "the timeline or the plot moves the current frame. Right-click a field to copy it, ignore it or ask who "
            "wrote it.\n\n"
            "A lane's band is green where the tracks agree, red with ≠ where they have diverged, hatched in a gap, "
            "dotted where frames are not final, and grey where no other track has them. ✗ marks a peer or a rollback "
            "that is shown to be at fault. Under the band, ! is an alarm, + a "
            "join, − a leave, ↻ a resync, and Σ the first frame at which the game's own checksums differ.\n\n"
            "Further down, bars are rollbacks, over the frames that they ran again, dashes are input changes, dots are "
            "events, and × is a "
            "cancelled event. Inside the tick, ⚑ is a checkpoint.");
    });
    menu->addAction("&About", this, [this] {
        QMessageBox::about(this, "About", "Forkpoint Inspector " + shown(version()) + "\nMIT licence. Built with Qt.");
    });
}

}  // namespace forkpoint::gui
