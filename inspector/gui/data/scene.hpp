#pragma once

#include <QPointF>

#include "inspector/gui/data/frame_states.hpp"

namespace forkpoint::gui {

enum class SceneSource : std::uint8_t {
    none,
    automatic,  ///< Fields if any have a position, else hints.
    fields,
    hints,
};

/// With more entities than this, they are drawn as specks and go unnamed.
inline constexpr std::size_t crowd = 60;

struct Entity {
    /// A field's path, or the entity of a hint.
    std::string name;
    /// One for each side; absent where the side does not have it.
    std::vector<std::optional<QPointF>> positions;
    bool diverged = false;
    /// One of very many in its list: a bullet or a pellet, more likely than a player.
    bool in_crowd = false;
};

struct Scene {
    std::vector<Entity> entities;
    bool from_hints = false;
};

/// Everything with a position. `passes` has one entry for each side: the pass that made its state, or null.
Scene find_entities(const FrameStates& states, std::span<const detail::Step* const> passes, SceneSource source);

}  // namespace forkpoint::gui
