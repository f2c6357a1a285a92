#pragma once

#include <forkpoint/detail/schema.hpp>

namespace forkpoint::detail {

/// A schema's type for a message, as in `uint32` or `{x: float, path: list of int16}`.
std::string type_text(const Schema& schema);

}  // namespace forkpoint::detail
