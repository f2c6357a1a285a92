#pragma once

#include <filesystem>
#include <string>

namespace forkpoint::blame {

enum class DebugFiles : bool { do_not_count, count };

/// The linker's build id of a program or a library, in hex. Empty for any other file; one that holds only the
/// debug information may count. Throws formats::Error where the tools cannot read programs at all.
std::string build_id_of(const std::filesystem::path& file, DebugFiles debug_files = DebugFiles::do_not_count);

}  // namespace forkpoint::blame
