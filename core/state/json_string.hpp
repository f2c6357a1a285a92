#pragma once

#include <string>
#include <string_view>

namespace forkpoint::detail {

/// A JSON string in ASCII. Bad UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text);

}  // namespace forkpoint::detail
