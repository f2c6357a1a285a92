#pragma once

#include <nlohmann/json.hpp>

#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis::report {

/// With its function, module, offset, how and stack.
nlohmann::ordered_json location_json(const Location& location);
nlohmann::ordered_json verdict_json(const Comparison& comparison);

}  // namespace forkpoint::analysis::report
