#pragma once

// Include this to use nlohmann::json as a state, or as part of one. The order of an object's members does not matter,
// and 1 equals 1.0, though a rollback restores each number as it was. Binary values are saved as arrays of numbers.

#include <forkpoint/fields.hpp>
#include <nlohmann/json_fwd.hpp>

namespace forkpoint::detail {

template <>
struct Codec<nlohmann::json> {
    static Type describe(SchemaBuilder& /*builder*/) { return {.kind = Kind::json}; }
    static void encode(const nlohmann::json& value, Encoder& out);
    static void decode(nlohmann::json& value, Decoder& in);
};

}  // namespace forkpoint::detail
