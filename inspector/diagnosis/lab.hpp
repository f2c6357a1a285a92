#pragma once

#include <set>

#include "inspector/run/game_run.hpp"

namespace forkpoint::analysis {

/// One run of the game, and how it compares with its track.
struct Trial {
    std::string name;
    GameRun run;
    /// Absent if the run failed.
    std::optional<Track> replay;
    Status failure;
    /// The first frame at which the replay leaves the track.
    std::optional<Frame> miss;
    /// The stretches before that in which the two could be compared. A track may have holes, or end early.
    std::vector<FrameRange> agreed;
    std::int64_t unchecked_frames = 0;
    /// Whether nothing but raw bytes differ at the miss. False if its states are not stored.
    bool misses_in_raw_bytes = false;
    /// What the track and the replay show by themselves, such as a write between ticks.
    Cause plain_cause = Cause::undetermined;

    bool reproduces(Frame through) const { return replay && (!miss || *miss > through); }
    /// Whether every frame from the start to this one was seen to agree.
    bool covers(Frame through) const;
    /// Where the two were seen to agree, up to a frame: "through frame 60" or "in frames 5-9 and 18-30".
    std::string extent(Frame through) const;
};

/// Runs experiments and keeps their log. It draws no conclusions.
class Lab {
public:
    Lab(const Tracks& tracks, const Games& games, const CompareOptions& options)
        : tracks_(tracks), games_(games), options_(options) {}

    /// A straight run of a track in its own game, to be varied.
    GameRun plan(std::size_t track) const;
    /// Never throws but to cancel. A game that fails becomes a warning, and one that hangs is not run again.
    Trial run(std::string name, GameRun run);
    /// As run(), but not an experiment: it is left out of the log.
    Trial attempt(GameRun run);
    /// For a run that only refines a finding, and that an older game may not know: a failure is no warning.
    std::optional<Track> probe(const GameRun& run) const;
    void log(const Trial& trial);
    /// Whether the game has been started at all.
    bool has_run() const { return has_run_; }
    /// The command line that makes this run.
    std::string command_line(const GameRun& run) const;
    /// Adds a sentence to the outcome of the latest experiment.
    void remark(const std::string& sentence) { experiments.back().outcome += " " + sentence; }

    /// The first frame at which two timelines differ, under the user's rules.
    std::optional<Frame> parting(const Track& a, const Track& b) const;
    void warn(const std::string& warning);

    /// Set where the peers' states agree, so that their events are what a replay must reproduce.
    bool judge_events = false;
    std::vector<Experiment> experiments;
    std::vector<std::string> warnings;

private:
    Comparison compare_pair(const Track& a, const Track& b) const;
    std::optional<Frame> parting_in(const Comparison& comparison) const;
    void judge(Trial& trial) const;

    const Tracks& tracks_;
    const Games& games_;
    const CompareOptions& options_;
    std::set<std::vector<std::string>> hung_;
    bool has_run_ = false;
};

}  // namespace forkpoint::analysis
