#pragma once

// Comparing values that have no children, across schemas.

#include <forkpoint/field_diff.hpp>

#include "core/state/value.hpp"

namespace forkpoint::detail {

inline bool is_container(const Value& value) {
    return value.shape() == Shape::list || value.shape() == Shape::object;
}

inline bool is_json(const Value& value) {
    return value && value.type().kind == Kind::json;
}

struct ScalarDifference {
    Change change = Change::value;
    std::optional<std::uint64_t> ulps;
    bool rounding = false;
    std::optional<double> difference;
};

/// Absent if the two are equal. A typed value equals the JSON that Value::json() makes of it.
std::optional<ScalarDifference> compare_scalars(const Value& a, const Value& b);

/// Equal for equal scalars. A whole number is its own token, so ascending ids give ascending tokens.
std::uint64_t scalar_token(const Value& value);

}  // namespace forkpoint::detail
