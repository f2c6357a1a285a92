#include "inspector/symbols/debug_index.hpp"

#include <dwarf.h>

#include <algorithm>
#include <filesystem>

namespace forkpoint::blame {
namespace {

constexpr int deepest_nesting = 200;

bool is_class_tag(int tag) {
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

bool has_fixed_storage(Dwarf_Die variable) {
    Dwarf_Attribute attribute;
    Dwarf_Op* ops = nullptr;
    std::size_t count = 0;
    if (!dwarf_attr(&variable, DW_AT_location, &attribute) || dwarf_whatform(&attribute) != DW_FORM_exprloc ||
        dwarf_getlocation(&attribute, &ops, &count) != 0 || count == 0) {
        return false;
    }
    const unsigned last = ops[count - 1].atom;
    return last == DW_OP_form_tls_address || last == DW_OP_GNU_push_tls_address ||
           (count == 1 && (last == DW_OP_addr || last == DW_OP_addrx || last == DW_OP_GNU_addr_index));
}

Dwarf_Die first_declaration(Dwarf_Die die) {
    for (int hop = 0; hop < 8; ++hop) {
        Dwarf_Attribute attribute;
        const bool leads_on =
            dwarf_attr(&die, DW_AT_abstract_origin, &attribute) || dwarf_attr(&die, DW_AT_specification, &attribute);
        if (!leads_on || !dwarf_formref_die(&attribute, &die)) break;
    }
    return die;
}

std::string full_path(Dwarf_Die unit, const char* file) {
    if (!file) return {};
    Dwarf_Attribute attribute;
    const char* folder = dwarf_formstring(dwarf_attr_integrate(&unit, DW_AT_comp_dir, &attribute));
    return (std::filesystem::path(folder ? folder : "") / file).lexically_normal().generic_string();
}

/// libdw's own calls for this take file 0, which DWARF 5 allows, for no file.
std::string file_in(Dwarf_Die die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word index = 0;
    Dwarf_Die unit;
    Dwarf_Files* files = nullptr;
    std::size_t count = 0;
    if (dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) ||
        dwarf_getsrcfiles(&unit, &files, &count) != 0 || index >= count) {
        return {};
    }
    return full_path(unit, dwarf_filesrc(files, index, nullptr, nullptr));
}

/// The innermost block or inlined call below a scope that holds the address.
std::optional<Dwarf_Die> inner_scope(Dwarf_Die scope, Address address) {
    for (Dwarf_Die child : children_of(scope)) {
        const int tag = dwarf_tag(&child);
        if (tag != DW_TAG_lexical_block && tag != DW_TAG_inlined_subroutine) continue;
        if (dwarf_haspc(&child, address) > 0) return child;
    }
    return {};
}

}  // namespace

std::vector<Dwarf_Die> children_of(Dwarf_Die die) {
    std::vector<Dwarf_Die> children;
    Dwarf_Die child;
    for (int more = dwarf_child(&die, &child); more == 0; more = dwarf_siblingof(&child, &child))
        children.push_back(child);
    return children;
}

std::optional<Dwarf_Die> referred(Dwarf_Die die, unsigned attribute) {
    Dwarf_Attribute value;
    Dwarf_Die result;
    if (!dwarf_formref_die(dwarf_attr_integrate(&die, attribute, &value), &result)) return {};
    return result;
}

std::optional<std::uint64_t> constant(Dwarf_Die die, unsigned attribute) {
    Dwarf_Attribute value;
    Dwarf_Word result = 0;
    if (dwarf_formudata(dwarf_attr_integrate(&die, attribute, &value), &result) != 0) return {};
    return result;
}

std::string_view bare_name(Dwarf_Die die) {
    const char* name = dwarf_diename(&die);
    return name ? name : "";
}

std::string_view template_name(Dwarf_Die die) {
    const std::string_view name = bare_name(die);
    return name.substr(0, name.find('<'));
}

std::vector<Dwarf_Die> type_arguments(Dwarf_Die die) {
    std::vector<Dwarf_Die> arguments = children_of(die);
    std::erase_if(arguments, [](Dwarf_Die child) { return dwarf_tag(&child) != DW_TAG_template_type_parameter; });
    return arguments;
}

DebugIndex::DebugIndex(Dwarf* dwarf) {
    Dwarf_CU* unit = nullptr;
    Dwarf_Die die;
    Dwarf_Die split;
    std::uint8_t kind = 0;
    while (dwarf_get_units(dwarf, unit, &unit, nullptr, &kind, &die, &split) == 0) {
        scan(kind == DW_UT_skeleton && split.addr ? split : die, die, nullptr, 0);
        add_code(units_, die, die);
    }
}

void DebugIndex::add_code(CodeMap& map, Dwarf_Die die, Dwarf_Die unit) {
    Dwarf_Addr base = 0;
    Dwarf_Addr begin = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &begin, &end)) > 0;) {
        // The linker leaves functions that it dropped at 0.
        if (begin > 1) map.try_emplace(begin, Code{end, die, unit});
    }
}

const DebugIndex::Code* DebugIndex::code_at(const CodeMap& map, Address address) {
    const auto after = map.upper_bound(address);
    return after == map.begin() || std::prev(after)->second.end <= address ? nullptr : &std::prev(after)->second;
}

void DebugIndex::scan(Dwarf_Die parent, Dwarf_Die unit, const Scope* scope, int depth) {
    if (depth > deepest_nesting) return;
    Dwarf_Die die;
    for (int more = dwarf_child(&parent, &die); more == 0; more = dwarf_siblingof(&die, &die)) {
        last_seen_ = die.addr;
        const int tag = dwarf_tag(&die);
        if (tag == DW_TAG_variable && has_fixed_storage(die)) variables_.push_back(die);
        if (tag == DW_TAG_typedef) typedefs_.emplace(bare_name(die), die);
        if (tag == DW_TAG_lexical_block) scan(die, unit, scope, depth + 1);
        if (tag != DW_TAG_namespace && tag != DW_TAG_subprogram && !is_class_tag(tag)) continue;
        // The members of a declared class may be declared all the same, and functions get their names from there.
        const bool is_declaration = dwarf_hasattr(&die, DW_AT_declaration) != 0;
        if (is_declaration && tag == DW_TAG_subprogram) continue;
        if (is_class_tag(tag) && !is_declaration) classes_.emplace(bare_name(die), die);
        if (tag == DW_TAG_subprogram) add_code(functions_, die, unit);
        Scope& inner = scopes_[die.addr] = {die, nullptr, scope};
        scan(die, unit, &inner, depth + 1);
        inner.end = last_seen_;
    }
}

const DebugIndex::Scope* DebugIndex::scope_of(Dwarf_Die die) const {
    const void* place = first_declaration(die).addr;
    const auto after = scopes_.lower_bound(place);
    const Scope* scope = after == scopes_.begin() ? nullptr : &std::prev(after)->second;
    while (scope && std::less()(scope->end, place)) scope = scope->parent;
    return scope;
}

std::string DebugIndex::qualified_name(Dwarf_Die die, bool through_functions) const {
    std::string name(bare_name(die));
    const Scope* scope = scope_of(die);
    for (int depth = 0; scope && depth < deepest_nesting; ++depth, scope = scope_of(scope->die)) {
        Dwarf_Die outer = scope->die;
        if (dwarf_tag(&outer) == DW_TAG_subprogram && !through_functions) break;
        if (!bare_name(outer).empty()) name = std::string(bare_name(outer)) + "::" + name;
    }
    return name;
}

std::optional<Location> DebugIndex::declaration_of(Dwarf_Die die) const {
    Location location{file_in(die, DW_AT_decl_file),
                      static_cast<std::uint32_t>(constant(die, DW_AT_decl_line).value_or(0))};
    if (location.file.empty() || location.line == 0) return {};
    if (const Scope* scope = scope_of(die)) {
        Dwarf_Die outer = scope->die;
        if (dwarf_tag(&outer) == DW_TAG_subprogram) location.function = qualified_name(outer, true);
    }
    return location;
}

std::optional<Dwarf_Die> DebugIndex::class_named(const std::string& name) const {
    const std::size_t colons = name.rfind("::", name.find('<'));
    const auto [first, last] =
        classes_.equal_range(std::string_view(name).substr(colons == std::string::npos ? 0 : colons + 2));
    const auto found = std::find_if(first, last, [&](const auto& each) { return qualified_name(each.second) == name; });
    return found == last ? std::nullopt : std::optional(found->second);
}

std::vector<Dwarf_Die> DebugIndex::types_named(std::string_view name) const {
    std::vector<Dwarf_Die> found;
    for (const auto* types : {&classes_, &typedefs_}) {
        for (auto [each, last] = types->equal_range(name); each != last; ++each) found.push_back(each->second);
    }
    return found;
}

std::vector<Dwarf_Die> DebugIndex::scopes_at(Address address) const {
    const Code* function = code_at(functions_, address);
    if (!function) return {};
    std::vector<Dwarf_Die> scopes{function->die};
    while (const std::optional<Dwarf_Die> inner = inner_scope(scopes.back(), address)) scopes.push_back(*inner);
    return scopes;
}

std::vector<Location> DebugIndex::lines_at(Address address) const {
    const Code* function = code_at(functions_, address);
    const Code* code = function ? function : code_at(units_, address);
    if (!code) return {};
    Dwarf_Die unit = code->unit;
    Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
    int line = 0;
    if (!row || dwarf_lineno(row, &line) != 0) return {};
    Location place{full_path(unit, dwarf_linesrc(row, nullptr, nullptr)), static_cast<std::uint32_t>(line)};
    if (!function) return line == 0 ? std::vector<Location>() : std::vector{place};
    std::vector<Location> lines;
    std::vector<Dwarf_Die> scopes = scopes_at(address);
    for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
        if (dwarf_tag(&*scope) == DW_TAG_lexical_block) continue;
        // Line 0 is code that the compiler made from several lines.
        if (place.line == 0) place.file.clear();
        place.function = qualified_name(*scope, true);
        place.function_line = static_cast<std::uint32_t>(constant(*scope, DW_AT_decl_line).value_or(0));
        lines.push_back(place);
        place = {file_in(*scope, DW_AT_call_file),
                 static_cast<std::uint32_t>(constant(*scope, DW_AT_call_line).value_or(0))};
    }
    return lines;
}

}  // namespace forkpoint::blame
