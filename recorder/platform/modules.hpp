#pragma once

#include <filesystem>
#include <forkpoint/types.hpp>
#include <string>
#include <vector>

namespace forkpoint::detail {

/// The executable, or a shared library that is loaded.
struct Module {
    std::filesystem::path path;
    /// The linker's, in hex. Empty where there is none.
    std::string build_id;
    bool holds_address = false;
};

/// The executable comes first. Empty where the system does not tell.
std::vector<Module> loaded_modules(const void* address);

/// Whether the bytes are static variables of the executable, which can be read for as long as the process lives. False
/// where the system does not tell. It reads none of them.
bool lies_in_executable(ByteView bytes);

}  // namespace forkpoint::detail
