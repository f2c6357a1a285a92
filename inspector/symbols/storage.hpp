#pragma once

// Where a stopped thread's variables lie.

#include "inspector/symbols/modules.hpp"
#include "inspector/symbols/type_reader.hpp"

namespace forkpoint::blame {

/// Globals, statics and the thread's thread-locals.
std::vector<Root> fixed_variables(const Modules& modules, TypeReader& types, const Registers& registers,
                                  const Memory& memory);
/// From the outermost call in.
std::vector<Root> stack_variables(const Modules& modules, TypeReader& types, const Registers& registers,
                                  const Memory& memory);

}  // namespace forkpoint::blame
