#pragma once

// Programs and DLLs of Windows, in the Portable Executable format.

#include <filesystem>
#include <forkpoint/types.hpp>
#include <string>

namespace forkpoint::formats {

/// The build id of one that is loaded, in hex: the signature and age that name its debug file, which `--build-id` and
/// `/DEBUG` write; without those its time stamp, size and checksum. Empty if it has nothing of the kind.
std::string loaded_image_id(ByteView image);
/// The same id from its file. Empty for any other file.
std::string image_file_id(const std::filesystem::path& file);

}  // namespace forkpoint::formats
