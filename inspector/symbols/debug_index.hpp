#pragma once

#include <elfutils/libdw.h>

#include <map>

#include "inspector/model/verdict.hpp"
#include "inspector/symbols/memory.hpp"

namespace forkpoint::blame {

using analysis::Location;

/// What one module's DWARF holds, found in one pass. Addresses are as the module's file has them.
class DebugIndex {
public:
    explicit DebugIndex(Dwarf* dwarf);

    /// The function at an address, then its blocks and inlined calls from the outside in.
    std::vector<Dwarf_Die> scopes_at(Address address) const;
    /// The line of an address and of each inlined call that leads to it, innermost first. Empty if it has none.
    /// Bare line tables leave out most functions, whose lines then have no function's name.
    std::vector<Location> lines_at(Address address) const;
    /// With its namespaces and classes. What lies in a function has its bare name, unless `through_functions`.
    std::string qualified_name(Dwarf_Die die, bool through_functions = false) const;
    std::optional<Location> declaration_of(Dwarf_Die die) const;
    /// The definition of a class, by its qualified name.
    std::optional<Dwarf_Die> class_named(const std::string& name) const;
    /// The definitions of classes, and the typedefs, that have this name without their scopes.
    std::vector<Dwarf_Die> types_named(std::string_view name) const;
    /// Those with static or thread storage.
    const std::vector<Dwarf_Die>& variables() const { return variables_; }

private:
    /// A namespace, class or function, by where its entries lie in the section.
    struct Scope {
        Dwarf_Die die;
        const void* end = nullptr;
        const Scope* parent = nullptr;
    };
    /// Code of a function or of a whole unit.
    struct Code {
        Address end = 0;
        Dwarf_Die die;
        Dwarf_Die unit;
    };
    using CodeMap = std::map<Address, Code>;

    static void add_code(CodeMap& map, Dwarf_Die die, Dwarf_Die unit);
    static const Code* code_at(const CodeMap& map, Address address);
    void scan(Dwarf_Die parent, Dwarf_Die unit, const Scope* scope, int depth);
    const Scope* scope_of(Dwarf_Die die) const;

    std::map<const void*, Scope> scopes_;
    CodeMap functions_;
    CodeMap units_;
    std::multimap<std::string_view, Dwarf_Die> classes_;
    std::multimap<std::string_view, Dwarf_Die> typedefs_;
    std::vector<Dwarf_Die> variables_;
    const void* last_seen_ = nullptr;
};

std::vector<Dwarf_Die> children_of(Dwarf_Die die);
/// Attributes are looked for in the entry's declaration too.
std::optional<Dwarf_Die> referred(Dwarf_Die die, unsigned attribute);
std::optional<std::uint64_t> constant(Dwarf_Die die, unsigned attribute);
std::string_view bare_name(Dwarf_Die die);
/// Without its template arguments either.
std::string_view template_name(Dwarf_Die die);
std::vector<Dwarf_Die> type_arguments(Dwarf_Die die);

}  // namespace forkpoint::blame
