#pragma once

#include <functional>

#include "core/state/diff.hpp"
#include "inspector/views/scene_reader.hpp"

namespace forkpoint::analysis {

/// With more entities than this, they are drawn as specks and go unnamed.
inline constexpr std::size_t crowd_size = 60;

struct Entity {
    /// A field's path, or the entity of a hint.
    std::string name;
    /// One for each side; absent where the side does not have it. At least one has.
    std::vector<std::optional<Pose>> poses;
    bool diverged = false;
    /// One of very many in its list: a bullet or a pellet, more likely than a player.
    bool in_crowd = false;

    const Pose& first_pose() const;
    /// Whether the sides need a figure each. A state that is not final may stand elsewhere without having diverged.
    bool is_apart() const;
};

/// Whether anything differs at or below a path, given its values.
using DiffersAt = std::function<bool(const std::string&, std::span<const detail::Value>)>;

/// Everything in the states that has a position.
std::vector<Entity> find_entities(std::span<const detail::Value> roots, const detail::DiffOptions& rules,
                                  const SceneReader& reader, const DiffersAt& differs);

struct Bounds {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    Bounds with(const Bounds& other) const;
    /// Around `so_far` and all poses, with their sizes.
    static std::optional<Bounds> around(std::span<const Entity> entities, std::optional<Bounds> so_far = {});
};

/// Of a box, going round.
std::array<std::array<double, 2>, 4> corners_of(const Pose& pose);

/// The paths of the members, within an element of any list, that a scene's settings could name. For a user to pick
/// from.
std::vector<std::string> members_of_elements(const detail::Value& root);

}  // namespace forkpoint::analysis
