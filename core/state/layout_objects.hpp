#pragma once

// The parts of a layout that lie on the heap, and the pointers between them.

#include "core/state/layout_node.hpp"

namespace forkpoint::detail {

inline const std::byte* pointer_at(const std::byte* place) {
    const std::byte* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), place, sizeof pointer);
    return pointer;
}

inline bool is_one_or_none(const LayoutNode& node) {
    return node.field.kind == LayoutKind::heap && !node.control;
}

/// Follows a chain until it ends or comes round. A loop that leaves out the first link is found by Brent's method, so
/// some of its links come twice.
template <class Next, class Visit>
void follow_chain(const std::byte* first, std::size_t most, const Next& next, const Visit& visit) {
    const std::byte* mark = first;
    std::size_t count = 0;
    for (const std::byte* at = first; at && count < most;) {
        visit(at);
        if (std::has_single_bit(++count)) mark = at;
        at = next(at);
        if (at == first || at == mark) break;
    }
}

/// For a node that leads to objects.
template <class Visit>
void for_each_object(const LayoutNode& node, const std::byte* parent, const Visit& visit) {
    const LayoutField& field = node.field;
    const std::size_t most = max_state_bytes / field.stride;
    if (field.kind == LayoutKind::walked) {
        const auto next = [&](const std::byte* at) { return static_cast<const std::byte*>(field.walk(at)); };
        return follow_chain(next(nullptr), most, next, visit);
    }
    const std::byte* start = field.count != 0 ? node.start_in(parent) : pointer_at(node.start_in(parent));
    if (field.kind == LayoutKind::linked)
        return follow_chain(
            start, most, [&](const std::byte* at) { return pointer_at(at + field.link); }, visit);
    const std::size_t count =
        field.count != 0 || !node.control
            ? node.in_use(parent)
            : static_cast<std::size_t>(std::clamp<std::int64_t>(node.control->value(parent), 0, std::int64_t(most)));
    for (std::size_t i = 0; start && i < count; ++i) {
        const std::byte* at =
            field.kind == LayoutKind::heap ? start + i * field.stride : pointer_at(start + i * sizeof(void*));
        if (at) visit(at);
    }
}

/// Every struct of one state, by its address. It keeps its capacity from state to state.
class Referents {
public:
    void gather(const LayoutNode& root, const std::byte* state);
    /// As in `monsters[id=7]`. It lasts until the next call.
    std::string_view path_of(const std::byte* address);

private:
    static constexpr std::size_t nowhere = SIZE_MAX;

    struct Place {
        const std::byte* address = nullptr;
        const LayoutNode* node = nullptr;
        std::size_t outer = nowhere;
        /// In its array or list, if it is in one.
        std::size_t index = nowhere;
    };

    void gather_members(const LayoutNode& holder, const std::byte* at, std::size_t outer);
    void gather_node(const LayoutNode& node, const std::byte* parent, std::size_t outer);
    void append_path(const Place& place);

    std::vector<Place> places_;
    /// Indexes into `places_`.
    std::vector<std::size_t> by_address_;
    std::string path_;
};

}  // namespace forkpoint::detail
