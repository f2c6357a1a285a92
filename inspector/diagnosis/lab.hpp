#pragma once

#include <set>

#include "inspector/compare/compare.hpp"
#include "inspector/diagnosis/outcome.hpp"
#include "inspector/run/run_pool.hpp"

namespace forkpoint::analysis {

/// One run of the game, and how it compares with its track.
struct Trial {
    std::string name;
    GameRun run;
    /// Absent if the run failed.
    std::optional<Track> replay;
    Outcome outcome;
    /// Whether nothing but raw bytes differ at the miss. False if its states are not stored.
    bool misses_in_raw_bytes = false;
    /// What the track and the replay show by themselves, such as a write between ticks, and in which tick.
    Cause plain_cause = Cause::undetermined;
    Frame plain_tick = 0;
    /// Its place in the lab's log, if it is an experiment.
    std::optional<std::size_t> entry;

    bool reproduces(Frame through) const { return replay && (!outcome.miss || *outcome.miss > through); }
};

/// Up to here a replay is cheap, and a diagnosis makes more of them.
inline constexpr Frame frames_of_short_match = 5000;

/// An as-played run with only the rollbacks that came shortly before a frame, which costs little more than a straight
/// one. Absent if the match is short.
std::optional<GameRun> with_recent_schedule(GameRun run, Frame frame);

/// Runs experiments and keeps their log. It draws no conclusions. A step asks for one run after another, so the log has
/// one order; those that it has announced are under way by then. No run is made twice.
class Lab {
public:
    Lab(const Tracks& tracks, const Games& games, const CompareOptions& options)
        : tracks_(tracks), games_(games), options_(options), pool_(tracks, games.side_by_side) {}

    /// A straight run of a track in its own game, to be varied.
    GameRun plan(std::size_t track) const;
    /// Starts a run that will probably be asked for, as soon as a core is free.
    void expect(const GameRun& run, int repeat = 0);
    /// Stops those that have not been asked for.
    void forget_expected() { pool_.drop_unwanted(); }
    /// The same, and returns when none of our processes is left.
    void rest() { pool_.rest(); }
    /// Never throws but to cancel. A game that fails becomes a warning, and one that hangs is not run again.
    Trial run(std::string name, GameRun run);
    /// As run(), but not an experiment: it is left out of the log.
    Trial attempt(GameRun run);
    /// As attempt(), for a run that the game may not know or may not survive: a failure is no warning. Each `repeat`
    /// makes the run anew.
    Trial probe(GameRun run, int repeat = 0);
    /// Whether the game writes this replay at all.
    bool delivers(GameRun run);
    /// Makes an experiment of an attempt.
    void enter(Trial& trial);
    /// What the log says of an experiment, for a step to add what it has seen.
    Outcome& logged(const Trial& trial) { return log.at(trial.entry.value()).outcome; }
    /// Whether replays are judged by their hashes, and so need no states. The user's rules call for comparing fields,
    /// and so does a game whose state has other members than the tracks'.
    bool judges_by_hash() const {
        return !schema_differs_ && options_.diff.ignore.empty() && options_.diff.unordered.empty();
    }
    /// Whether the game has been started at all.
    bool has_run() const { return has_run_; }
    const detail::TrackInfo& info_of(const GameRun& run) const { return tracks_[run.track].info(); }
    /// The command line that makes this run.
    std::string command_line(const GameRun& run) const;

    /// The first frame at which two timelines differ, under the user's rules.
    std::optional<Frame> parting(const Track& a, const Track& b) const;
    /// The fields in which they differ in that frame. Empty if its states are not stored.
    std::vector<std::string> fields_apart(const Track& a, const Track& b, Frame frame) const;
    void warn(const std::string& warning);

    /// Set where the peers' states agree, so that their events are what a replay must reproduce.
    bool judge_events = false;
    std::vector<LoggedRun> log;
    std::vector<std::string> warnings;

private:
    Comparison compare_pair(const Track& a, const Track& b, std::optional<Frame> frame = {}) const;
    std::optional<Frame> parting_in(const Comparison& comparison) const;
    void judge(Trial& trial) const;

    const Tracks& tracks_;
    const Games& games_;
    const CompareOptions& options_;
    std::set<std::vector<std::string>> hung_;
    bool has_run_ = false;
    bool schema_differs_ = false;
    RunPool pool_;
};

}  // namespace forkpoint::analysis
