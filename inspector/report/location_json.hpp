#pragma once

#include <nlohmann/json.hpp>

#include "inspector/model/verdict.hpp"

namespace forkpoint::analysis::report {

/// With its function, module, offset, how and stack.
nlohmann::ordered_json location_json(const Location& location);

}  // namespace forkpoint::analysis::report
