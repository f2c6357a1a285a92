#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace forkpoint {

enum class Change : std::uint8_t {
    value,     ///< The field has different values.
    presence,  ///< An element or member exists on some sides only.
    order,     ///< A list holds the same elements in another order.
    type,      ///< The field is, say, a number on one side and text on another.
};

/// One difference between states. Later versions add members at the end.
struct FieldDiff {
    /// As in `players[1].x`, `units[id=17].hp` or `tags["odd name"]`.
    std::string path;
    Change change = Change::value;
    /// One for each side, as text; empty where the field is absent.
    std::vector<std::optional<std::string>> values;
    /// For floats: the largest distance between the sides, in units in the last place.
    std::optional<std::uint64_t> ulps;
    /// Whether these are floats that differ by no more than rounding explains.
    bool rounding = false;
    /// For floats, fixed point and integers: the largest distance between the sides' numbers. Absent where that is not
    /// finite, as for a NaN.
    std::optional<double> difference;
};

}  // namespace forkpoint
