#include "inspector/gui/panels/differences_panel.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QScrollBar>

#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/panels/widgets.hpp"

namespace forkpoint::gui {

DifferencesPanel::DifferencesPanel(Workspace& workspace)
    : workspace_(workspace), table_(new RowsView("differences", 3)), summary_(new SteadyLabel("differences_summary")) {
    auto* order = new QComboBox;
    order->setObjectName("differences_order");
    order->addItems({"Largest first", "Earliest first"});
    connect(order, &QComboBox::activated, this, [this](int index) {
        options_.earliest_first = index == 1;
        read();
    });
    auto* grouped = new QCheckBox("By member");
    grouped->setObjectName("differences_grouped");
    grouped->setChecked(options_.grouped);
    connect(grouped, &QCheckBox::clicked, this, [this](bool on) {
        options_.grouped = on;
        read();
    });
    QBoxLayout* layout = panel_layout(this);
    add_filters(layout);
    layout->addWidget(table_, 1);
    add_controls(layout, {summary_, grouped, order}, summary_);

    table_->on_chosen([this](const Cell& cell) {
        if (!cell.path.empty()) workspace_.reveal(cell.path, true);
    });
    const auto toggle = [this](const Cell& cell) {
        if (!cell.item) return;
        if (const std::string& group = groups_.at(*cell.item); options_.opened.erase(group) == 0)
            options_.opened.insert(group);
        read();
    };
    connect(table_, &QTreeView::clicked, this, [=, this](const QModelIndex& index) {
        if (index.column() == 0 && table_->current_cell()) toggle(*table_->current_cell());
    });
    table_
        ->addAction("Open or Close the Group", Qt::Key_Return, this,
                    [=, this] {
                        if (table_->current_cell()) toggle(*table_->current_cell());
                    })
        ->setShortcutContext(Qt::WidgetShortcut);

    // While the user scrubs, the cores are better spent on the frames.
    delay_.setSingleShot(true);
    delay_.setInterval(60);
    connect(&delay_, &QTimer::timeout, this, &DifferencesPanel::read);
    connect(&reader_, &Worker::failed, summary_, &SteadyLabel::set_text);
    connect(&workspace, &Workspace::view_changed, this, [this] {
        const FrameViewPtr& view = workspace_.view();
        if (isVisible() && !delay_.isActive() && (!view || view->frame != listed_)) delay_.start();
    });
    connect(&workspace, &Workspace::spread_changed, this, [this] {
        listed_.reset();
        if (isVisible()) delay_.start();
    });
    connect(&workspace, &Workspace::document_changed, table_, &RowsView::forget_widths);
}

void DifferencesPanel::add_filters(QBoxLayout* layout) {
    const auto filter = [this](const QString& name, const QString& hint,
                               const std::function<bool(const QString&)>& store) {
        auto* edit = new QLineEdit;
        edit->setObjectName(name);
        edit->setPlaceholderText(hint);
        edit->setClearButtonEnabled(true);
        connect(edit, &QLineEdit::textChanged, this, [=, this](const QString& text) {
            const bool understood = store(text.trimmed()) || text.trimmed().isEmpty();
            understood ? read() : summary_->set_text("“" + hint + "” takes a number.");
        });
        return edit;
    };
    QWidget* search = filter("differences_search", "Search paths", [this](const QString& text) {
        options_.search = text;
        return true;
    });
    QWidget* size = filter("differences_size", "At least apart", [this](const QString& text) {
        bool is_number = false;
        options_.least_size = text.toDouble(&is_number);
        return is_number;
    });
    QWidget* seen = filter("differences_seen", "Seen by frame", [this](const QString& text) {
        bool is_number = false;
        const Frame frame = text.toLongLong(&is_number);
        options_.seen_by = is_number ? std::optional(frame) : std::nullopt;
        return is_number;
    });
    for (QWidget* narrow : {size, seen}) narrow->setMaximumWidth(fontMetrics().horizontalAdvance("Seen by frame") + 36);
    add_controls(layout, {search, size, seen}, search);
}

void DifferencesPanel::read() {
    const FrameViewPtr view = workspace_.view();
    if (!isVisible() || !view) return show_list({});
    listed_ = view->frame;
    reader_.submit_next([this, states = view->states, frame = view->frame, spread = workspace_.spread(),
                         options = options_](const formats::Progress&) {
        return
            [this, differences = list_differences(*states, frame, spread.get(), options)] { show_list(differences); };
    });
}

void DifferencesPanel::show_list(const Differences& differences) {
    const int scrolled = table_->verticalScrollBar()->value();
    const bool was_on_a_group = table_->current_cell() && table_->current_cell()->item;
    groups_ = differences.groups;
    summary_->set_text(differences.summary);
    table_->set_placeholder(differences.summary);
    table_->set_rows(differences.rows);
    table_->select_quietly([&](const Cell& cell) {
        return cell.path == workspace_.selected() && cell.item.has_value() == was_on_a_group;
    });
    table_->doItemsLayout();
    table_->verticalScrollBar()->setValue(scrolled);
}

}  // namespace forkpoint::gui
