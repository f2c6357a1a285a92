#pragma once

#include <forkpoint/detail/observer.hpp>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint {
class SessionBase;
}

namespace forkpoint::detail {

/// The session as the recorder, the network and replays see it: on bytes, with no knowledge of the game's types.
/// Game thread only. A session starts at its first advance(), start() or adopt().
class Engine {
public:
    virtual ~Engine() = default;

    /// May be changed until the start: peer name, match id, environment.
    virtual TrackInfo& info() = 0;
    virtual bool started() const = 0;
    /// Saves the world as state 0, if the session has not started.
    virtual void start() = 0;

    /// An observer that is attached after the start gets on_start with the next frame to become final, and from
    /// there on everything; the passes that ran before it was attached are lost to it.
    virtual void attach(Observer& observer) = 0;
    virtual void detach(Observer& observer) = 0;
    /// Hands a note or evidence to every observer.
    virtual void note(const Note& note) = 0;
    virtual void evidence(const TrackInfo& info, const std::vector<FrameRecord>& frames) = 0;
    /// A state from the last final one to the current one, as it stands now, with its checksum but no hash. The view
    /// lasts until the session's next step.
    virtual std::optional<FinalView> kept_state(Frame frame) const = 0;

    // Network

    /// Whether the bytes are exactly one encoded input.
    virtual bool valid_input(ByteView input) const = 0;
    /// As Session::confirm_input. Also takes a local player's inputs for frames not yet queued.
    virtual Status confirm_input(Player player, Frame frame, ByteView input) = 0;
    /// The first frame for which the player's input is missing.
    virtual Frame next_missing_input(Player player) const = 0;
    /// Until it is lifted, no state after `last` becomes final; the session stalls at its prediction limit. It
    /// cannot take back what is final already.
    virtual void hold_final(std::optional<Frame> last) = 0;
    /// Takes over another peer's state.
    /// - Before the start, a late join: the session starts at `frame`, with the state's roster as remote players.
    ///   Joins and leaves from `frame` on are the caller's to repeat, afterwards.
    /// - After the start, a resync: `frame` must be later than the last final frame (see hold_final). The state
    ///   replaces ours when everything before it is confirmed, and later frames are simulated again.
    /// Malformed bytes are refused, and leave the world as it was.
    virtual Status adopt(Frame frame, ByteView state) = 0;

    // Replay: the caller plays the schedule itself and does not advance(). Observers hear each call.

    /// Saves the world into one of any number of slots.
    virtual void replay_save(std::uint32_t slot) = 0;
    virtual Status replay_load(std::uint32_t slot) = 0;
    /// Loads a recorded state as `frame`.
    virtual Status replay_adopt(Frame frame, ByteView state) = 0;
    /// Runs one tick, with the players of `inputs` as its roster.
    virtual Status replay_pass(const Inputs& inputs) = 0;
    /// Runs one tick on a guess for the same players, and asks its queries again. If an answer changes, it goes back
    /// to the state before, and gives false.
    virtual Result<bool> replay_guess(const Inputs& guess, const Inputs& confirmed) = 0;
    /// The world now: its frame, hash and checksum, and its encoding in `state`. Observers hear nothing.
    virtual FrameHead replay_state(Bytes& state) = 0;
};

Engine& engine_of(SessionBase& session);

}  // namespace forkpoint::detail

#pragma pop_macro("Status")
