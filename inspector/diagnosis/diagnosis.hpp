#pragma once

#include "inspector/compare/compare.hpp"
#include "inspector/diagnosis/outcome.hpp"
#include "inspector/diagnosis/proof.hpp"

namespace forkpoint::analysis {

/// What is done with a replay.
struct ReplayOptions {
    /// Where to keep the replay's recording. Empty for a temporary file that lives as long as the result's track.
    std::filesystem::path out;
    /// Whether an existing `out` may be replaced.
    bool overwrite = false;
    Progress progress;
    /// How the replay is compared with the track.
    detail::DiffOptions diff;
};

struct ReplayResult {
    /// The replay, as one more track.
    Track track;
    /// Of the replayed track and the replay, in that order. The track is reproduced unless this has diverged.
    Comparison comparison;
};

/// Re-simulates one track in the game's own program. The others lend inputs. With `break_at` the game gets the
/// terminal, and has no time limit. Throws formats::Error, with the reason, if the game crashes, hangs or does not fit
/// the track.
ReplayResult replay(const Tracks& tracks, std::size_t track, const Games& games, const Variation& variation = {},
                    const ReplayOptions& options = {});

/// A comparison, with the runs on which its verdict rests.
struct Diagnosis : Comparison {
    /// Absent if the experiments showed no fault, or if the recordings alone show the cause.
    std::optional<Proof> proof;
    /// One for each of the verdict's experiments.
    std::vector<LoggedRun> log;
};

/// Whether diagnose() could add to what compare() has found.
bool game_may_tell_more(const Tracks& tracks, const Comparison& comparison);

/// As compare(), then runs the experiments that name the cause. It fills in what light tracks left out. A game that
/// cannot be run becomes a warning, and the findings from the recordings stand. A single track that does not
/// contradict itself is compared with a replay of it, which is appended to `tracks`. Peers that agree are replayed
/// once each, and one that is not reproduced becomes a warning.
Diagnosis diagnose(Tracks& tracks, const Games& games, const CompareOptions& options = {});

}  // namespace forkpoint::analysis
