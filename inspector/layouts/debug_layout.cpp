#include "inspector/layouts/debug_layout.hpp"

#include "core/state/layout_node.hpp"

namespace forkpoint::analysis {
namespace {

std::vector<LayoutField> plain_fields(const std::vector<LaidOutMember>& members) {
    std::vector<LayoutField> fields;
    for (const LaidOutMember& member : members) fields.emplace_back(member.field).fields = plain_fields(member.members);
    return fields;
}

void place_members(const std::vector<LaidOutMember>& members, const std::string& outer, std::size_t base,
                   std::vector<PlacedMember>& placed) {
    for (const LaidOutMember& member : members) {
        const LayoutField& field = member.field;
        const std::string name = field.kind == LayoutKind::padding ? "(padding)" : field.name;
        const bool is_inner_array = name == detail::sole_member;
        std::string path = is_inner_array ? outer : outer + (outer.empty() ? "" : ".") + name;
        if (field.count != 0) {
            if (is_inner_array) placed.pop_back();
            placed.push_back({path, base + field.offset, &member, true});
            path += "[0]";
        }
        placed.push_back({path, base + field.offset, &member});
        place_members(member.members, path, base + field.offset, placed);
    }
}

}  // namespace

formats::TypeLayout plain_layout(const DebugLayout& layout) {
    return {layout.type, layout.size, plain_fields(layout.members)};
}

std::size_t PlacedMember::size() const {
    return detail::extent_of(member->field) * (is_array ? member->field.count : 1);
}

std::string_view PlacedMember::kind() const {
    if (is_array) return "array";
    if (!member->field.enumerators.empty()) return "enum";
    switch (member->field.kind) {
        case LayoutKind::boolean: return "bool";
        case LayoutKind::signed_int: return "int";
        case LayoutKind::unsigned_int: return "uint";
        case LayoutKind::real: return "float";
        case LayoutKind::record: return "struct";
        case LayoutKind::choice: return "union";
        case LayoutKind::reference: return "reference";
        default: return "bytes";
    }
}

std::vector<PlacedMember> placed_members(const DebugLayout& layout) {
    std::vector<PlacedMember> placed;
    place_members(layout.members, "", 0, placed);
    return placed;
}

}  // namespace forkpoint::analysis
