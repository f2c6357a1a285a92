#include "inspector/symbols/member_reader.hpp"

#include <dwarf.h>
#include <fmt/format.h>
#include <gelf.h>

#include <algorithm>
#include <bit>

#include "core/state/layout_node.hpp"
#include "formats/base/error.hpp"
#include "inspector/symbols/member_bytes.hpp"
#include "inspector/symbols/ownership.hpp"

namespace forkpoint::blame {
namespace {

constexpr int deepest_member = 60;
constexpr std::size_t most_members = 50'000;

std::uint64_t byte_size(Dwarf_Die die) {
    return constant(die, DW_AT_byte_size).value_or(0);
}

bool is_only_declared(Dwarf_Die die) {
    return dwarf_hasattr(&die, DW_AT_declaration) != 0;
}

/// DWARF 2 and 3 have an expression for it.
std::uint64_t offset_in_struct(Dwarf_Die member) {
    if (const std::optional<std::uint64_t> offset = constant(member, DW_AT_data_member_location)) return *offset;
    Dwarf_Attribute attribute;
    Dwarf_Op* ops = nullptr;
    std::size_t count = 0;
    const bool is_sum =
        dwarf_getlocation(dwarf_attr(&member, DW_AT_data_member_location, &attribute), &ops, &count) == 0 &&
        count == 1 && ops->atom == DW_OP_plus_uconst;
    return is_sum ? ops->number : 0;
}

/// Before DWARF 5 a bit-field is counted from the top of the integer that holds it.
void place_bits(Dwarf_Die member, std::uint64_t bits, LaidOutMember& read) {
    LayoutField& field = read.field;
    const std::uint64_t first =
        constant(member, DW_AT_data_bit_offset)
            .value_or(8 * (offset_in_struct(member) + constant(member, DW_AT_byte_size).value_or(field.size)) -
                      constant(member, DW_AT_bit_offset).value_or(0) - bits);
    // C++ lets it be wider than its type, and the rest is padding.
    bits = std::min<std::uint64_t>(bits, 8 * field.size);
    if (field.kind == LayoutKind::bytes || first % 8 + bits > 64) {
        read = as_bytes((first % 8 + bits + 7) / 8, "a bit-field that spans more than 8 bytes");
    } else {
        field.bits = static_cast<std::uint32_t>(bits);
        field.first_bit = first % 8;
    }
    field.offset = first / 8;
}

class MemberReader {
public:
    MemberReader(const DebugIndex& index, const std::set<std::string>& referable)
        : index_(index), referable_(referable) {}

    /// The result has no name, and lies at offset 0. Its size is 0 if the debug information has none.
    LaidOutMember read(Dwarf_Die named, int depth) {
        if (depth > deepest_member || ++members_ > most_members) {
            throw formats::Error(
                Code::limit, fmt::format("it has more than {} members, or lies more than {} levels deep", most_members,
                                         deepest_member));
        }
        const std::optional<BareType> type = bare_type(index_, named);
        if (!type) return left_out(0, "of no type");
        Dwarf_Die die = type->die;
        Dwarf_Word size = 0;
        dwarf_aggregate_size(&die, &size);
        if (size > detail::max_state_bytes) throw formats::Error(Code::limit, "it is larger than 128 MiB");
        if (std::ranges::any_of(type->names, is_system_handle)) return left_out(size, "a handle of the system's");
        switch (dwarf_tag(&die)) {
            case DW_TAG_base_type: return read_number(die);
            case DW_TAG_enumeration_type: return read_enumeration(die, depth);
            case DW_TAG_array_type: return read_array(die, depth);
            case DW_TAG_structure_type:
            case DW_TAG_class_type:
            case DW_TAG_union_type: return read_class(die, depth);
            case DW_TAG_pointer_type: return read_pointer(die, size);
            case DW_TAG_reference_type:
            case DW_TAG_rvalue_reference_type: return left_out(size, "a pointer, as a reference is");
            default: return left_out(0, "a pointer");
        }
    }

private:
    LaidOutMember read_type_of(Dwarf_Die entry, int depth) {
        const std::optional<Dwarf_Die> type = referred(entry, DW_AT_type);
        return type ? read(*type, depth + 1) : left_out(0, "of no type");
    }

    static LaidOutMember read_number(Dwarf_Die die) {
        constexpr std::size_t x87_bytes = 10;
        const std::size_t size = byte_size(die);
        const std::uint64_t encoding = constant(die, DW_AT_encoding).value_or(DW_ATE_unsigned);
        GElf_Ehdr head{};
        gelf_getehdr(dwarf_getelf(dwarf_cu_getdwarf(die.cu)), &head);
        if (bare_name(die) == "long double" && size > x87_bytes &&
            (head.e_machine == EM_X86_64 || head.e_machine == EM_386)) {
            std::vector<LaidOutMember> parts{as_bytes(x87_bytes, "a long double")};
            parts.front().field.name = "bits";
            fill_gaps(parts, size, padding());
            return {{.kind = LayoutKind::record, .size = size}, {}, false, std::move(parts)};
        }
        const bool is_real = encoding == DW_ATE_float;
        if (size > 8 || !std::has_single_bit(size) || (is_real && size < 4) || encoding == DW_ATE_complex_float)
            return as_bytes(size, fmt::format("a {}", bare_name(die)));
        const LayoutKind kind = is_real                                   ? LayoutKind::real
                                : encoding == DW_ATE_boolean && size == 1 ? LayoutKind::boolean
                                : encoding == DW_ATE_signed || encoding == DW_ATE_signed_char
                                    ? LayoutKind::signed_int
                                    : LayoutKind::unsigned_int;
        return {{.kind = kind, .size = size}};
    }

    LaidOutMember read_enumeration(Dwarf_Die die, int depth) {
        LaidOutMember member = referred(die, DW_AT_type) ? read_type_of(die, depth) : read_number(die);
        LayoutField& field = member.field;
        if (field.kind != LayoutKind::signed_int && field.kind != LayoutKind::unsigned_int) return member;
        // The type beneath a packed enum may be wider than the enum.
        if (const std::size_t size = byte_size(die); size != 0 && size < field.size) field.size = size;
        const std::size_t unused = 64 - 8 * field.size;
        for (const Dwarf_Die child : children_of(die)) {
            const std::optional<std::uint64_t> value = constant(child, DW_AT_const_value);
            if (!value) continue;
            const std::uint64_t high = *value << unused;
            field.enumerators.push_back(
                {std::string(bare_name(child)), field.kind == LayoutKind::signed_int
                                                    ? static_cast<std::int64_t>(high) >> unused
                                                    : static_cast<std::int64_t>(high >> unused)});
        }
        return member;
    }

    LaidOutMember read_pointer(Dwarf_Die die, std::size_t size) const {
        const std::optional<Dwarf_Die> target = referable_.empty() ? std::nullopt : referred(die, DW_AT_type);
        const std::optional<BareType> type = target ? bare_type(index_, *target) : std::nullopt;
        if (type && std::ranges::find_first_of(type->names, referable_) != type->names.end())
            return {{.kind = LayoutKind::reference, .size = size}};
        return left_out(size, "a pointer");
    }

    LaidOutMember read_array(Dwarf_Die die, int depth) {
        LaidOutMember member = read_type_of(die, depth);
        const std::optional<Dwarf_Die> element = referred(die, DW_AT_type);
        const std::optional<BareType> bare = element ? bare_type(index_, *element) : std::nullopt;
        // Whether it is text is not known, and what follows a zero may be data.
        bool is_chars = bare && bare_name(bare->die) == "char";
        std::vector<Dwarf_Die> bounds = children_of(die);
        for (auto bound = bounds.rbegin(); bound != bounds.rend(); ++bound) {
            const std::optional<std::uint64_t> last = constant(*bound, DW_AT_upper_bound);
            const std::uint64_t count = last ? *last + 1 : constant(*bound, DW_AT_count).value_or(0);
            if (count == 0) return padding();
            member = array_of(std::move(member), count);
            if (std::exchange(is_chars, false)) member = as_bytes(count);
        }
        return member;
    }

    LaidOutMember read_class(Dwarf_Die die, int depth) {
        const std::string name = index_.qualified_name(die);
        const std::size_t size = byte_size(die);
        const bool is_standard = is_standard_name(name);
        const std::string_view kind = template_name(die);
        const auto held_elsewhere = [&] {
            return left_out(size, fmt::format("a std::{}, which keeps its content elsewhere", kind),
                            !kind.ends_with("_ptr"));
        };
        if (is_standard && is_standard_handle(kind)) return left_out(size, "a handle of the system's");
        if (is_standard && is_only_declared(die)) return held_elsewhere();
        if (is_only_declared(die)) {
            throw formats::Error(
                Code::not_found,
                fmt::format("the debug information only declares {}; compile with -fstandalone-debug for "
                            "Clang, or -femit-class-debug-always for GCC",
                            name));
        }
        if (const std::vector<Dwarf_Die> held = type_arguments(die); is_standard && kind == "optional" && !held.empty())
            return optional_of(read_type_of(held.front(), depth), size);

        bool has_virtual_base = false;
        std::vector<LaidOutMember> members = members_of(die, depth, has_virtual_base);
        if (dwarf_tag(&die) == DW_TAG_union_type) return union_of(members, size);
        if (members.empty()) return padding();
        const bool is_plain_holder = !is_standard || kind == "array" || kind == "pair" || kind.ends_with("atomic") ||
                                     kind == "variant" || kind == "tuple" || kind.starts_with('_');
        if (!is_plain_holder && std::ranges::any_of(members, leaves_out_a_member)) return held_elsewhere();
        if (is_standard && !kind.starts_with('_') && members.size() == 1 && whole_size(members.front()) == size)
            return std::move(members.front());
        LaidOutMember filler = padding();
        if (has_virtual_base) {
            filler =
                left_out(0, "padding, or a virtual base class, whose place the debug information does not give", true);
            filler.field.name = "virtual_base";
        }
        fill_gaps(members, size, filler);
        return {{.kind = LayoutKind::record, .size = size}, {}, false, std::move(members)};
    }

    /// Each standard library has the value, and then its flag.
    static LaidOutMember optional_of(LaidOutMember held, std::size_t size) {
        const std::size_t held_size = whole_size(held);
        if (held_size == 0 || held_size >= size)
            return left_out(size, "a std::optional of a type of unknown size", true);
        held.field.name = "value";
        held.field.when = 1;
        std::vector<LaidOutMember> members{
            {{.name = "held", .kind = LayoutKind::choice, .size = held_size, .selector = "has_value"},
             {},
             false,
             {std::move(held)}},
            {{.name = "has_value", .kind = LayoutKind::boolean, .offset = held_size, .size = 1}}};
        fill_gaps(members, size, padding());
        return {{.kind = LayoutKind::record, .size = size}, {}, false, std::move(members)};
    }

    /// With those of its bases and of its structs without a name. It has no padding yet.
    std::vector<LaidOutMember> members_of(Dwarf_Die die, int depth, bool& has_virtual_base) {
        std::vector<LaidOutMember> members;
        std::set<std::string> names;
        const auto add = [&](LaidOutMember member, const std::string& owner) {
            if (member.field.kind == LayoutKind::padding) return;
            while (!names.insert(member.field.name).second) member.field.name.insert(0, owner + '_');
            members.push_back(std::move(member));
        };
        std::vector<Dwarf_Die> children = children_of(die);
        // A member keeps its name, and the one that it hides gets that of its base in front.
        std::ranges::stable_partition(children,
                                      [](Dwarf_Die child) { return dwarf_tag(&child) != DW_TAG_inheritance; });
        for (Dwarf_Die child : children) {
            const int tag = dwarf_tag(&child);
            if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || is_only_declared(child)) continue;
            if (constant(child, DW_AT_virtuality).value_or(0) != 0) {
                has_virtual_base = true;
                continue;
            }
            LaidOutMember member = read_type_of(child, depth);
            member.field.offset = offset_in_struct(child);
            if (const std::optional<std::uint64_t> bits = constant(child, DW_AT_bit_size)) {
                if (bare_name(child).empty()) continue;
                place_bits(child, *bits, member);
            }
            member.field.name = bare_name(child);
            if (member.field.name.starts_with("_vptr"))
                member = {{.name = "_vptr", .offset = member.field.offset, .size = member.field.size, .local = true},
                          "a pointer to virtual functions"};
            const std::optional<Dwarf_Die> named = referred(child, DW_AT_type);
            std::optional<BareType> type =
                named && member.field.name.empty() ? bare_type(index_, *named) : std::nullopt;
            const std::string owner(type ? template_name(type->die) : "");
            if (type && dwarf_tag(&type->die) != DW_TAG_union_type && member.field.kind == LayoutKind::record &&
                member.field.count == 0) {
                for (LaidOutMember& inner : member.members) {
                    inner.field.offset += member.field.offset;
                    has_virtual_base = has_virtual_base || inner.field.name.starts_with("virtual_base");
                    if (!inner.field.name.starts_with("virtual_base")) add(std::move(inner), owner);
                }
                continue;
            }
            if (type) member.field.name = owner.empty() ? names_inside(type->die) : owner;
            add(std::move(member), owner);
        }
        stretch_unsized(members, byte_size(die));
        return members;
    }

    /// For a union without a name: `speed_or_ammo`.
    static std::string names_inside(Dwarf_Die die) {
        constexpr int most_names = 3;
        std::string names;
        int count = 0;
        for (Dwarf_Die child : children_of(die)) {
            if (dwarf_tag(&child) == DW_TAG_member && !bare_name(child).empty() && count++ < most_names)
                names += (names.empty() ? "" : "_or_") + std::string(bare_name(child));
        }
        return names.empty() ? "union" : names;
    }

    /// What is left out and has no known size reaches up to the next member.
    static void stretch_unsized(std::vector<LaidOutMember>& members, std::size_t size) {
        std::set<std::size_t> starts{size};
        for (const LaidOutMember& member : members) starts.insert(member.field.offset);
        for (LaidOutMember& member : members) {
            const auto next = starts.upper_bound(member.field.offset);
            if (member.field.size == 0 && next != starts.end()) member.field.size = *next - member.field.offset;
        }
    }

    const DebugIndex& index_;
    const std::set<std::string>& referable_;
    std::size_t members_ = 0;
};

}  // namespace

std::optional<BareType> bare_type(const DebugIndex& index, Dwarf_Die die) {
    BareType type{die};
    for (int hop = 0; hop < deepest_member; ++hop) {
        const int tag = dwarf_tag(&type.die);
        if (!bare_name(type.die).empty()) type.names.insert(index.qualified_name(type.die));
        const bool is_alias = tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
                              tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
        std::optional<Dwarf_Die> next = referred(type.die, is_alias ? DW_AT_type : DW_AT_signature);
        if (!next && is_alias) return {};
        if (!next && is_only_declared(type.die)) next = index.class_named(index.qualified_name(type.die));
        if (!next) return type;
        type.die = *next;
    }
    return {};
}

analysis::LaidOutMember lay_out(const DebugIndex& index, Dwarf_Die type, const std::set<std::string>& referable) {
    return MemberReader(index, referable).read(type, 0);
}

}  // namespace forkpoint::blame
