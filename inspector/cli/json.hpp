#pragma once

// What the commands' JSON documents have in common.

#include <string>
#include <string_view>

#include "inspector/report/json_values.hpp"

namespace forkpoint::cli {

using analysis::report::array_of;
using analysis::report::Json;
using analysis::report::or_null;
using analysis::report::range_json;

/// A game's value that is JSON text already. It stays text, because a tree would respell its numbers and take many
/// times the memory.
Json verbatim(std::string_view json);

/// The document on one line, in ASCII apart from what is verbatim. Bad UTF-8 becomes U+FFFD.
std::string json_line(const Json& document);

}  // namespace forkpoint::cli
