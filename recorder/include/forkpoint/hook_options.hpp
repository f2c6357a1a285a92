#pragma once

#include <concepts>
#include <forkpoint/layout.hpp>
#include <forkpoint/recorder.hpp>
#include <forkpoint/setup.hpp>

namespace forkpoint {

/// Later versions add members at the end.
struct HookOptions {
    /// Without a peer name, the track is named after its file.
    Setup setup;
    /// The deepest that the game ever rolls back, run-ahead included: 0 for lockstep, at most 480. That many frames
    /// at the end of a recording may be guesses, and are compared only where peers guessed alike.
    int prediction_window = 32;
    /// Whose input comes from this machine. The diagnosis needs it to try another peer's seat.
    std::vector<Player> local_players;
    /// Ticks a second, or 0 if unknown.
    int tick_rate = 0;
    /// For a late joiner: the number of the state that it was given.
    Frame first_frame = 0;
    /// Names the bytes of a ByteView state.
    Layout layout;
    /// Declares that the compared state holds everything that a tick reads.
    bool state_complete = false;
    /// Clear it if a state means nothing in another process, as when it needs its pointers.
    bool loadable = true;
    /// Ignored in a replay.
    RecorderOptions recording;
    /// In place of a layout: the name of a ByteView state's type, which the tools look up in the debug information.
    std::string type{};
};

/// Stands for one of the game's save buffers: its address, or any number.
struct SaveToken {
    SaveToken(const void* address) : value(reinterpret_cast<std::uintptr_t>(address)) {}
    template <std::integral Number>
    SaveToken(Number number) : value(static_cast<std::uint64_t>(number)) {}
    std::uint64_t value;
};

/// What a replay asks of the game. Numbers never change. Refuse an action that you do not know.
enum class HookAction : std::uint8_t {
    save = 1,     ///< Save the world into a buffer of your own for `slot`.
    load = 2,     ///< Load the world from that buffer.
    advance = 3,  ///< Run one tick on `inputs`, `shared` and `context`.
    observe = 4,  ///< Call observe(), and checksum() if the game records one.
    adopt = 5,    ///< Load `state`, as a late joiner does.
};

/// Slots count from 0 and stay below this.
inline constexpr std::uint32_t max_hook_slots = 1024;

/// Later versions add members at the end.
struct HookStep {
    HookAction action = HookAction::observe;
    /// The tick to run, or the state to save, load, observe or adopt.
    Frame frame = 0;
    std::uint32_t slot = 0;
    /// As given to advance(). Their sizes come from a file, so check them.
    ByteView shared;
    ByteView context;
    /// A described state's encoding, for decode(); or a raw state, with zeros in its local fields.
    ByteView state;
};

}  // namespace forkpoint
