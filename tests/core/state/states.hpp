#pragma once

#include <gmock/gmock.h>

#include <forkpoint/json_state.hpp>
#include <nlohmann/json.hpp>

#include "core/state/diff.hpp"

namespace state_test {

using forkpoint::detail::DiffOptions;
using forkpoint::detail::StateDiff;
using forkpoint::detail::Value;
using nlohmann::json;
using testing::ElementsAre;
using testing::IsEmpty;

/// Any described value, encoded, with its schema.
struct State {
    template <class T>
    State(const T& value) : schema(forkpoint::detail::schema_of<T>()), bytes(forkpoint::encode(value)) {}

    Value value() const { return *Value::open(*schema, bytes); }

    forkpoint::detail::SchemaPtr schema;
    forkpoint::Bytes bytes;
};

inline State parsed(std::string_view text) {
    return json::parse(text);
}

inline StateDiff diff_of(const std::vector<State>& states, const DiffOptions& options = {}) {
    std::vector<Value> sides;
    sides.reserve(states.size());
    for (const State& state : states) sides.push_back(state.value());
    return forkpoint::detail::diff_states(sides, options);
}

/// "hp: 3 | 4", with "-" where a side lacks the field, and the kind of change in front unless it is a value.
inline std::vector<std::string> lines_of(const std::vector<forkpoint::FieldDiff>& fields) {
    constexpr const char* changes[] = {"", "presence ", "order ", "type "};
    std::vector<std::string> lines;
    for (const forkpoint::FieldDiff& field : fields) {
        std::string& line = lines.emplace_back(changes[static_cast<int>(field.change)] + field.path);
        for (std::size_t i = 0; i < field.values.size(); ++i)
            line += (i == 0 ? ": " : " | ") + field.values[i].value_or("-");
    }
    return lines;
}

inline std::vector<std::string> differences(const std::vector<State>& states, const DiffOptions& options = {}) {
    return lines_of(diff_of(states, options).fields);
}

struct Unit {
    std::uint32_t id = 0;
    std::int32_t hp = 0;
};
FORKPOINT_FIELDS(Unit, id, hp)

struct Army {
    std::vector<Unit> units;
    std::int32_t gold = 0;
};
FORKPOINT_FIELDS(Army, units, gold)

/// Ids from 0 on, all with 100 hit points.
inline Army army_of(std::uint32_t size) {
    Army army;
    for (std::uint32_t id = 0; id < size; ++id) army.units.push_back({id, 100});
    return army;
}

}  // namespace state_test
