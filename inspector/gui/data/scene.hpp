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

struct Entity {
    /// A field's path, or the entity of a hint.
    std::string name;
    /// One for each side; absent where the side does not have it.
    std::vector<std::optional<QPointF>> positions;
    bool diverged = false;
};

struct Scene {
    std::vector<Entity> entities;
    bool from_hints = false;
};

/// Everything with a position. `passes` has one entry for each side: the pass that made its state, or null.
Scene find_entities(const FrameStates& states, std::span<const detail::Step* const> passes, SceneSource source);

}  // namespace forkpoint::gui
