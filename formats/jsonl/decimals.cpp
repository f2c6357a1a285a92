#include "formats/jsonl/decimals.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace forkpoint::formats::jsonl {

void DecimalsWatch::add(const Json& state) {
    if (has_long_) return;
    if (state.is_structured()) {
        for (const Json& child : state) add(child);
    } else if (const double real = real_of(state).value_or(0); std::isfinite(real) && std::trunc(real) != real) {
        (state.is_number() && std::round(real * 1e6) / 1e6 == real ? has_short_ : has_long_) = true;
    }
}

}  // namespace forkpoint::formats::jsonl
