#pragma once

// The tools' side of the library that varies a game from outside.

#include <filesystem>
#include <map>

#include "formats/job/variation.hpp"

namespace forkpoint::analysis {

/// If the variation needs the library: writes it into the folder, and returns the variables that load and set it.
/// Throws formats::Error if a value is out of range, or if this system has no such library.
std::map<std::string, std::string> preload_into(const std::filesystem::path& folder,
                                                const formats::Variation& variation);

/// Has the game tell the library when it comes to tick `vary_from`.
void add_mark(formats::Variation& job);

/// Whether the library was in effect in the process that did the job.
bool has_receipt(const std::filesystem::path& job_file);

/// What keeps the library from taking effect, as a clause.
std::string_view preload_obstacles();

}  // namespace forkpoint::analysis
