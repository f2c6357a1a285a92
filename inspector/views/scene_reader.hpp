#pragma once

#include <array>

#include "core/state/value.hpp"

namespace forkpoint::analysis {

/// Which members say where a thing is and how it looks. docs/scene.md has their syntax. Empty is the default.
struct SceneSettings {
    std::string position;
    std::string angle;
    std::string size;
    std::string shape;
    /// The game's axes that point right and up on the screen: "x" and "-y" by default.
    std::string right;
    std::string up;

    bool operator==(const SceneSettings&) const = default;
};

/// In the game's units, with x to the right and y down.
struct Pose {
    double x = 0;
    double y = 0;
    /// Radians, clockwise on the screen.
    std::optional<double> angle{};
    /// 0 for a point.
    double width = 0;
    double height = 0;
    bool round = false;

    bool operator==(const Pose&) const = default;
};

/// Reads a pose from a value of the state.
class SceneReader {
public:
    /// Throws formats::Error, which names the setting, if one is malformed.
    explicit SceneReader(const SceneSettings& settings);

    /// Absent if the value has no position.
    std::optional<Pose> pose_of(const detail::Value& value) const;
    /// As the game has it: "x 3.5, z -2".
    std::string describe(const Pose& pose) const;

private:
    using Vector = std::array<double, 3>;
    struct Axis {
        std::size_t index = 0;
        double sign = 1;
    };
    /// A member times a factor, or the factor alone.
    struct Term {
        std::string member;
        double factor = 1;
    };
    /// Alternatives, of which the first that a value has counts. Each has a term for each axis, or one for all.
    using Choice = std::vector<std::vector<Term>>;

    static Axis parse_axis(const std::string& text, const char* option);
    static Choice parse_choice(const std::string& text, const char* option, std::size_t most_terms);
    static std::optional<Vector> read(const Choice& choice, const detail::Value& value, bool may_be_number);
    std::optional<double> angle_of(const detail::Value& value) const;
    bool is_round(const detail::Value& value) const;

    Axis right_;
    Axis down_;
    Choice position_;
    Choice angle_;
    Choice size_;
    std::string shape_;
};

}  // namespace forkpoint::analysis
