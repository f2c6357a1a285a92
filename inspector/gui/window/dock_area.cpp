#include "inspector/gui/window/dock_area.hpp"

#include <QDockWidget>
#include <QMenu>
#include <QScrollArea>
#include <QSettings>
#include <QTabWidget>
#include <QTimer>

#include "core/state/outline.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/panels/clock_view.hpp"
#include "inspector/gui/panels/differences_panel.hpp"
#include "inspector/gui/panels/evidence_panel.hpp"
#include "inspector/gui/panels/history_panel.hpp"
#include "inspector/gui/panels/replay_panel.hpp"
#include "inspector/gui/panels/scene_view.hpp"
#include "inspector/gui/panels/source_panel.hpp"
#include "inspector/gui/panels/spread_view.hpp"
#include "inspector/gui/panels/state_panel.hpp"
#include "inspector/gui/panels/tick_panels.hpp"
#include "inspector/gui/panels/timeline.hpp"
#include "inspector/gui/panels/verdict_panels.hpp"

namespace forkpoint::gui {
namespace {

/// Raise it when docks are added or renamed, so that an older saved layout is dropped.
constexpr int layout_version = 2;

QWidget* scrolling(QWidget* panel) {
    auto* area = new QScrollArea;
    area->setWidget(panel);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    return area;
}

}  // namespace

DockArea::DockArea(Workspace& workspace)
    : timeline(new Timeline(workspace)),
      state(new StatePanel(workspace)),
      evidence(new EvidencePanel(workspace)),
      source(new SourcePanel(workspace)),
      history(new HistoryPanel(workspace)),
      replay(new ReplayPanel(workspace)),
      scene(new SceneView(workspace)),
      blame(make_blame_panel(workspace)),
      clock_(new ClockView(workspace)),
      differences_(new DifferencesPanel(workspace)),
      spread_(new SpreadView(workspace)),
      workspace_(workspace) {
    setWindowFlags(Qt::Widget);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks | GroupedDragging);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    title_check_.setSingleShot(true);
    connect(&title_check_, &QTimer::timeout, this, &DockArea::suit_title_bars);
    add_dock("Timeline", scrolling(timeline));
    add_dock("Wall Clock", scrolling(clock_));
    add_dock("State", state);
    add_dock("Differences", differences_);
    add_dock("Evidence", evidence);
    add_dock("Experiments", make_experiments_panel(workspace));
    add_dock("Replay", scrolling(replay));
    add_dock("Inside the Tick", make_records_panel(workspace));
    add_dock("Passes", make_passes_panel(workspace));
    add_dock("Blame", blame);
    add_dock("Source", source);
    add_dock("Scene", scene);
    add_dock("Field History", history);
    add_dock("Spread", spread_);

    connect(&workspace, &Workspace::revealing, this, [this](bool quietly) {
        if (!quietly) dock("State")->raise();
    });
    connect(&workspace, &Workspace::site_chosen, this, [this] { bring_up(source); });
    connect(&workspace, &Workspace::cause_named, this, [this] {
        bring_up(evidence);
        const auto& location = workspace_.document()->comparison().verdict.location;
        if (location && location->how != analysis::How::record) bring_up(blame);
    });
    connect(&workspace, &Workspace::blame_changed, this, [this](bool asked_for) {
        if (asked_for) bring_up(blame);
    });
    connect(replay, &ReplayPanel::wants_attention, this, [this] { bring_up(replay); });
    connect(&workspace, &Workspace::document_changed, this, [this] {
        const std::size_t lanes = workspace_.document()->facts.size();
        if (std::exchange(lanes_, lanes) != lanes && laid_out_) fit_timeline();
        if (laid_out_) suit_the_document();
    });
}

void DockArea::bring_up(QWidget* panel) {
    while (!qobject_cast<QDockWidget*>(panel)) panel = panel->parentWidget();
    panel->show();
    panel->raise();
}

bool DockArea::busy() const {
    return timeline->busy() || clock_->busy() || differences_->busy() || source->busy() || scene->busy() ||
           history->busy() || spread_->busy() || replay->runner().busy();
}

void DockArea::fill_menu(QMenu* menu) const {
    for (QDockWidget* each : docks_) menu->addAction(each->toggleViewAction());
}

void DockArea::reset_layout() {
    for (QDockWidget* each : docks_) {
        each->setFloating(false);
        removeDockWidget(each);
    }
    const auto split = [this](const QString& first, const QString& second, Qt::Orientation direction) {
        splitDockWidget(dock(first), dock(second), direction);
    };
    addDockWidget(Qt::LeftDockWidgetArea, dock("Timeline"));
    for (QDockWidget* each : docks_) each->show();
    split("Timeline", "State", Qt::Vertical);
    split("State", "Inside the Tick", Qt::Horizontal);
    split("Inside the Tick", "Scene", Qt::Horizontal);
    split("Inside the Tick", "Source", Qt::Vertical);
    split("Scene", "Field History", Qt::Vertical);
    // A tall window has room to show the passes beside the records.
    const bool is_tall = height() > 800;
    if (is_tall) split("Inside the Tick", "Passes", Qt::Vertical);
    const auto stack = [this](const QString& front, const QStringList& behind) {
        for (const QString& title : behind) tabifyDockWidget(dock(front), dock(title));
        dock(front)->raise();
    };
    stack("Timeline", {"Wall Clock"});
    stack("State", {"Differences", "Evidence", "Experiments", "Replay"});
    stack("Inside the Tick", is_tall ? QStringList{"Blame"} : QStringList{"Passes", "Blame"});
    stack("Field History", {"Spread"});

    fit_timeline();
    const auto share = [this](int percent) { return width() * percent / 100; };
    resizeDocks({dock("State"), dock("Source"), dock("Scene")}, {share(37), share(35), share(28)}, Qt::Horizontal);
    if (is_tall) {
        resizeDocks({dock("Inside the Tick"), dock("Passes"), dock("Source")},
                    {height() * 32 / 100, height() * 20 / 100, height() * 32 / 100}, Qt::Vertical);
    }
    usual_layout_.clear();
    QTimer::singleShot(0, this, &DockArea::suit_the_document);
}

void DockArea::suit_the_document() {
    const DocumentPtr& document = workspace_.document();
    const bool is_text = document && detail::is_of_lines(document->facts.front().info.state_schema);
    if (is_text != usual_layout_.isEmpty()) return;
    if (!is_text) return void(restoreState(std::exchange(usual_layout_, {}), layout_version));
    usual_layout_ = saveState(layout_version);
    for (const char* title : {"Inside the Tick", "Passes", "Blame", "Source", "Scene", "Replay", "Experiments",
                              "Differences", "Spread", "Wall Clock"})
        dock(title)->hide();
    resizeDocks({dock("State"), dock("Field History")}, {width() * 4 / 5, width() / 5}, Qt::Horizontal);
}

void DockArea::save_layout() const {
    if (!laid_out_) return;
    QSettings().setValue("layout", usual_layout_.isEmpty() ? saveState(layout_version) : usual_layout_);
    QSettings().setValue("layout_lanes", qulonglong{lanes_});
}

void DockArea::showEvent(QShowEvent* /*event*/) {
    if (std::exchange(laid_out_, true)) return;
    reset_layout();
    restoreState(QSettings().value("layout").toByteArray(), layout_version);
    if (QSettings().value("layout_lanes", qulonglong{lanes_}).toULongLong() != lanes_) {
        QTimer::singleShot(0, this, &DockArea::fit_timeline);  // The restored sizes take effect first.
    }
}

void DockArea::add_dock(const QString& title, QWidget* panel) {
    auto* made = new QDockWidget(title, this);
    made->setObjectName(title);
    made->setWidget(panel);
    docks_.push_back(made);
    connect(made, &QDockWidget::dockLocationChanged, &title_check_, qOverload<>(&QTimer::start));
    for (const auto changed : {&QDockWidget::topLevelChanged, &QDockWidget::visibilityChanged}) {
        connect(made, changed, &title_check_, qOverload<>(&QTimer::start));
    }
}

void DockArea::suit_title_bars() {
    // Qt leaves the bars of an earlier layout lying across the panels.
    for (QTabBar* bar : findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
        bar->setDrawBase(false);
        if (bar->count() == 0) bar->hide();
    }
    for (QDockWidget* each : docks_) {
        const bool has_tab =
            !each->isFloating() && std::ranges::any_of(tabifiedDockWidgets(each), [](QDockWidget* other) {
                return other->toggleViewAction()->isChecked();
            });
        if (has_tab == (each->titleBarWidget() != nullptr)) continue;
        const std::unique_ptr<QWidget> old(each->titleBarWidget());
        each->setTitleBarWidget(has_tab ? new QWidget : nullptr);
    }
}

QDockWidget* DockArea::dock(const QString& title) const {
    return findChild<QDockWidget*>(title, Qt::FindDirectChildrenOnly);
}

void DockArea::fit_timeline() {
    constexpr int title_bar = 28;
    const int wanted = std::min(LaneLayout().top_of(lanes_) + title_bar, height() * 35 / 100);
    resizeDocks({dock("Timeline"), dock("State")}, {wanted, height() - wanted}, Qt::Vertical);
}

}  // namespace forkpoint::gui
