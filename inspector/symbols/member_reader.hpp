#pragma once

#include <set>

#include "inspector/layouts/debug_layout.hpp"
#include "inspector/symbols/debug_index.hpp"

namespace forkpoint::blame {

/// A type without its typedefs and qualifiers, and its definition if the entry only declares it.
struct BareType {
    Dwarf_Die die;
    /// Those of the typedefs on the way, and its own.
    std::set<std::string> names;
};

/// Absent for void.
std::optional<BareType> bare_type(const DebugIndex& index, Dwarf_Die die);

/// Lays out a struct for the recorder. Pointers to a type with one of the `referable` names become references. Throws
/// formats::Error.
analysis::LaidOutMember lay_out(const DebugIndex& index, Dwarf_Die type, const std::set<std::string>& referable);

}  // namespace forkpoint::blame
