#pragma once

// A whole replay in one call, for a game that keeps its own netcode. See docs/replay.md.

#include <cstdio>
#include <forkpoint/hooks.hpp>

namespace forkpoint {

/// How to run the game without its netcode. State and Input are those of its HookRecorder, and Saved is what it saves
/// into. Leave out what the game does not have. Later versions add members at the end.
template <class State, class Input = ByteView,
          class Saved = std::conditional_t<std::is_same_v<State, ByteView>, Bytes, State>>
struct HookGame {
    using Replay = HookReplay<State, Input>;

    /// Builds the start of the match from the replay's setup() and local_players(), or refuses.
    std::function<void(Replay&)> start{};
    /// The code that the game really saves and loads with.
    std::function<void(Saved&)> save{};
    std::function<void(const Saved&)> load{};
    /// Runs one tick on the step's `inputs`, `shared` and `context`.
    std::function<void(const typename Replay::Step&)> advance{};
    /// Calls the replay's observe() with the live world, and checksum() if the game records one.
    std::function<void(Replay&)> observe{};
    /// A recording with another number of players is refused. 0 leaves that check to `advance`.
    std::size_t players = 0;
    /// Takes HookStep::state, as a late joiner does. Without it `load` does, if Saved is a described State.
    std::function<void(ByteView)> adopt{};
};

namespace detail {

template <class State, class Input, class Saved>
void play_hook_steps(HookReplay<State, Input>& replay, HookOptions options, const HookGame<State, Input, Saved>& game) {
    const bool rolls_back = game.save && game.load;
    if (!game.adopt && !(std::is_same_v<Saved, State> && rolls_back)) options.loadable = false;
    replay.begin(options);
    std::map<std::uint32_t, Saved> slots;
    while (const auto* step = replay.next()) {
        if (step->action == HookAction::observe) {
            game.observe(replay);
        } else if (step->action == HookAction::advance) {
            game.players == 0 || step->inputs.size() == game.players
                ? game.advance(*step)
                : replay.refuse("the recording has another number of players than this game");
        } else if (step->action == HookAction::adopt && game.adopt) {
            game.adopt(step->state);
        } else if (!rolls_back) {
            replay.refuse("to roll back, its HookGame needs `save` and `load`");
        } else if (step->action != HookAction::adopt) {
            step->action == HookAction::save ? game.save(slots[step->slot]) : game.load(slots[step->slot]);
        } else if constexpr (std::is_same_v<Saved, State> && !std::is_same_v<State, ByteView>) {
            // Members that no recording holds keep the game's own values.
            Saved adopted{};
            game.save(adopted);
            decode(step->state, adopted) ? game.load(adopted) : replay.refuse("the recorded state does not fit");
        } else {
            replay.refuse("to load a recorded state, its HookGame needs `adopt`");
        }
    }
}

}  // namespace detail

/// Call it first in `main`, with the options that the game records with; they are read after `start`. Without
/// `--forkpoint-replay` among the arguments it does nothing and returns nothing. With it, it plays the whole replay and
/// returns the program's exit code.
template <class State, class Input, class Saved>
[[nodiscard]] std::optional<int> replay_main(int argc, const char* const* argv, const HookOptions& options,
                                             const HookGame<State, Input, Saved>& game) {
    HookReplay<State, Input> replay(argc, argv);
    if (!replay.requested()) return {};
    if (!game.advance || !game.observe) replay.refuse("its HookGame needs `advance` and `observe`");
    if (replay.status() && game.start) game.start(replay);
    if (replay.status()) detail::play_hook_steps(replay, options, game);
    const auto closed = replay.close();
    if (!closed) std::fprintf(stderr, "%s\n", closed.message().c_str());
    return closed ? 0 : 2;
}

}  // namespace forkpoint
