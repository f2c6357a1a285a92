#pragma once

#include "formats/base/output_file.hpp"
#include "formats/job/variation.hpp"
#include "inspector/run/commands.hpp"
#include "inspector/run/launcher.hpp"

namespace forkpoint::analysis {

using formats::ReplayMode;
using formats::Variation;

/// One run of a game on one track.
struct GameRun {
    std::size_t track = 0;
    std::vector<std::string> command;
    std::chrono::seconds time_limit{};
    /// Its `options_of` is a track's name.
    Variation variation;
    /// Where states and in-tick records are wanted, if not everywhere.
    std::optional<FrameRange> detail;
    /// More states that are wanted. A game of release 1 refuses them, with Code::unsupported.
    std::vector<Frame> states_at{};

    bool operator==(const GameRun&) const = default;
};

/// A run's job, written to a temporary folder, and how to start the game on it.
struct PreparedRun {
    std::shared_ptr<formats::TemporaryFolder> folder;
    std::filesystem::path job_file;
    std::filesystem::path output;
    /// Without `keep_waiting`.
    Launch launch;
    /// Whether the job names the game's bytes as the recorded build lays them out.
    bool borrows_layout = false;
};

PreparedRun prepare_run(const Tracks& tracks, const GameRun& run);
/// Waits for the game, and tells `keep_going` how far it has come (0 to 1). Uses no track, so any thread may call it.
ProcessResult wait_for_game(const PreparedRun& prepared, const Launcher& launcher,
                            const std::function<bool(double)>& keep_going);
/// The second half of run_game().
Track collect_replay(const Tracks& tracks, const GameRun& run, const PreparedRun& prepared,
                     const ProcessResult& process, const std::filesystem::path& shown_as = "replay");
/// For a progress bar: "replaying A straight".
std::string activity_of(const Tracks& tracks, const GameRun& run);

/// The replay, in a temporary file that lives as long as the track, and that messages call `shown_as`. Throws
/// formats::Error: Code::not_found if the recordings lack what the mode needs, Code::timed_out if the game hangs, and
/// others if it fails or does not fit, or if it needs the preloaded library and that was not in effect.
Track run_game(const Tracks& tracks, const GameRun& run, const Launcher& launcher, const Progress& progress = {},
               const std::filesystem::path& shown_as = "replay");

/// The same run in gdb, which stops before the tick.
GameRun under_debugger(GameRun run, Frame tick);

/// The `forkpoint replay` line that makes the same run and compares it by the same rules, quoted for a shell.
std::string replay_command_line(const Tracks& tracks, const GameRun& run, const detail::DiffOptions& rules);

}  // namespace forkpoint::analysis
