#pragma once

#include "inspector/gui/data/scene.hpp"
#include "inspector/gui/data/state_tree.hpp"
#include "inspector/gui/data/tick_rows.hpp"

namespace forkpoint::gui {

struct ViewRequest {
    Frame frame = 0;
    /// Compare this track's frame with its frame before, and not the tracks with each other.
    std::optional<std::size_t> over_time;
    TreeOptions tree;
    SceneSource scene = SceneSource::automatic;
};

/// All that the panels show of one frame.
struct FrameView {
    Frame frame = 0;
    /// Whether the tree compares a frame with the one before, so that its differences are no divergence.
    bool over_time = false;
    /// The tracks side by side, as the scene shows them.
    std::shared_ptr<const FrameStates> states;
    std::shared_ptr<StateTree> tree;
    TickRows tick;
    Scene scene;
};
using FrameViewPtr = std::shared_ptr<const FrameView>;

/// Blocks, and throws formats::Error. `agreed` is the last agreed state of an earlier view, to save reading it again.
FrameViewPtr read_frame_view(const Document& document, const ViewRequest& request, HeldStatePtr agreed);

}  // namespace forkpoint::gui
