#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace forkpoint::formats::json {

/// A string is a number that neither 64 bits nor a double can hold, in one spelling for each value.
using Number = std::variant<std::int64_t, std::uint64_t, double, std::string>;

/// Reads a JSON number, NaN or Infinity. `-0` is a double. Needs the default floating-point mode.
std::optional<Number> read_number(std::string_view text);

}  // namespace forkpoint::formats::json
