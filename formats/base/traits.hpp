#pragma once

// The entries of a track's environment that make up the fingerprint of its build. docs/platforms.md explains them.

#include <string_view>

namespace forkpoint::formats::trait {

inline constexpr const char* fused_multiply_add = "fused_multiply_add";
inline constexpr const char* float_expressions = "float_expressions";
inline constexpr const char* long_double = "long_double";
inline constexpr const char* float_to_int = "float_to_int";
inline constexpr const char* nan_sign = "nan_sign";
inline constexpr const char* char_sign = "char";
inline constexpr const char* long_width = "long";
inline constexpr const char* argument_order = "argument_order";
inline constexpr const char* all[] = {fused_multiply_add, float_expressions, long_double, float_to_int,
                                      nan_sign,           char_sign,         long_width,  argument_order};

/// Followed by the name of a function. The value is a hash of its results.
inline constexpr std::string_view math_prefix = "math.";

}  // namespace forkpoint::formats::trait
