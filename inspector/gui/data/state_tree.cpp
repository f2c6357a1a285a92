#include "inspector/gui/data/state_tree.hpp"

#include <algorithm>
#include <deque>

namespace forkpoint::gui {
namespace {

/// Nodes live in vectors, so their links are set once they have stopped moving.
void link_children(StateNode& node) {
    int row = 0;
    for (StateNode& child : node.children) {
        child.parent = &node;
        child.row = row++;
    }
}

StateNode digest_row(const std::vector<Side>& sides, std::string label,
                     std::optional<std::uint64_t> detail::FrameHead::*member) {
    StateNode node{.field = {.label = std::move(label)}, .has_listed_children = true};
    std::set<std::uint64_t> distinct;
    for (const Side& side : sides) {
        node.digests.push_back(side.head ? *side.head.*member : std::nullopt);
        if (side.compared && node.digests.back()) distinct.insert(*node.digests.back());
    }
    node.differs = distinct.size() > 1;
    return node;
}

std::size_t largest_size(const StateNode& node) {
    std::size_t size = 0;
    for (const detail::Value& value : node.field.sides) size = std::max(size, is_container(value) ? value.size() : 0);
    return size;
}

}  // namespace

StateTree::StateTree(std::shared_ptr<const FrameStates> states, HeldStatePtr agreed, const TreeOptions& options)
    : states_(std::move(states)), agreed_(std::move(agreed)), search_(options.search), selected_(options.selected) {
    root_.field.sides = states_->roots();
    root_.field.sides.push_back(agreed_ ? agreed_->root : detail::Value());
    root_.hides_equal = options.differences_only && states_->compared_count() > 1;
    root_.hides_unmatched = !search_.isEmpty();
    list_children(root_);
    if (search_.isEmpty()) add_digest_rows();
    open_rows(options.opened);
}

std::vector<StateNode>& StateTree::children(StateNode& node) {
    if (!node.has_listed_children) list_children(node);
    return node.children;
}

bool StateTree::has_children(const StateNode& node) {
    if (node.has_listed_children) return !node.children.empty();
    return std::any_of(node.field.sides.begin(), node.field.sides.end(), [](const detail::Value& value) {
        if (!is_container(value)) return false;
        if (value.is_lines()) return !value.lines_below().empty();
        // Counting a record's fields walks through them, and a view asks this of thousands of rows.
        const detail::Type& type = value.type();
        return (type.kind == detail::Kind::record && !type.fields.empty() && !type.fields[0].name.empty()) ||
               value.size() > 0;
    });
}

StateNode* StateTree::find(const std::string& path) {
    StateNode* node = &root_;
    while (node->field.path != path) {
        std::vector<StateNode>& rows = children(*node);
        const auto next = std::find_if(rows.begin(), rows.end(), [&](const StateNode& child) {
            return !child.field.path.empty() && is_within(path, child.field.path);
        });
        if (next == rows.end()) return nullptr;
        node = &*next;
    }
    return node == &root_ ? nullptr : node;
}

bool StateTree::list_children(StateNode& node) {
    node.has_listed_children = true;
    auto fields = detail::align_children(node.field.sides, node.field.path, states_->rules());
    // An element that one side lacks is one difference, and all that it holds is part of it.
    const FieldDiff* own = states_->difference_at(node.field.path);
    const bool is_whole = own && (own->change == Change::presence || own->change == Change::type);
    node.children.reserve(node.differs && !node.hides_unmatched ? fields.size() : 0);
    for (detail::AlignedChild& field : fields) {
        const auto is_present = [](const detail::Value& value) { return static_cast<bool>(value); };
        if (std::none_of(field.sides.begin(), field.sides.end() - 1, is_present)) continue;
        const bool differs = (&node == &root_ || node.differs) && states_->differs(field.path, field.sides);
        const bool is_selected = is_within(selected_, field.path);
        if (node.hides_equal && !is_whole && !differs && !is_selected) continue;
        StateNode child{.field = std::move(field),
                        .differs = differs,
                        .hides_equal = node.hides_equal && !is_whole,
                        .hides_unmatched = node.hides_unmatched};
        if (!differs && child.field.path == selected_) child.hides_equal = false;
        if (node.hides_unmatched && !passes_search(child)) continue;
        node.children.push_back(std::move(child));
    }
    link_children(node);
    return !node.children.empty();
}

bool StateTree::passes_search(StateNode& node) {
    if (search_truncated()) return false;
    const auto holds_text = [&](const std::string& text) {
        return QString::fromStdString(text).contains(search_, Qt::CaseInsensitive);
    };
    const auto value_matches = [&](const detail::Value& v) { return v && !is_container(v) && holds_text(v.text()); };
    if (holds_text(node.field.path) ||
        std::any_of(node.field.sides.begin(), node.field.sides.end() - 1, value_matches)) {
        node.hides_unmatched = false;
        return ++matches_ <= most_matches;
    }
    return has_children(node) && list_children(node);
}

void StateTree::add_digest_rows() {
    const std::vector<Side>& sides = states_->sides();
    const auto add = [&](StateNode row) {
        const bool known = std::any_of(row.digests.begin(), row.digests.end(), [](auto d) { return d.has_value(); });
        if (!known || (!row.differs && root_.hides_equal)) return;
        // Without two states to compare, this is the only difference that there is to see.
        const bool leads = row.differs && states_->compared_count() < 2;
        root_.children.insert(leads ? root_.children.begin() : root_.children.end(), std::move(row));
    };
    add(digest_row(sides, "game's checksum", &detail::FrameHead::checksum));
    // The hash says nothing that the fields do not, so it only stands in for a state that was not kept.
    if (std::any_of(sides.begin(), sides.end(), [](const Side& side) { return side.head && !side.state; })) {
        add(digest_row(sides, "state hash", &detail::FrameHead::hash));
    }
}

void StateTree::open_rows(const std::map<std::string, bool>& opened) {
    // Outer rows open first, for as long as the result stays short enough to read.
    constexpr std::size_t small = 8;
    std::size_t room_for_differences = 100;
    std::size_t room_for_context = 12;
    const auto take = [](std::size_t& room, std::size_t rows) {
        const bool had_room = room > 0;
        room -= std::min(room, rows);
        return had_room;
    };
    for (std::deque<StateNode*> waiting{&root_}; !waiting.empty(); waiting.pop_front()) {
        // Searching lists the children of nodes that move afterwards.
        link_children(*waiting.front());
        for (StateNode& node : waiting.front()->children) {
            if (!has_children(node)) continue;
            const auto choice = opened.find(node.field.path);
            if (node.hides_unmatched) {
                node.open = true;
            } else if (choice != opened.end()) {
                node.open = choice->second;
            } else if (node.differs) {
                node.open = room_for_differences > 0 && take(room_for_differences, children(node).size());
            } else if (node.parent == &root_) {
                const std::size_t size = largest_size(node);
                node.open = size <= small && !node.field.path.starts_with('$') && take(room_for_context, size);
            }
            if (!node.open) continue;
            children(node);
            open_nodes_.push_back(&node);
            waiting.push_back(&node);
        }
    }
}

}  // namespace forkpoint::gui
