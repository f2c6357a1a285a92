#pragma once

#include <forkpoint/detail/toolchain.h>

#include <forkpoint/setup.hpp>
#include <forkpoint/types.hpp>
#include <functional>
#include <optional>

namespace forkpoint {

class SessionBase;
class Replay;

namespace detail {
class ReplayPlan;
}

/// Lets the tools re-simulate recordings in this program. Call it first in `main`:
///
///     if (auto code = forkpoint::replay_main(argc, argv, [](forkpoint::Replay& replay) {
///             Game game(replay.setup().options, replay.local_players());
///             replay.run(game.session);
///         })) return *code;
///
/// Without `--forkpoint-replay JOB.json` among the arguments it does nothing and returns nothing. With it, it calls
/// `play` once and returns the program's exit code: 0 if the replay was written, or 2 after saying why not on stderr.
[[nodiscard]] std::optional<int> replay_main(int argc, const char* const* argv,
                                             const std::function<void(Replay&)>& play);

/// A request to build the game as it stood at the start of a recorded match, with no window and no network.
class Replay {
public:
    Replay(const Replay&) = delete;
    Replay& operator=(const Replay&) = delete;

    /// As recorded. It comes from a file, so check the options as you would any input.
    const Setup& setup() const;
    /// The seat to play in. Take it from here and not from the options, because one experiment changes it.
    const std::vector<Player>& local_players() const;
    /// The players of the first tick that is replayed.
    const std::vector<Player>& players() const;

    /// Plays the whole replay on a session that has not started and has no recorder. The session's seed, seat and
    /// roster are set from the recording. Leave `built_with` alone.
    void run(SessionBase& session, const detail::Toolchain& built_with = FORKPOINT_DETAIL_TOOLCHAIN);
    /// Instead of run(): tells the user why this program cannot rebuild the match, such as a missing level.
    void refuse(const std::string& reason);

private:
    friend std::optional<int> replay_main(int, const char* const*, const std::function<void(Replay&)>&);
    explicit Replay(detail::ReplayPlan& plan) : plan_(plan) {}

    detail::ReplayPlan& plan_;
};

}  // namespace forkpoint
