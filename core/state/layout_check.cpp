#include <fmt/format.h>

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

/// What is wrong with the field taken alone, or nothing.
std::string_view flaw_of(const LayoutField& field, std::size_t parent_size) {
    const bool nests = field.kind == LayoutKind::record || field.kind == LayoutKind::choice;
    const std::size_t size = field.size;
    if (field.kind < LayoutKind::boolean || field.kind > LayoutKind::choice) return "has no known kind";
    if (size == 0) return "has a size of 0";
    if (field.stride != 0 && field.stride < size) return "has a stride smaller than its size";
    if (size > parent_size || field.offset > parent_size - size ||
        (field.count > 1 && field.count - 1 > (parent_size - size - field.offset) / std::max(field.stride, size))) {
        return "reaches past the end of its struct";
    }
    if (field.local) return {};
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
        if (!child.plain || child.control || child.field.offset != end || child.field.stride != child.field.size) {
            return false;
        }
        end += child.capacity() * child.field.size;
    }
    return end == record.field.size;
}

Status layout_error(const std::string& path, std::string_view flaw) {
    return {Code::invalid_argument, fmt::format("the layout's field \"{}\" {}", path, flaw)};
}

Status resolve_control(LayoutNode& node, const LayoutField& parent, const std::string& path) {
    const std::string& name = node.field.kind == LayoutKind::choice ? node.field.selector : node.field.live_count;
    if (name.empty() || node.field.local) return {};
    const auto found = std::ranges::find(parent.fields, name, &LayoutField::name);
    if (parent.kind != LayoutKind::record || found == parent.fields.end() || found->count != 0 || found->local ||
        !(is_integer(found->kind) || found->kind == LayoutKind::boolean)) {
        return layout_error(path, fmt::format("depends on \"{}\", which is no compared integer in its struct", name));
    }
    node.control = LayoutNode::Control{found->offset, found->size, found->kind};
    return {};
}

Status compile_node(const LayoutField& field, const std::string& path, int depth, LayoutNode& node) {
    if (depth > max_layout_depth) return layout_error(path, fmt::format("lies over {} levels deep", max_layout_depth));
    node.field = field;
    node.field.fields = {};
    node.field.stride = std::max(field.stride, field.size);
    if (field.local) return {};

    std::set<std::string_view> names;
    std::set<std::int64_t> picks;
    for (const LayoutField& member : field.fields) {
        const std::string member_path = path.empty() ? member.name : path + "." + member.name;
        if (member.name.empty() || !names.insert(member.name).second) {
            return layout_error(member_path, "has no name of its own");
        }
        if (field.kind == LayoutKind::choice && !picks.insert(member.when).second) {
            return layout_error(member_path, "has the same `when` as another alternative");
        }
        if (const auto flaw = flaw_of(member, field.size); !flaw.empty()) return layout_error(member_path, flaw);
        LayoutNode& child = node.children.emplace_back();
        if (Status status = compile_node(member, member_path, depth + 1, child); !status) return status;
        if (Status status = resolve_control(child, field, member_path); !status) return status;
    }
    node.plain = is_number(field.kind) || (field.kind == LayoutKind::record && packs_tightly(node));
    return {};
}

}  // namespace

Result<LayoutNode> check_layout(std::size_t size, const std::vector<LayoutField>& fields) {
    if (size == 0 || size > max_state_bytes) {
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
