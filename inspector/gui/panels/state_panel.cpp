#include "inspector/gui/panels/state_panel.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollBar>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/models/state_model.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/rules_dialog.hpp"
#include "inspector/gui/panels/widgets.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {
namespace {

QString where_states_are(const Document& document, Frame frame) {
    std::optional<Frame> nearest;
    for (const TrackFacts& track : document.facts) {
        for (const FrameRange& range : track.states) {
            const Frame candidate = std::clamp(frame, range.first, range.last);
            if (!nearest || std::abs(candidate - frame) < std::abs(*nearest - frame)) nearest = candidate;
        }
    }
    if (!nearest) return "These tracks hold no states, so there are no fields to show.";
    const bool light = std::any_of(document.facts.begin(), document.facts.end(),
                                   [](auto& t) { return t.info.light || t.summary.thinned; });
    return QString("No state was kept for this frame; the nearest is %1.").arg(*nearest) +
           (light ? " Diagnose fills in the frames from the divergence on, and Replay Track shows all." : "");
}

bool has_no_state(const FrameView& view) {
    const auto& sides = view.tree->states().sides();
    return std::none_of(sides.begin(), sides.end(), [](const Side& side) { return side.state != nullptr; });
}

QString state_summary(const Document& document, const FrameView& view) {
    const FrameStates& states = view.tree->states();
    const auto& sides = states.sides();
    if (has_no_state(view)) return "No state at this frame.";
    if (view.tree->search_truncated()) return QString("Showing the first %1 matches.").arg(StateTree::most_matches);
    if (states.compared_count() < 2) {
        if (view.over_time) return "One frame has no state.";
        if (!document.refusal.isEmpty()) return "Not compared.";
        return sides.size() == 1 ? "One track: nothing to compare." : "No two final states to compare.";
    }
    const detail::StateDiff& diff = states.diff();
    if (diff.fields.empty()) return view.over_time ? "Nothing changed." : "✓ The states agree.";
    const QString count = (diff.truncated ? "Over " : "") + shown(analysis::counted(std::ssize(diff.fields), "field"));
    if (view.over_time) return count + " changed.";
    return count + (diff.fields.size() == 1 ? " differs." : " differ.");
}

}  // namespace

StatePanel::StatePanel(Workspace& workspace)
    : workspace_(workspace),
      model_(new StateModel(this)),
      tree_(new PanelView("state", 1)),
      values_(new RowsView("values", 1)),
      search_(new QLineEdit),
      differences_only_(new QCheckBox("Differences only")),
      against_(new QComboBox),
      summary_(new SteadyLabel("state_summary")) {
    tree_->setModel(model_);
    tree_->setIndentation(14);
    values_->setHeaderHidden(true);
    values_->setFont(code_font());
    values_->keep_text_whole();
    values_->setSelectionMode(QAbstractItemView::NoSelection);
    values_->setFocusPolicy(Qt::NoFocus);
    add_toolbar();
    add_row_actions();

    const auto remember = [this](const QModelIndex& index, bool open) {
        if (!updating_) workspace_.set_row_open(StateModel::node_at(index).field.path, open);
    };
    connect(tree_, &QTreeView::expanded, this, [=](const QModelIndex& index) { remember(index, true); });
    connect(tree_, &QTreeView::collapsed, this, [=](const QModelIndex& index) { remember(index, false); });
    connect(tree_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (updating_ || !index.isValid()) return;
        workspace_.select(StateModel::node_at(index).field.path);
        values_->forget_widths();
        show_values();
    });
    connect(&workspace, &Workspace::document_changed, this, &StatePanel::show_document);
    connect(&workspace, &Workspace::view_changed, this, &StatePanel::show_view);
    connect(&workspace, &Workspace::revealing, this, [this] {
        const QSignalBlocker quiet(search_);
        search_->clear();
        scroll_to_selection_ = true;
    });
}

void StatePanel::start_search() {
    search_->setFocus();
    search_->selectAll();
}

void StatePanel::ask_who_wrote() {
    if (workspace_.selected().empty() || !workspace_.view()) return Q_EMIT workspace_.remarked("Select a field first.");
    const Document& document = *workspace_.document();
    const std::span peers = std::span(document.facts).first(document.from_files);
    const std::vector<std::string>& suspects = document.comparison().verdict.suspects;
    const auto suspect = std::ranges::find(peers, suspects.empty() ? "" : suspects.front(), &TrackFacts::raw_name);
    std::size_t track = suspect == peers.end() ? 0 : static_cast<std::size_t>(suspect - peers.begin());

    const std::vector<Side>& sides = workspace_.view()->tree->states().sides();
    if (const int column = tree_->currentIndex().column(); column > 0 && column <= std::ssize(sides)) {
        const std::size_t chosen =
            document.facts.at(sides[column - 1].track).replay_of.value_or(sides[column - 1].track);
        if (chosen < peers.size()) track = chosen;
    }
    Q_EMIT workspace_.writers_wanted(track);
}

void StatePanel::add_toolbar() {
    search_->setObjectName("search");
    search_->setPlaceholderText("Search paths and values");
    search_->setClearButtonEnabled(true);
    connect(search_, &QLineEdit::textChanged, &workspace_, &Workspace::set_search);
    differences_only_->setObjectName("differences_only");
    connect(differences_only_, &QCheckBox::clicked, &workspace_, &Workspace::set_differences_only);

    against_->setObjectName("against");
    against_->setToolTip("What to compare");
    against_->setPlaceholderText("A discarded pass");
    against_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    against_->setMinimumContentsLength(12);
    connect(against_, &QComboBox::activated, this, [this](int index) {
        workspace_.set_over_time(index == 0 ? std::nullopt : std::optional<std::size_t>(index - 1));
    });
    auto* format = new QComboBox;
    format->setObjectName("format");
    format->addItems({"Decimal", "Hex", "Bits"});
    connect(format, &QComboBox::activated, this, [this](int i) {
        model_->set_format(static_cast<NumberFormat>(i));
        tree_->fit_columns();
        show_values();
    });

    QBoxLayout* layout = panel_layout(this);
    add_controls(layout, {search_, differences_only_}, search_);
    layout->addWidget(tree_, 1);
    layout->addWidget(values_);
    add_controls(layout, {summary_, against_, format}, summary_);
}

void StatePanel::add_row_actions() {
    const auto add = [this](const QString& name, const QString& text, const std::function<void()>& act) {
        QAction* action = tree_->addAction(text, this, act);
        action->setObjectName(name);
        action->setShortcutContext(Qt::WidgetShortcut);
        return action;
    };
    QAction* who_wrote = add("row_who_wrote", "&Who Wrote This?", [this] { ask_who_wrote(); });
    const QList<QAction*> for_fields{
        add("copy_path", "Copy &Path",
            [this] { QGuiApplication::clipboard()->setText(QString::fromStdString(workspace_.selected())); }),
        add("copy_value", "Copy &Value",
            [this] { QGuiApplication::clipboard()->setText(tree_->currentIndex().data().toString()); }),
        add("ignore_field", "&Ignore This Field", [this] { ignore_field(false); }),
        add("ignore_everywhere", "Ignore It in &Every Element", [this] { ignore_field(true); }),
    };
    for_fields[0]->setShortcut(QKeySequence::Copy);
    add("row_rules", "Comparison &Rules…", [this] { edit_rules(workspace_, this); });
    tree_->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(&workspace_, &Workspace::selection_changed, this, [this, for_fields, who_wrote] {
        const std::string& path = workspace_.selected();
        for (QAction* action : {who_wrote, for_fields[0], for_fields[2]}) action->setEnabled(!path.empty());
        for_fields[3]->setEnabled(path.find('[') != std::string::npos);
    });
}

void StatePanel::ignore_field(bool in_every_element) {
    const std::string& path = workspace_.selected();
    detail::DiffOptions rules = workspace_.document()->sources.rules;
    rules.ignore.push_back(in_every_element ? detail::general_path(path) : path);
    workspace_.set_rules(rules);
}

void StatePanel::show_document() {
    const ViewRequest& request = workspace_.request();
    const QSignalBlocker quiet(search_);
    search_->setText(request.tree.search);
    differences_only_->setChecked(request.tree.differences_only);
    tree_->forget_widths();
    against_->clear();
    against_->addItem("Between tracks");
    for (const TrackFacts& track : workspace_.document()->facts) against_->addItem(track.name + ": frame before");
}

void StatePanel::show_view() {
    const QScopedValueRollback guard(updating_, true);
    const FrameViewPtr view = workspace_.view();
    const int scrolled = tree_->verticalScrollBar()->value();
    const int column = std::max(0, tree_->currentIndex().column());
    model_->set_view(view);
    const QString summary = view ? state_summary(*workspace_.document(), *view) : "";
    summary_->set_text(summary);
    values_->set_placeholder(view && has_no_state(*view) ? where_states_are(*workspace_.document(), view->frame)
                                                         : "Select a field to see its values in full.");
    tree_->set_placeholder(!view || search_->text().isEmpty() ? summary
                           : differences_only_->isChecked()   ? "No differing field matches the search."
                                                              : "Nothing matches the search.");
    const ViewRequest& request = workspace_.request();
    against_->setCurrentIndex(request.discarded   ? -1
                              : request.over_time ? static_cast<int>(*request.over_time) + 1
                                                  : 0);
    if (!view) return show_values();
    for (const StateNode* node : view->tree->open_nodes()) tree_->expand(model_->index_of(*node));

    // Stepping must leave the tree where the user scrolled it.
    const QModelIndex selected = model_->find(workspace_.selected());
    tree_->doItemsLayout();
    tree_->setAutoScroll(false);
    tree_->setCurrentIndex(selected.siblingAtColumn(std::min(column, model_->columnCount() - 1)));
    tree_->setAutoScroll(true);
    tree_->verticalScrollBar()->setValue(scrolled);
    if (std::exchange(scroll_to_selection_, false)) tree_->scrollTo(selected, QAbstractItemView::PositionAtCenter);
    tree_->fit_columns();
    show_values();
}

void StatePanel::show_values() {
    constexpr int most_lines = 5;
    const QModelIndex field = tree_->currentIndex();
    Rows table{{"Track", "Value"}};
    for (int column = 1; field.isValid() && column < model_->columnCount(); ++column) {
        const Tone tone = model_->tone_of(StateModel::node_at(field), column);
        table.rows.push_back({{{model_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString(), Tone::muted},
                               {field.siblingAtColumn(column).data().toString(),
                                tone == Tone::first_mismatch ? Tone::diverged : Tone::plain}}});
    }
    values_->setFixedHeight(std::clamp(model_->columnCount() - 1, 2, most_lines) * values_->row_height() + 4 +
                            values_->horizontalScrollBar()->sizeHint().height());
    values_->set_rows(std::move(table));
}

}  // namespace forkpoint::gui
