#pragma once

// Which code and data are the game's own, and not the system's, a packaged library's or Forkpoint's.

#include <string_view>

namespace forkpoint::blame {

/// Of a source file or a shared library.
bool is_system_path(std::string_view path);
/// Of a source file: one of those that a game includes.
bool is_forkpoint_header(std::string_view path);
/// Of a qualified name.
bool is_forkpoint_name(std::string_view name);
bool is_standard_name(std::string_view name);
/// Of a type that is a handle on something that the system keeps: in C, and by the name of a standard class's template.
bool is_system_handle(std::string_view name);
bool is_standard_handle(std::string_view name);
/// Of a symbol, as the linker has it.
bool is_library_symbol(std::string_view symbol);

}  // namespace forkpoint::blame
