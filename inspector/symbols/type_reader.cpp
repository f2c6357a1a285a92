#include "inspector/symbols/type_reader.hpp"

#include <dwarf.h>

#include <algorithm>

#include "inspector/symbols/ownership.hpp"

namespace forkpoint::blame {
namespace {

using Kind = DataType::Kind;

/// Where libstdc++ has the layout that containers.cpp knows.
std::optional<Kind> standard_kind(std::string_view name, std::uint64_t size) {
    if (name == "vector" && size == 24) return Kind::vector;
    if (name == "basic_string" && (size == 32 || size == 0)) return Kind::string;
    if (name == "deque" && size == 80) return Kind::deque;
    if (name == "list" && size == 24) return Kind::list;
    if ((name == "unique_ptr" && size == 8) || (name == "shared_ptr" && size == 16)) return Kind::owner;
    if (name.starts_with("unordered_") && size == 56) return Kind::hash_table;
    if ((name == "map" || name == "set" || name == "multimap" || name == "multiset") && size == 48) return Kind::tree;
    return {};
}

/// A map's pair is named by its allocator, or by the class that the allocator derives from.
std::optional<Dwarf_Die> allocated_by(Dwarf_Die argument) {
    std::optional<Dwarf_Die> allocator = referred(argument, DW_AT_type);
    for (int hop = 0; allocator && hop < 3; ++hop) {
        if (const std::vector<Dwarf_Die> own = type_arguments(*allocator); !own.empty()) return own.front();
        std::vector<Dwarf_Die> children = children_of(*allocator);
        if (children.empty() || dwarf_tag(&children.front()) != DW_TAG_inheritance) break;
        allocator = referred(children.front(), DW_AT_type);
    }
    return {};
}

DataType number_type(Dwarf_Die die) {
    DataType type{.name = std::string(bare_name(die)), .size = constant(die, DW_AT_byte_size).value_or(0)};
    type.is_plain = true;
    const std::uint64_t encoding = constant(die, DW_AT_encoding).value_or(DW_ATE_signed);
    if (type.size > 8 || encoding == DW_ATE_complex_float) return type;
    type.kind = encoding == DW_ATE_boolean                                    ? Kind::boolean
                : encoding == DW_ATE_float                                    ? Kind::real
                : encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? Kind::signed_int
                                                                              : Kind::unsigned_int;
    for (const Dwarf_Die child : children_of(die)) {
        if (const auto value = constant(child, DW_AT_const_value))
            type.enumerators.try_emplace(static_cast<std::int64_t>(*value), bare_name(child));
    }
    return type;
}

}  // namespace

const DataType* TypeReader::type_of(const DebugIndex& index, Dwarf_Die entry) {
    const std::optional<Dwarf_Die> die = referred(entry, DW_AT_type);
    if (!die) return nullptr;
    // Damaged DWARF may make a type hold itself, which then reads as unknown.
    const auto [known, is_new] = known_.try_emplace(die->addr, nullptr);
    if (!is_new) return known->second;
    const DataType* type = read(index, *die);
    return known_[die->addr] = type;
}

const DataType* TypeReader::class_named(const std::string& name) {
    const std::optional<Definition> found = finder_(name);
    if (!found) return nullptr;
    const auto [known, is_new] = known_.try_emplace(found->die.addr, nullptr);
    if (!is_new) return known->second;
    const DataType* type = read_class(*found->index, found->die);
    return known_[found->die.addr] = type;
}

const DataType* TypeReader::read(const DebugIndex& index, Dwarf_Die die) {
    switch (const int tag = dwarf_tag(&die)) {
        case DW_TAG_typedef:
            if (is_system_handle(bare_name(die))) return keep({.kind = Kind::foreign});
            [[fallthrough]];
        case DW_TAG_const_type:
        case DW_TAG_volatile_type:
        case DW_TAG_restrict_type:
        case DW_TAG_atomic_type: return type_of(index, die);
        case DW_TAG_base_type:
        case DW_TAG_enumeration_type: return keep(number_type(die));
        case DW_TAG_pointer_type:
        case DW_TAG_reference_type:
        case DW_TAG_rvalue_reference_type:
            return keep({.kind = tag == DW_TAG_pointer_type ? Kind::pointer : Kind::reference,
                         .size = 8,
                         .target = [this, &index, die] { return type_of(index, die); }});
        case DW_TAG_array_type: return read_array(index, die);
        case DW_TAG_structure_type:
        case DW_TAG_class_type:
        case DW_TAG_union_type: return read_class(index, die);
        default: return keep({.size = constant(die, DW_AT_byte_size).value_or(0), .is_plain = true});
    }
}

const DataType* TypeReader::read_array(const DebugIndex& index, Dwarf_Die die) {
    const DataType* type = type_of(index, die);
    std::vector<Dwarf_Die> bounds = children_of(die);
    for (auto bound = bounds.rbegin(); type && bound != bounds.rend(); ++bound) {
        const std::optional<std::uint64_t> last = constant(*bound, DW_AT_upper_bound);
        const std::uint64_t count = last ? *last + 1 : constant(*bound, DW_AT_count).value_or(0);
        if (type->kind == Kind::foreign) break;
        type = keep({.kind = Kind::array, .size = count * type->size, .is_plain = type->is_plain, .target = [type] {
                         return type;
                     }});
    }
    return type;
}

const DataType* TypeReader::read_class(const DebugIndex& index, Dwarf_Die die) {
    DataType type{.name = index.qualified_name(die), .size = constant(die, DW_AT_byte_size).value_or(0)};
    const bool is_standard = is_standard_name(type.name);
    const bool is_declared = dwarf_hasattr(&die, DW_AT_declaration) != 0;
    if (is_system_handle(type.name) || (is_standard && is_standard_handle(template_name(die))) ||
        (is_declared && is_forkpoint_name(type.name))) {
        return keep({.kind = Kind::foreign});
    }
    if (const DataType* defined = is_declared ? class_named(type.name) : nullptr) return defined;
    if (is_standard && read_standard_class(index, die, type)) return keep(std::move(type));
    if (is_declared) return keep(std::move(type));

    read_members(index, die, type);
    type.is_plain = std::ranges::all_of(type.members, [](const DataMember& member) { return member.type->is_plain; });
    if (!type.is_plain && is_forkpoint_name(type.name)) return keep({.kind = Kind::foreign});
    const std::string_view name = template_name(die);
    const bool is_wrapper = name == "array" || name == "pair" || name == "queue" || name == "stack" ||
                            name == "priority_queue" || name.ends_with("atomic") || name == "__atomic_base";
    const std::optional<Location> declared = index.declaration_of(die);
    const bool is_library = is_standard ? !is_wrapper : declared && is_system_path(declared->file) && !type.is_plain;
    if (dwarf_tag(&die) != DW_TAG_union_type && !is_library) type.kind = Kind::record;
    if (const std::vector<Dwarf_Die> arguments = type_arguments(die);
        is_standard && name == "optional" && !arguments.empty()) {
        type.is_optional = true;
        type.target = [this, &index, held = arguments.front()] { return type_of(index, held); };
    }
    for (DataMember& member : type.members) {
        if (!is_standard) break;
        member.declared.reset();
        if (name != "pair") member.name.clear();
    }
    return keep(std::move(type));
}

bool TypeReader::read_standard_class(const DebugIndex& index, Dwarf_Die die, DataType& type) {
    const std::optional<Kind> kind = standard_kind(template_name(die), type.size);
    if (!kind || (*kind != Kind::vector && *kind != Kind::owner && type.name.starts_with("std::__1::"))) return false;
    type.kind = *kind;
    if (*kind == Kind::string) type.size = 32;
    type.is_map = template_name(die).ends_with("map");
    const std::vector<Dwarf_Die> arguments = type_arguments(die);
    if (arguments.empty()) return true;
    if (const std::optional<Dwarf_Die> element = type.is_map ? allocated_by(arguments.back()) : arguments.front())
        type.target = [this, &index, element] { return type_of(index, *element); };
    return true;
}

void TypeReader::read_members(const DebugIndex& index, Dwarf_Die die, DataType& type) {
    for (Dwarf_Die child : children_of(die)) {
        const int tag = dwarf_tag(&child);
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || dwarf_hasattr(&child, DW_AT_declaration) ||
            dwarf_hasattr(&child, DW_AT_virtuality)) {
            continue;
        }
        DataMember member{std::string(bare_name(child)), constant(child, DW_AT_data_member_location).value_or(0),
                          type_of(index, child), index.declaration_of(child)};
        if (!member.type) continue;
        if (member.name.starts_with("_vptr") || (tag == DW_TAG_inheritance && member.type->is_polymorphic))
            type.is_polymorphic = true;
        if (member.name.starts_with("_vptr")) continue;
        if (const auto first_bit = constant(child, DW_AT_data_bit_offset)) {
            // A bit-field is taken as the bytes that hold it.
            const std::uint64_t end_bit = *first_bit + constant(child, DW_AT_bit_size).value_or(1);
            member.offset = *first_bit / 8;
            member.type = keep({.size = (end_bit + 7) / 8 - member.offset, .is_plain = true});
        }
        type.members.push_back(std::move(member));
    }
    // A member whose class is only declared reaches up to the next one.
    for (auto member = type.members.begin(); member != type.members.end(); ++member) {
        if (member->type->kind != Kind::opaque || member->type->size != 0 || member->type->is_plain) continue;
        const std::uint64_t end = member + 1 == type.members.end() ? type.size : member[1].offset;
        member->type = keep({.name = member->type->name, .size = end > member->offset ? end - member->offset : 0});
    }
}

}  // namespace forkpoint::blame
