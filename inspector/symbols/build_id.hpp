#pragma once

#include <filesystem>
#include <string>

namespace forkpoint::blame {

/// The linker's build id of a program or a library, in hex. Empty for any other file, and for one that holds only the
/// debug information. Throws formats::Error where the tools cannot read programs at all.
std::string build_id_of(const std::filesystem::path& file);

}  // namespace forkpoint::blame
