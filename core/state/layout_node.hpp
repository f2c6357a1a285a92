#pragma once

#include <forkpoint/layout.hpp>

namespace forkpoint::detail {

/// A field of a layout that has been checked: it lies inside its parent, and its names are resolved.
struct LayoutNode {
    /// Where a live count or a selector is, from the start of the enclosing struct.
    struct Control {
        std::size_t offset = 0;
        std::size_t size = 0;
        LayoutKind kind = LayoutKind::unsigned_int;
    };

    /// Without its `fields`, and with `stride` filled in.
    LayoutField field;
    std::vector<LayoutNode> children;
    std::optional<Control> control;
    /// Whether one element's own bytes are its encoding.
    bool plain = false;

    std::size_t capacity() const { return std::max<std::size_t>(field.count, 1); }
    std::size_t offset_of(std::size_t element) const { return field.offset + element * field.stride; }
};

/// The root of a layout, or what is wrong with it.
Result<LayoutNode> check_layout(std::size_t size, const std::vector<LayoutField>& fields);

}  // namespace forkpoint::detail
