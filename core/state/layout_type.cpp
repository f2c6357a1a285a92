#include "core/state/layout_objects.hpp"

namespace forkpoint::detail {
namespace {

Type type_of_members(const LayoutNode& node, SchemaBuilder& builder) {
    const bool choice = node.field.kind == LayoutKind::choice;
    if (const LayoutField& first = node.children.front().field;
        !choice && node.children.size() == 1 && first.name == sole_member && !first.local)
        return layout_type(node.children.front(), builder);
    Type type{.kind = choice ? Kind::variant : Kind::record};
    for (const LayoutNode& child : node.children) {
        if (child.field.local && child.field.kind != LayoutKind::padding) {
            const bool fits_pointer = child.field.size >= sizeof(void*);
            type.hidden.push_back({child.field.name, fits_pointer ? Hiding::local_pointer : Hiding::local_value});
        }
        if (child.field.local && !choice) continue;
        type.fields.push_back(
            {child.field.name, builder.add(child.field.local ? Type{} : layout_type(child, builder))});
    }
    if (choice) type.fields.push_back({"$none", builder.add(Type{})});
    return type;
}

Type layout_element_type(const LayoutNode& node, SchemaBuilder& builder) {
    const LayoutField& field = node.field;
    const auto width = static_cast<std::uint32_t>(field.size);
    switch (field.kind) {
        case LayoutKind::boolean: return {.kind = Kind::boolean};
        case LayoutKind::signed_int:
            return {.kind = Kind::signed_int, .width = width, .enumerators = field.enumerators};
        case LayoutKind::unsigned_int:
            return {.kind = Kind::unsigned_int, .width = width, .enumerators = field.enumerators};
        case LayoutKind::real: return {.kind = Kind::real, .width = width};
        case LayoutKind::fixed: return {.kind = Kind::fixed, .width = width, .fraction_bits = field.fraction_bits};
        case LayoutKind::c_string: return {.kind = Kind::text};
        case LayoutKind::bytes: return {.kind = Kind::bytes};
        case LayoutKind::reference: return {.kind = Kind::json};
        default: return type_of_members(node, builder);
    }
}

}  // namespace

Type layout_type(const LayoutNode& node, SchemaBuilder& builder) {
    Type element = layout_element_type(node, builder);
    if (is_one_or_none(node)) return {.kind = Kind::optional, .element = builder.add(std::move(element))};
    const bool has_objects = leads_to_objects(node.field.kind);
    if (node.field.count == 0 && !has_objects) return element;
    const bool varies = node.control || has_objects;
    return {.kind = varies ? Kind::list : Kind::array,
            .count = varies ? 0 : static_cast<std::uint32_t>(node.field.count),
            .element = builder.add(std::move(element)),
            .key = node.field.key};
}

}  // namespace forkpoint::detail
