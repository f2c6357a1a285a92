#pragma once

// Recording and replay for a game that keeps its own netcode. docs/own-netcode.md shows where each call goes.

#include <forkpoint/detail/hooks_base.hpp>
#include <forkpoint/fields.hpp>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint {

/// What a game tells Forkpoint from its save, load and advance callbacks. Hand the game a HookRecorder in play and a
/// HookReplay in a replay. All calls are for one thread.
///
/// State is a described type, nlohmann::json (include <forkpoint/json_state.hpp>), or ByteView for raw bytes, which
/// HookOptions::layout may name. Input is a described type, or ByteView for inputs of any length.
///
/// A call's result lasts until the next call. It may be ignored, because status() and close() repeat the worst fault.
template <class State, class Input = ByteView>
class Hooks : protected detail::HooksBase {
public:
    /// `Frame frame()`: where the game stands. Ticks are counted from first_frame, and a load restores the count.
    /// A replay counts a tick as it hands out the step, so a tick that needs its number must not take it from here.
    using HooksBase::frame;

    /// The game saved the state that it stands at into the buffer that `token` stands for.
    const Status& save(SaveToken token, const State& state) { return show(token, state); }
    /// The same, without showing the state.
    const Status& save(SaveToken token) { return save_bytes(token, {}); }
    /// The game went back to that save. If it cannot be followed there, the recording ends with what is final.
    const Status& load(SaveToken token) { return load_saved(token); }
    /// Shows the state that the game stands at, where it does not save. Frames without a state are not compared.
    const Status& observe(const State& state) { return show({}, state); }

    /// Watches for writes to the world between ticks. Give it the live state just before each advance(), and again
    /// as soon as the tick's code has run. It hashes the state, and copies it only if it has changed.
    const Status& guard(const State& state) {
        if constexpr (std::is_same_v<State, ByteView>) {
            return guard_bytes(state);
        } else {
            return guard_described([&] { return encoder_.hash([&] { detail::put_value(state, encoder_); }); },
                                   [&] { return encoded(state_, state); });
        }
    }

    /// Call it just before each tick, re-simulated ones too; the tick lasts until the next save, load, observe, guard
    /// or advance. `inputs[p]` is player p's. `shared` is compared like input, as disconnect flags should be. `context`
    /// is only replayed.
    const Status& advance(std::span<const Input> inputs, ByteView shared = {}, ByteView context = {}) {
        if (inputs_.size() < inputs.size()) inputs_.resize(inputs.size());
        views_.clear();
        for (const Input& input : inputs) views_.push_back(encoded(inputs_[views_.size()], input));
        return advance_bytes(views_, shared, context);
    }

    /// Inside a tick, a checkpoint: the tools name the first one at which two peers' values differ.
    template <class Value>
    const Status& trace(std::string_view name, const Value& value, const Where& where = Where::current()) {
        return trace_bytes(name, schema<Value>(), encoded(value_, value), where);
    }
    /// Inside a tick: something happened that every peer should see.
    template <class Data = ByteView>
    const Status& event(std::string_view type, const Data& data = {}, const Where& where = Where::current()) {
        return event_bytes(type, schema<Data>(), encoded(value_, data), where);
    }
    /// `draw(value, bound = 0)`: a generator of the game's own gave `value`, below `bound` if that is not 0. Between
    /// ticks it is recorded as a stray draw. An XorShift in a described state needs no call.
    using HooksBase::draw;

    /// `checksum(value)`: the game's own checksum of the state that it stands at.
    using HooksBase::checksum;
    /// `label(number)`: the game's own number for the frame that it stands at. It is only displayed.
    using HooksBase::label;
    /// `confirm(frame)`: states up to `frame` are final, although the prediction window has not passed them yet.
    using HooksBase::confirm;
    /// `alarm(frame)`: marks a desync that the game noticed. Keeps all detail around the frame, and waits up to
    /// three seconds until every frame so far is on disk. One that is repeated on every frame counts, and waits, once.
    using HooksBase::alarm;

    /// `Status flush(std::chrono::milliseconds timeout)`: waits until every frame so far is on disk.
    using HooksBase::flush;
    /// `Status status()`: the worst fault so far, such as a full disk or a call out of order.
    using HooksBase::status;
    /// `Status close()`: completes the recording or the replay, and waits for the disk. Returns the worst fault.
    using HooksBase::close;

protected:
    using HooksBase::HooksBase;

    template <class T>
    static const detail::SchemaPtr* schema() {
        if constexpr (std::is_same_v<T, ByteView>) {
            return nullptr;
        } else {
            return &detail::schema_of<T>();
        }
    }

private:
    template <class T>
    ByteView encoded(Bytes& buffer, const T& value) {
        if constexpr (std::is_same_v<T, ByteView>) {
            return value;
        } else {
            return detail::encode_into(encoder_, buffer, value);
        }
    }

    const Status& show(std::optional<SaveToken> token, const State& state) {
        if constexpr (std::is_same_v<State, ByteView>) {
            return token ? save_bytes(*token, state) : observe_bytes(state);
        } else {
            const auto stream = [&](detail::Drain& to) {
                encoder_.stream(to, [&] { detail::put_value(state, encoder_); });
            };
            const Status& result = show_described(token, {[&] { return encoded(state_, state); }, stream});
            watch(encoder_.generators());
            return result;
        }
    }

    detail::Encoder encoder_;
    Bytes state_;
    Bytes value_;
    std::vector<Bytes> inputs_;
    std::vector<ByteView> views_;
};

/// Records into a file, as Recorder does for a session: the game thread only copies, and a fault never stops the game.
template <class State, class Input = ByteView>
class HookRecorder : public Hooks<State, Input> {
public:
    /// Creates the file and any missing folders; status() tells if that failed. Destroying the recorder closes it.
    /// A path that ends in a slash is a folder, which gets a new file.
    HookRecorder(const std::filesystem::path& file, const HookOptions& options)
        : Hooks<State, Input>(file, options, HookRecorder::template schema<State>(),
                              HookRecorder::template schema<Input>()) {}

    /// The file that was made: a new name in a folder, or beside a file that had to stay. Empty if there is none.
    const std::filesystem::path& path() const { return this->recording_path(); }
};

/// Lets the tools re-simulate recordings in this program. Make it first in `main`, and if requested(), build the
/// game from setup(), begin(), do each next() step, and exit with 0 if close() succeeds.
template <class State, class Input = ByteView>
class HookReplay : public Hooks<State, Input> {
public:
    /// Later versions add members at the end.
    struct Step : HookStep {
        /// For an advance.
        std::vector<Input> inputs;
    };

    /// Takes the arguments of `main`. Without a request among them it does nothing.
    HookReplay(int argc, const char* const* argv) : Hooks<State, Input>(argc, argv) {}

    /// Whether `--forkpoint-replay` is among the arguments.
    bool requested() const { return this->replay_requested(); }
    /// As recorded. It comes from a file, so check the options as you would any input.
    const Setup& setup() const { return this->replay_setup(); }
    /// The seat to play in. Take it from here and not from the options, because one experiment changes it.
    const std::vector<Player>& local_players() const { return this->replay_seat(); }

    /// Takes the options that this program would record with.
    const Status& begin(const HookOptions& options) {
        return this->replay_begin(options, HookReplay::template schema<State>(), HookReplay::template schema<Input>());
    }
    /// Ends the replay, and tells the user why this program cannot rebuild the match.
    void refuse(const std::string& reason) { this->replay_refuse(reason); }

    /// Valid until the next call. Null at the end, and after a failure.
    const Step* next() {
        std::span<const ByteView> inputs;
        if (!this->replay_next(step_, inputs)) return nullptr;
        step_.inputs.resize(inputs.size());
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            if constexpr (std::is_same_v<Input, ByteView>) {
                step_.inputs[i] = inputs[i];
            } else if (!decode(inputs[i], step_.inputs[i])) {
                refuse("a recorded input does not fit this program's input type");
                return nullptr;
            }
        }
        return &step_;
    }

private:
    Step step_;
};

}  // namespace forkpoint

#pragma pop_macro("Status")
