#pragma once

#include <chrono>

#include "inspector/analysis/comparison.hpp"

namespace forkpoint::analysis {

/// The programs that the user named. A recording never chooses what is executed.
struct Games {
    /// A program and its arguments, for every track that has none of its own. May be empty.
    std::vector<std::string> command;
    std::map<std::string, std::vector<std::string>> by_track;
    /// For each run of the game.
    std::chrono::seconds time_limit{60};
};

/// Reads `[TRACK=]COMMAND` arguments. Throws formats::Error if one is malformed.
Games parse_games(const std::vector<std::string>& arguments, const Tracks& tracks);

enum class ReplayMode : std::uint8_t { straight, guessed, as_played, cold };

struct ReplayOptions {
    ReplayMode mode = ReplayMode::straight;
    /// Where to keep the replay's recording. Empty for a temporary file that lives as long as the result's track.
    std::filesystem::path out;
    std::optional<Frame> break_at;
    Progress progress;
};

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
/// cannot be run becomes a warning, and the findings from the recordings stand.
Comparison diagnose(Tracks& tracks, const Games& games, const CompareOptions& options = {});

}  // namespace forkpoint::analysis
