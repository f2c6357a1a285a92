#pragma once

#include <forkpoint/layout.hpp>

namespace forkpoint::detail {

/// A struct whose only member has this name is shown as that member. It makes an array of arrays.
inline constexpr std::string_view sole_member = "[]";

/// A field of a layout that has been checked: it lies inside its parent, and its names are resolved. In its calls,
/// `parent` points at the struct or union that holds the node.
struct LayoutNode {
    /// A live count, a selector or a key.
    struct Control {
        std::size_t offset = 0;
        std::size_t size = 0;
        LayoutKind kind = LayoutKind::unsigned_int;
        const void* address = nullptr;

        std::int64_t value(const std::byte* parent) const;
    };

    /// Without its `fields`, and with `stride` filled in.
    LayoutField field;
    std::vector<LayoutNode> children;
    std::optional<Control> control;
    /// In each element, if that has an integer to be matched by.
    std::optional<Control> key;
    /// Whether one element's own bytes are its encoding.
    bool plain = false;
    /// As Layout::is_scattered(), for this node or one below it.
    bool scattered = false;
    bool has_references = false;

    std::size_t capacity() const { return std::max<std::size_t>(field.count, 1); }
    std::size_t offset_of(std::size_t element) const { return field.offset + element * field.stride; }
    const std::byte* start_in(const std::byte* parent) const {
        return field.address ? static_cast<const std::byte*>(field.address) : parent + field.offset;
    }
    /// For an array, how many elements are in use. For a union, which alternative is; one past the last stands for
    /// none.
    std::size_t in_use(const std::byte* parent) const;
};

inline bool leads_to_objects(LayoutKind kind) {
    return kind >= LayoutKind::heap;
}

/// How many bytes of its parent one element takes.
std::size_t extent_of(const LayoutField& field);

/// The root of a layout, or what is wrong with it.
Result<LayoutNode> check_layout(std::size_t size, const std::vector<LayoutField>& fields);

/// The type of the node's encoding.
Type layout_type(const LayoutNode& node, SchemaBuilder& builder);

}  // namespace forkpoint::detail
