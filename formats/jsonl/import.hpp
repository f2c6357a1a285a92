#pragma once

#include "formats/open.hpp"

namespace forkpoint::formats::jsonl {

/// Writes JSON Lines as a new recording, and returns the warnings.
std::vector<std::string> import_log(const std::filesystem::path& file, const std::filesystem::path& out,
                                    const OpenOptions& options);

/// Whether the file is one JSON document that is not a line of a log.
bool is_dump(const std::filesystem::path& file, const OpenOptions& options);

/// Writes one JSON document as a new recording of one frame.
void import_dump(const std::filesystem::path& file, const std::filesystem::path& out, const OpenOptions& options);

}  // namespace forkpoint::formats::jsonl
