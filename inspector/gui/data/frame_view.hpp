#pragma once

#include "inspector/gui/data/scene.hpp"
#include "inspector/gui/data/state_tree.hpp"
#include "inspector/gui/data/tick_rows.hpp"

namespace forkpoint::gui {

/// What a pass made before a rollback threw it away.
struct DiscardedState {
    PassOfTrack pass;
    HeldStatePtr state;
};

struct ViewRequest {
    Frame frame = 0;
    /// Compare this track's frame with its frame before, and not the tracks with each other.
    std::optional<std::size_t> over_time;
    TreeOptions tree;
    SceneRequest scene;
    /// Compare this with the final state of its track, in place of all else. It is of `frame`.
    std::optional<DiscardedState> discarded;
};

/// All that the panels show of one frame.
struct FrameView {
    Frame frame = 0;
    /// Whether the tree compares a state with the one before or with a discarded one, so that its differences are no
    /// divergence.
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
