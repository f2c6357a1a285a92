#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/state/layout_node.hpp"

namespace forkpoint::detail {
namespace {

/// Each level can take three in the schema: an array, a variant and a record.
constexpr int max_layout_depth = max_depth / 4;

bool is_integer(LayoutKind kind) {
    return kind == LayoutKind::signed_int || kind == LayoutKind::unsigned_int;
}

bool is_number(LayoutKind kind) {
    return is_integer(kind) || kind == LayoutKind::real || kind == LayoutKind::fixed;
}

bool lies_inside(const LayoutField& field, std::size_t parent_size) {
    if (field.address || field.kind == LayoutKind::walked) return true;
    const std::size_t size = extent_of(field);
    const std::size_t stride = leads_to_objects(field.kind) && !field.local ? size : std::max(field.stride, size);
    return size <= parent_size && field.offset <= parent_size - size &&
           (field.count <= 1 || field.count - 1 <= (parent_size - size - field.offset) / stride);
}

std::string_view flaw_of_objects(const LayoutField& field) {
    const bool is_counted = !field.live_count.empty();
    if (field.fields.empty()) return "leads to structs without fields";
    if (field.kind == LayoutKind::pointers)
        return field.count != 0 || is_counted ? "" : "needs a count or a live count";
    if (field.count != 0) return "has a count, which among the kinds that lead to structs only that of pointers takes";
    if (field.kind == LayoutKind::heap) return {};
    if (is_counted) return "is a list that ends by itself, and has a live count";
    if (field.kind == LayoutKind::walked) return field.walk ? "" : "has no function to walk it";
    return field.size >= sizeof(void*) && field.link <= field.size - sizeof(void*) ? ""
                                                                                   : "has its link outside its struct";
}

/// What is wrong with the field taken alone, or nothing.
std::string_view flaw_of(const LayoutField& field, std::size_t parent_size) {
    const bool nests = field.kind == LayoutKind::record || field.kind == LayoutKind::choice;
    const std::size_t size = field.size;
    if (field.kind < LayoutKind::boolean || field.kind > LayoutKind::walked ||
        (field.kind > LayoutKind::choice && field.kind < LayoutKind::padding))
        return "has no known kind";
    if (size == 0) return "has a size of 0";
    if (field.stride != 0 && field.stride < size) return "has a stride smaller than its size";
    if (parent_size == 0 && !lies_inside(field, 0)) return "has no address, so the layout needs the size of the state";
    if (!lies_inside(field, parent_size)) return "reaches past the end of its struct";
    if (size > max_state_bytes || field.count > max_state_bytes / std::max(field.stride, extent_of(field)))
        return "is larger than 128 MiB";
    if (field.local || field.kind == LayoutKind::padding) return {};
    if (field.bits != 0 && (!(is_integer(field.kind) || field.kind == LayoutKind::boolean) || field.count != 0 ||
                            field.bits > 8 * size || field.first_bit > 7 || field.first_bit + field.bits > 64))
        return "is a bit-field that is no single integer or boolean of its size, within 8 bytes";
    if (leads_to_objects(field.kind)) return flaw_of_objects(field);
    if (field.kind == LayoutKind::reference && size != sizeof(void*)) return "is a reference that is no pointer";
    if (field.kind == LayoutKind::boolean && size != 1) return "is a boolean of more than 1 byte; call it an integer";
    if (field.kind == LayoutKind::real && size != 4 && size != 8) return "is a float of neither 4 nor 8 bytes";
    if (is_number(field.kind) && (size > 8 || !std::has_single_bit(size))) {
        return "is a number that is not 1, 2, 4 or 8 bytes; for an array give one element's size and a count";
    }
    if (field.kind == LayoutKind::fixed && field.fraction_bits >= 8 * size) return "has too many fraction bits";
    if (nests && field.fields.empty()) return "is a struct or union without fields";
    if (!nests && !field.fields.empty()) return "has fields, but is no struct or union";
    if (!field.live_count.empty() && field.count == 0) return "has a live count, but is no array";
    if ((field.kind == LayoutKind::choice) == field.selector.empty())
        return "must have a selector if and only if it is a union";
    if (field.kind == LayoutKind::choice && field.count != 0) {
        return "is an array of unions; make it an array of structs, each with its selector and its union";
    }
    return {};
}

bool packs_tightly(const LayoutNode& record) {
    std::size_t end = 0;
    for (const LayoutNode& child : record.children) {
        if (!child.plain || child.scattered || child.control || child.field.offset != end ||
            child.field.stride != child.field.size) {
            return false;
        }
        end += child.capacity() * child.field.size;
    }
    return end == record.field.size;
}

Status layout_error(const std::string& path, std::string_view flaw) {
    return {Code::invalid_argument, fmt::format("the layout's field \"{}\" {}", path, flaw)};
}

std::optional<LayoutNode::Control> control_named(const LayoutField& parent, std::string_view name) {
    const auto found = std::ranges::find(parent.fields, name, &LayoutField::name);
    if (parent.kind == LayoutKind::choice || found == parent.fields.end() || found->count != 0 || found->local ||
        found->bits != 0 || !(is_integer(found->kind) || found->kind == LayoutKind::boolean))
        return {};
    return LayoutNode::Control{found->offset, found->size, found->kind, found->address};
}

Status resolve_control(LayoutNode& node, const LayoutField& parent, const std::string& path) {
    const std::string& name = node.field.kind == LayoutKind::choice ? node.field.selector : node.field.live_count;
    if (name.empty() || node.field.local) return {};
    node.control = control_named(parent, name);
    if (node.control) return {};
    return layout_error(path, fmt::format("depends on \"{}\", which is no compared integer in its struct", name));
}

Status compile_node(const LayoutField& field, const std::string& path, int depth, LayoutNode& node) {
    if (depth > max_layout_depth) return layout_error(path, fmt::format("lies over {} levels deep", max_layout_depth));
    if (field.address && depth > 1) return layout_error(path, "has an address, but lies inside a struct");
    node.field = field;
    node.field.fields = {};
    node.field.stride = std::max(field.stride, field.size);
    node.field.local = field.local || field.kind == LayoutKind::padding;
    node.scattered = field.address != nullptr;
    if (node.field.local) return {};
    node.has_references = field.kind == LayoutKind::reference;
    node.scattered = node.scattered || node.has_references || leads_to_objects(field.kind);

    std::set<std::string_view> names;
    std::set<std::int64_t> picks;
    for (const LayoutField& member : field.fields) {
        const std::string member_path = path.empty() ? member.name : path + "." + member.name;
        if (member.kind != LayoutKind::padding && (member.name.empty() || !names.insert(member.name).second)) {
            return layout_error(member_path, "has no name of its own");
        }
        if (field.kind == LayoutKind::choice && !picks.insert(member.when).second) {
            return layout_error(member_path, "has the same `when` as another alternative");
        }
        if (const auto flaw = flaw_of(member, field.size); !flaw.empty()) return layout_error(member_path, flaw);
        LayoutNode& child = node.children.emplace_back();
        if (Status status = compile_node(member, member_path, depth + 1, child); !status) return status;
        if (Status status = resolve_control(child, field, member_path); !status) return status;
        node.scattered = node.scattered || child.scattered;
        node.has_references = node.has_references || child.has_references;
    }
    node.key = control_named(field, field.key.empty() ? "id" : field.key);
    node.plain =
        (is_number(field.kind) && field.bits == 0) || (field.kind == LayoutKind::record && packs_tightly(node));
    return {};
}

}  // namespace

std::size_t extent_of(const LayoutField& field) {
    if (field.local || field.kind == LayoutKind::padding) return field.size;
    if (leads_to_objects(field.kind)) return sizeof(void*);
    return field.bits == 0 ? field.size : (std::size_t{field.first_bit} + field.bits + 7) / 8;
}

Result<LayoutNode> check_layout(std::size_t size, const std::vector<LayoutField>& fields) {
    const auto lies_apart = [](const LayoutField& field) { return field.address || field.kind == LayoutKind::walked; };
    if ((size == 0 && std::ranges::none_of(fields, lies_apart)) || size > max_state_bytes) {
        return Status{Code::invalid_argument, "a layout needs the size of the state, from 1 byte to 128 MiB"};
    }
    if (fields.empty()) return Status{Code::invalid_argument, "a layout needs at least one field"};
    LayoutNode root;
    if (Status status = compile_node({.kind = LayoutKind::record, .size = size, .fields = fields}, "", 0, root);
        !status) {
        return status;
    }
    return root;
}

}  // namespace forkpoint::detail
