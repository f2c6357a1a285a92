#pragma once

#include "formats/json/parse.hpp"

namespace forkpoint::formats::json {

/// Text that parses to the same value again. A binary value is written as the digits that it holds.
std::string to_text(const Json& value);

}  // namespace forkpoint::formats::json
