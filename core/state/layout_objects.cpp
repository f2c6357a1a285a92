#include "core/state/layout_objects.hpp"

#include <fmt/format.h>

#include <numeric>

namespace forkpoint::detail {

void Referents::gather(const LayoutNode& root, const std::byte* state) {
    places_.clear();
    if (root.field.size != 0) places_.push_back({state, &root});
    gather_members(root, state, nowhere);
    by_address_.resize(places_.size());
    std::iota(by_address_.begin(), by_address_.end(), 0);
    // A struct shares its address with its first member. An element is what a pointer most likely means.
    std::ranges::sort(by_address_, {}, [&](std::size_t each) {
        return std::tuple(reinterpret_cast<std::uintptr_t>(places_[each].address), places_[each].index == nowhere,
                          each);
    });
}

void Referents::gather_members(const LayoutNode& holder, const std::byte* at, std::size_t outer) {
    for (const LayoutNode& child : holder.children) {
        if (!child.children.empty()) gather_node(child, at, outer);
    }
}

void Referents::gather_node(const LayoutNode& node, const std::byte* parent, std::size_t outer) {
    const LayoutField& field = node.field;
    const bool has_elements = leads_to_objects(field.kind) ? !is_one_or_none(node) : field.count != 0;
    std::size_t index = 0;
    const auto add = [&](const std::byte* at) {
        places_.push_back({at, &node, outer, has_elements ? index++ : nowhere});
        if (field.kind != LayoutKind::choice) return gather_members(node, at, places_.size() - 1);
        const std::size_t picked = node.in_use(parent);
        if (picked < node.children.size() && !node.children[picked].children.empty())
            gather_node(node.children[picked], at, places_.size() - 1);
    };
    if (leads_to_objects(field.kind)) return for_each_object(node, parent, add);
    const std::size_t used = field.kind == LayoutKind::choice ? 1 : node.in_use(parent);
    for (std::size_t i = 0; i < used; ++i) add(node.start_in(parent) + i * field.stride);
}

void Referents::append_path(const Place& place) {
    const LayoutField& field = place.node->field;
    if (place.outer != nowhere) append_path(places_[place.outer]);
    if (field.name != sole_member) {
        if (place.outer != nowhere) path_ += '.';
        path_ += field.name.empty() ? std::string_view("(the state)") : field.name;
    }
    if (place.index == nowhere) return;
    if (const std::optional<LayoutNode::Control>& key = place.node->key) {
        fmt::format_to(std::back_inserter(path_), "[{}={}]", field.key.empty() ? std::string_view("id") : field.key,
                       key->value(place.address));
    } else {
        fmt::format_to(std::back_inserter(path_), "[{}]", place.index);
    }
}

std::string_view Referents::path_of(const std::byte* address) {
    const auto found = std::ranges::lower_bound(by_address_, address, std::less(),
                                                [&](std::size_t each) { return places_[each].address; });
    if (found == by_address_.end() || places_[*found].address != address) return "(elsewhere)";
    path_.clear();
    append_path(places_[*found]);
    return path_;
}

}  // namespace forkpoint::detail
