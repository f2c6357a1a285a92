#pragma once

#include <forkpoint/detail/pass_log.hpp>

namespace forkpoint::detail {

struct LoadView {
    Frame frame = 0;
    std::uint32_t slot = 0;
    Frame from = 0;
    LoadCause cause = LoadCause::unknown;
    Player player = 0;
    RawSite site;
    std::string_view outside_write;
};

/// State N has become final. This settles tick N - 1, which gets no further pass.
struct FinalView {
    FrameHead head;
    ByteView state;
    /// The confirmed inputs of tick N - 1. Absent for a track's first frame.
    std::optional<InputsView> inputs;
};

/// Hears what a session does, on the game thread, in the order in which it happens. Views last for the call only.
/// An observer must not call back into the session, except for Engine::kept_state.
class Observer {
public:
    virtual ~Observer() = default;

    /// Once, before anything else but on_local_input and on_note. The save and the on_final of `first` follow.
    virtual void on_start(const TrackInfo& /*info*/, Frame /*first*/) {}
    /// A local player's input for a frame is fixed: each frame exactly once, in order.
    virtual void on_local_input(Player /*player*/, Frame /*frame*/, ByteView /*input*/) {}

    virtual void on_save(Frame /*frame*/, std::uint32_t /*slot*/) {}
    virtual void on_load(const LoadView& /*load*/) {}
    virtual void on_pass(const PassView& /*pass*/) {}
    /// For every frame in turn.
    virtual void on_final(const FinalView& /*state*/) {}

    /// Sync test: two passes disagree. `frame` is that of the two states.
    virtual void on_conflict(Frame /*frame*/, const PassView& /*first*/, ByteView /*first_state*/,
                             const PassView& /*second*/, ByteView /*second_state*/) {}
    /// A note of kind "alarm" asks for the detail around its frame to be kept, and committed at once.
    virtual void on_note(const Note& /*note*/) {}
    /// Another peer's frames, ascending, to be kept as a relayed track. It may come more than once for a peer.
    virtual void on_evidence(const TrackInfo& /*info*/, const std::vector<FrameRecord>& /*frames*/) {}

    /// The session is being destroyed. The observer must not touch it after this call.
    virtual void on_end() {}
};

}  // namespace forkpoint::detail
