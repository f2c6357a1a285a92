#include "inspector/gui/models/state_model.hpp"

#include <QColor>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/report/document.hpp"

namespace forkpoint::gui {
namespace {

/// Leaves the colour to the odd ones out, where there are any.
bool is_with_majority(const StateNode& node, const std::vector<Side>& sides, std::size_t side) {
    if (!node.digests.empty()) return false;
    const detail::Value& own = node.field.sides[side];
    int votes = 0;
    int votes_alike = 0;
    bool any_differs = false;
    for (std::size_t other = 0; other < sides.size(); ++other) {
        if (!sides[other].compared || !sides[other].state) continue;
        const detail::Value& value = node.field.sides[other];
        const bool alike = own && value ? std::ranges::equal(own.bytes(), value.bytes()) : !own && !value;
        any_differs = any_differs || !alike;
        if (!sides[other].votes) continue;
        ++votes;
        if (alike) ++votes_alike;
    }
    return any_differs && votes_alike >= 2 && 2 * votes_alike > votes;
}

}  // namespace

QString value_text(const detail::Value& value, NumberFormat format) {
    if (format == NumberFormat::decimal || !value.number()) return shown(value.text());
    const auto width = static_cast<qsizetype>(value.width());
    if (format == NumberFormat::hex) return "0x" + QString::number(value.bits(), 16).rightJustified(2 * width, '0');
    QString bits = QString::number(value.bits(), 2).rightJustified(8 * width, '0');
    for (qsizetype at = bits.size() - 8; at > 0; at -= 8) bits.insert(at, ' ');
    return bits;
}

void StateModel::set_view(FrameViewPtr view) {
    beginResetModel();
    view_.swap(view);
    endResetModel();
}

void StateModel::set_format(NumberFormat format) {
    format_ = format;
    // A change of more than one cell makes a view repaint all that it shows, nested rows included.
    if (rowCount() > 0) Q_EMIT dataChanged(index(0, 1), index(rowCount() - 1, columnCount() - 1));
}

const StateNode& StateModel::node_at(const QModelIndex& index) {
    return *static_cast<const StateNode*>(index.internalPointer());
}

QModelIndex StateModel::index_of(const StateNode& node) const {
    return node.parent ? createIndex(node.row, 0, &node) : QModelIndex();
}

QModelIndex StateModel::find(const std::string& path) const {
    const StateNode* node = view_ ? view_->tree->find(path) : nullptr;
    return node ? index_of(*node) : QModelIndex();
}

StateNode* StateModel::container_at(const QModelIndex& index) const {
    if (!view_ || index.column() > 0) return nullptr;
    return index.isValid() ? static_cast<StateNode*>(index.internalPointer()) : &view_->tree->root();
}

QModelIndex StateModel::index(int row, int column, const QModelIndex& parent) const {
    if (!hasIndex(row, column, parent)) return {};
    return createIndex(row, column, &container_at(parent)->children[row]);
}

QModelIndex StateModel::parent(const QModelIndex& child) const {
    return child.isValid() ? index_of(*node_at(child).parent) : QModelIndex();
}

bool StateModel::hasChildren(const QModelIndex& parent) const {
    const StateNode* node = container_at(parent);
    return node && StateTree::has_children(*node);
}

int StateModel::rowCount(const QModelIndex& parent) const {
    StateNode* node = container_at(parent);
    return node ? static_cast<int>(view_->tree->children(*node).size()) : 0;
}

int StateModel::columnCount(const QModelIndex& /*parent*/) const {
    if (!view_) return 0;
    const bool can_agree = !view_->over_time && states().sides().size() > 1;
    return static_cast<int>(states().sides().size()) + (can_agree ? 2 : 1);
}

QVariant StateModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const StateNode& node = node_at(index);
    const int column = index.column();
    switch (role) {
        case Qt::DisplayRole: return column == 0 ? label_of(node) : text_of(node, column - 1);
        case Qt::ToolTipRole: return tooltip_text(column == 0 ? shown(node.field.path) : text_of(node, column - 1));
        case Qt::ForegroundRole:
        case Qt::BackgroundRole: return tone_data(tone_of(node, column), role);
        default: return {};
    }
}

QVariant StateModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
    const std::vector<Side>& sides = states().sides();
    const Side* side = section > 0 && section <= std::ssize(sides) ? &sides[section - 1] : nullptr;
    if (role == Qt::DecorationRole && side) return track_colour(side->track);
    if (role == Qt::ToolTipRole && side) return tooltip_text(side->title);
    if (role != Qt::DisplayRole) return {};
    if (section == 0) return "Field";
    if (side) return side->title;
    const HeldStatePtr& agreed = view_->tree->agreed();
    return agreed ? QString("Last agreed (%1)").arg(agreed->frame) : "Last agreed";
}

QString StateModel::label_of(const StateNode& node) const {
    QString label = shown(node.field.label);
    if (!node.differs) return label;
    label.prepend(view_->over_time ? "Δ " : "≠ ");
    const FieldDiff* difference = states().difference_at(node.field.path);
    const std::string remark = difference ? analysis::report::change_remark(*difference) : "";
    return remark.empty() ? label : label + " (" + shown(remark) + ")";
}

QString StateModel::text_of(const StateNode& node, std::size_t side) const {
    if (!node.digests.empty()) {
        if (side >= node.digests.size() || !node.digests[side]) return {};
        return QString::number(*node.digests[side], 16).rightJustified(16, '0');
    }
    const detail::Value& value = node.field.sides[side];
    if (side == states().sides().size()) return value && node.differs ? value_text(value, format_) : QString();
    if (!states().sides()[side].state) return "no state";
    if (!value) return "absent";
    if (value.is_block()) return line_text(node, side);
    const FieldDiff* difference = node.differs ? states().difference_at(node.field.path) : nullptr;
    if (difference && difference->change == Change::order) {
        if (const auto order = states().value_in(*difference, side)) return shown(*order);
    }
    return value_text(value, format_);
}

QString StateModel::line_text(const StateNode& node, std::size_t side) const {
    const detail::Value& line = node.field.sides[side];
    if (!node.differs) return shown(line.text());
    // In a long line, the words that differ must not be cut off.
    const FieldDiff* difference = states().difference_at(node.field.path);
    const bool is_changed = difference && difference->change == Change::value;
    const std::string text = is_changed ? states().value_in(*difference, side).value_or(line.text()) : line.text();
    const std::string place = states().sides()[side].state->place_of(line);
    return shown(place.empty() ? text : place + ":  " + text);
}

Tone StateModel::tone_of(const StateNode& node, int column) const {
    const std::vector<Side>& sides = states().sides();
    if (column > std::ssize(sides) || (column > 0 && !sides[column - 1].compared)) return Tone::muted;
    const bool is_group = StateTree::has_children(node) && !(node.differs && states().difference_at(node.field.path));
    if (!node.differs) {
        const bool ignored = detail::matches_any(states().rules().ignore, node.field.path);
        return ignored || (column > 0 && is_group) || (column == 0 && node.field.path.empty()) ? Tone::muted
                                                                                               : Tone::plain;
    }
    if (is_group && column > 0) return Tone::muted;
    if (view_->over_time) return is_group ? Tone::plain : Tone::notable;
    if (column > 0 && is_with_majority(node, sides, column - 1)) return Tone::plain;
    return is_group ? Tone::diverged : Tone::first_mismatch;
}

}  // namespace forkpoint::gui
