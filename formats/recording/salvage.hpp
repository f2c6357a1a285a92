#pragma once

#include "formats/recording/file.hpp"

namespace forkpoint::formats::recording {

/// Builds a recording at `out` from every row of `file` whose checksum is right, wherever in the file it lies. Its
/// frames can be read, but its digests, summaries and plain rows are void, so it is fit only to be packed. Returns
/// false if there is no track.
bool salvage(File& file, const std::filesystem::path& out, const Progress& progress);

}  // namespace forkpoint::formats::recording
