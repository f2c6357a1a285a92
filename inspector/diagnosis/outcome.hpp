#pragma once

#include "inspector/run/game_run.hpp"

namespace forkpoint::analysis {

/// How a run of the game came out.
struct Outcome {
    /// Why there is no replay, if there is none.
    Status failure;
    /// The first frame at which the replay leaves its track.
    std::optional<Frame> miss;
    /// The stretches before that in which the two could be compared. A track may have holes, or end early.
    std::vector<FrameRange> agreed;
    std::int64_t unchecked_frames = 0;

    /// The miss is the state that the track was sent on joining.
    bool misses_at_join = false;
    /// The first tick whose events are not the track's, although the states are.
    std::optional<Frame> other_events_in;
    /// A tick that arrives at the track's state by other queries or draws.
    std::optional<Frame> other_course_in;
    /// Another track, which the replay follows in place of its own.
    std::string follows;
    /// Whether it was held against the same run undisturbed, and the first frame at which the two differ.
    bool held_against_calm = false;
    std::optional<Frame> leaves_calm_at;
    /// The seeds of further shuffles that changed nothing either.
    std::vector<std::uint32_t> same_with_shuffles;
    /// How many further disturbances from outside changed nothing either.
    std::uint32_t same_with_others = 0;

    /// Whether every frame from the start to this one was seen to agree.
    bool covers(Frame through) const;
    /// Where the two were seen to agree, up to a frame: "through frame 60" or "in frames 5-9 and 18-30".
    std::string extent(Frame through) const;
};

/// A sentence or two, for Experiment::outcome.
std::string describe(const Outcome& outcome);
/// As Experiment::brief and Experiment::differs.
std::pair<std::string, bool> in_brief(const Outcome& outcome);

/// An experiment, as the diagnosis knows it.
struct LoggedRun {
    std::string name;
    GameRun run;
    Outcome outcome;
};

/// The ascending ranges, up to a frame.
std::vector<FrameRange> cut_after(std::vector<FrameRange> ranges, Frame last);

}  // namespace forkpoint::analysis
