#pragma once

#include <forkpoint/field_diff.hpp>
#include <forkpoint/setup.hpp>
#include <forkpoint/status.hpp>
#include <forkpoint/types.hpp>
#include <functional>
#include <memory>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint {

class Events;
class Hints;
class SessionBase;

namespace detail {
class Decoder;
class Engine;
class Game;
class RollbackEngine;
Engine& engine_of(SessionBase& session);
}  // namespace detail

/// Later versions add members at the end. Options that make no sense are reported by every advance().
struct SessionOptions {
    Setup setup;
    /// Who plays from frame 0.
    std::vector<Player> players;
    /// Whose input is queued here. Others are remote, and their input is confirmed.
    std::vector<Player> local_players;
    /// Ticks a second.
    int tick_rate = 60;
    /// How many ticks may run past the last final state before the session stalls. 0 is lockstep.
    int prediction_window = 8;
    /// For every local player, in frames.
    int input_delay = 0;
    /// Switch off to see what goes wrong without it: guesses stand, and confirmed then means final.
    bool rollback = true;
    /// Watch for writes to the world between ticks. It costs one more save a frame.
    bool guard = false;
    /// Seeds Tick::random(). Must be the same on every peer.
    std::uint64_t seed = 1;
    /// How far behind the last final frame hints can be sampled. An entity with no newer entry is forgotten.
    double hint_seconds = 1;
};

/// Later versions add members at the end.
struct SessionStats {
    std::int64_t rollbacks = 0;
    /// Times that a guess was wrong but no query's answer changed.
    std::int64_t rollbacks_avoided = 0;
    /// In frames.
    std::int64_t last_rollback = 0;
    std::int64_t longest_rollback = 0;
    std::int64_t resimulated_ticks = 0;
    /// Calls of advance() that stalled.
    std::int64_t stalls = 0;
    /// Writes between ticks that the guard caught.
    std::int64_t outside_writes = 0;
};

/// The part of a Session that does not depend on the game's types. For one thread.
class SessionBase {
public:
    SessionBase(const SessionBase&) = delete;
    SessionBase& operator=(const SessionBase&) = delete;
    virtual ~SessionBase();

    /// Runs any rollback that is due, then the next tick. The first call saves the world as state 0.
    /// Code::stalled: the prediction limit is reached and no tick ran; nothing is lost, so try again later.
    Status advance();
    /// Runs any rollback that is due, and no new tick.
    Status settle();

    /// The player takes part from tick `frame` on, which must not be settled yet. Every peer must say the same.
    Status join(Player player, Frame frame, bool local = false);
    /// Tick `frame` is the first without the player, and must not be settled yet. Every peer must say the same.
    Status leave(Player player, Frame frame);
    /// Raising the delay repeats the player's last input; lowering it drops inputs until it has caught up.
    Status set_input_delay(Player player, int frames);

    /// The frame that the world is at.
    Frame frame() const;
    /// The latest final state.
    Frame final_frame() const;
    /// Whether every input before this frame is known. The state may still await its rollback.
    bool is_confirmed(Frame frame) const;
    /// Whether this state will never change. Only final states may be compared between peers.
    bool is_final(Frame frame) const { return frame <= final_frame(); }
    /// The hash of a state from final_frame() to frame().
    std::optional<std::uint64_t> hash_at(Frame frame) const;

    int tick_rate() const;
    /// The players of the next tick, ascending.
    std::vector<Player> players() const;
    /// Those whose input is queued here, ascending, from their join() until their leaving is final.
    const std::vector<Player>& local_players() const;
    const SessionStats& stats() const;

    /// Include <forkpoint/events.hpp> and <forkpoint/hints.hpp>, as <forkpoint/session.hpp> does.
    Events& events();
    const Hints& hints() const;

    /// Code::invalid_argument, with both types, while a listener or a sample gets nothing because it asks for one type
    /// and the tick has given only another. Play goes on regardless. Costs nothing to speak of: ask once a frame.
    Status status() const;

    /// Called for each state in turn as it becomes final; state_at() can load it during the call.
    void on_final(std::function<void(Frame frame, std::uint64_t hash)> callback);
    /// With the guard on, called with the fields (before and after) that changed while the world stood at `frame`.
    void on_outside_write(std::function<void(Frame frame, const std::vector<FieldDiff>& fields)> callback);

protected:
    SessionBase(std::unique_ptr<detail::Game> game, const SessionOptions& options);

    detail::Game& game();
    detail::RollbackEngine& engine() const { return *engine_; }
    Status queue_bytes(Player player, ByteView input);
    Status confirm_bytes(Player player, Frame frame, ByteView input);
    void on_local_bytes(std::function<void(Player, Frame, ByteView)> callback);
    /// A decoder that stands at the game's part of a kept state.
    Result<detail::Decoder> decoder_at(Frame frame) const;

private:
    friend detail::Engine& detail::engine_of(SessionBase& session);
    std::unique_ptr<detail::RollbackEngine> engine_;
};

}  // namespace forkpoint

#pragma pop_macro("Status")
