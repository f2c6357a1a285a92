#pragma once

// What `check` and `recover` say of a file.

#include "formats/recording/integrity.hpp"

namespace forkpoint::cli {

/// The whole JSON document.
std::string check_json(const formats::CheckResult& result);
/// "1 track, 10 frames, 10 states".
std::string amounts_text(const formats::CheckResult& result);
/// A line for each damaged place.
std::string findings_text(const formats::CheckResult& result);

}  // namespace forkpoint::cli
