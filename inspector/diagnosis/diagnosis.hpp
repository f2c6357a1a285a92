#pragma once

#include <chrono>

#include "formats/job/replay_job.hpp"
#include "inspector/compare/compare.hpp"

namespace forkpoint::analysis {

/// The programs that the user named. A recording never chooses what is executed.
struct Games {
    /// A program and its arguments, for every track that has none of its own. May be empty.
    std::vector<std::string> command;
    std::map<std::string, std::vector<std::string>> by_track;
    /// For each run of the game.
    std::chrono::seconds time_limit{60};

    /// Empty if no game was named for the track.
    const std::vector<std::string>& command_for(const Track& track) const;
};

/// Reads `[TRACK=]COMMAND` arguments. A command is the name of a file, or words that double quotes may hold together.
/// Throws formats::Error if one is malformed.
Games parse_games(const std::vector<std::string>& arguments, const Tracks& tracks);

using formats::ReplayMode;

struct ReplayOptions {
    ReplayMode mode = ReplayMode::straight;
    /// Where to keep the replay's recording. Empty for a temporary file that lives as long as the result's track.
    std::filesystem::path out;
    /// Stops in the debugger before this tick. The game then gets the terminal, and has no time limit.
    std::optional<Frame> break_at;
    Progress progress;
    /// Whether an existing `out` may be replaced.
    bool overwrite = false;
    /// How the replay is compared with the track.
    detail::DiffOptions diff;

    /// The last state to compute.
    std::optional<Frame> until;
    /// Other local players than the track's own.
    std::optional<std::vector<Player>> seat;
    /// The name of another track, whose options are used.
    std::string options_of;
    /// Seeds allocations that change the order of the game's addresses. 0 leaves the heap alone.
    std::uint32_t shuffle = 0;
    /// Sleeps for `pause_ms` before this tick and before each of the three ahead of it.
    std::optional<Frame> pause_at;
    std::uint32_t pause_ms = 20;
};

/// Reads a seat as the command line gives it: "1", "0,2" or "none". Throws formats::Error if it is malformed.
std::vector<Player> parse_seat(const std::string& text);

struct ReplayResult {
    /// The replay, as one more track.
    Track track;
    /// Of the replayed track and the replay, in that order. The track is reproduced unless this has diverged.
    Comparison comparison;
};

/// Re-simulates one track in the game's own program. The others lend inputs. Throws formats::Error, with the
/// reason, if the game crashes, hangs or does not fit the track.
ReplayResult replay(const Tracks& tracks, std::size_t track, const Games& games, const ReplayOptions& options = {});

/// As compare(), then runs the experiments that name the cause. It fills in what light tracks left out. A game that
/// cannot be run becomes a warning, and the findings from the recordings stand. A single track that does not
/// contradict itself is compared with a replay of it, which is appended to `tracks`. Peers that agree are replayed
/// once each, and one that is not reproduced becomes a warning.
Comparison diagnose(Tracks& tracks, const Games& games, const CompareOptions& options = {});

}  // namespace forkpoint::analysis
