#pragma once

#include <forkpoint/detail/typed_game.hpp>
#include <forkpoint/events.hpp>
#include <forkpoint/session_base.hpp>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint {

/// Runs a game with rollback, for any number of players. Each frame: queue the local inputs, confirm whatever remote
/// inputs have arrived, and advance(). World and Input are described types (see <forkpoint/fields.hpp>).
template <class World, class Input>
class Session : public SessionBase {
public:
    /// The world must outlive the session. It is saved and loaded in place, never copied. `neutral` is what a player
    /// does before their first input is known, and during the initial input delay.
    Session(World& world, std::function<void(World&, Tick<Input>&)> tick, const SessionOptions& options,
            const Input& neutral = {})
        : SessionBase(std::make_unique<Game>(world, std::move(tick), neutral), options),
          game_(static_cast<Game&>(game())) {}

    const World& world() const { return game_.world(); }

    /// A local player's input for frame() plus their input delay. If that frame has one already, as it has after a
    /// stall, this one is dropped.
    Status queue_input(Player player, const Input& input) { return queue_bytes(player, game_.encoded(input)); }
    /// A remote player's input. It may come late, twice or out of order; a second one that differs is refused.
    Status confirm_input(Player player, Frame frame, const Input& input) {
        return confirm_bytes(player, frame, game_.encoded(input));
    }
    /// Called with what to send to the other peers: exactly one input for each local player and frame, in order.
    void on_local_input(std::function<void(Player, Frame, const Input&)> callback) {
        if (!callback) return on_local_bytes({});
        on_local_bytes([this, callback = std::move(callback)](Player player, Frame frame, ByteView input) {
            callback(player, frame, game_.decoded(input));
        });
    }

    /// Replaces the guess for a missing input, which is the last known one. That input is `age` frames old.
    void set_predictor(std::function<Input(Player player, const Input& last_known, Frame age)> predictor) {
        game_.predictor = std::move(predictor);
    }
    /// A checksum of the game's own, recorded beside the state's hash.
    void set_checksum(std::function<std::uint64_t(const World&)> checksum) { game_.checksum_of = std::move(checksum); }

    /// Loads a state from final_frame() to frame() into another world. Its local members are left as they are.
    Status state_at(Frame frame, World& other) const {
        Result<detail::Decoder> in = decoder_at(frame);
        if (in) detail::get_value(other, *in);
        return in.status();
    }

private:
    using Game = detail::TypedGame<World, Input>;
    Game& game_;
};

}  // namespace forkpoint

#pragma pop_macro("Status")
