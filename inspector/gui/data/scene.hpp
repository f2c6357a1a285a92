#pragma once

#include <QPolygonF>

#include "inspector/gui/data/frame_states.hpp"
#include "inspector/views/scene.hpp"

namespace forkpoint::gui {

using analysis::Entity;

enum class SceneSource : std::uint8_t {
    none,
    automatic,  ///< Fields if any have a position, else hints.
    fields,
    hints,
};

struct SceneRequest {
    SceneSource source = SceneSource::automatic;
    analysis::SceneSettings settings;

    bool operator==(const SceneRequest&) const = default;
};

struct Scene {
    std::vector<Entity> entities;
    bool from_hints = false;
    analysis::SceneSettings settings;
    std::optional<analysis::Bounds> bounds;
};

/// Everything with a position. `passes` has one entry for each side: the pass that made its state, or null.
Scene read_scene(const FrameStates& states, std::span<const detail::Step* const> passes, const SceneRequest& request);

/// Where an entity was on one track in the frames that lead up to the current one.
struct Trail {
    std::size_t track = 0;
    bool diverged = false;
    QPolygonF points;
};

/// For the selected entity, and as many others as are no crowd, those that have diverged first. Blocks.
std::vector<Trail> read_trails(const Document& document, Frame frame, const Scene& scene, const std::string& selected,
                               const formats::Progress& progress);

}  // namespace forkpoint::gui
