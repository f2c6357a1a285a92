#pragma once

#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

struct CompareOptions {
    detail::DiffOptions diff;
    /// List the fields of this frame, not of the first diverging one.
    std::optional<Frame> frame;
    /// How many frames past the divergence to follow its fallout.
    Frame fallout_frames = 300;
    Progress progress;
    /// Look only at this state and later ones. If a desync begins in it, the tick that made it is looked at too.
    Frame from = 0;
};

/// Everything that the recordings alone can tell. Throws formats::Error if the tracks cannot be compared.
Comparison compare(const Tracks& tracks, const CompareOptions& options = {});

/// The sentence for Comparison::headline. Call it again after changing the verdict.
std::string headline_of(const Comparison& comparison);

/// Lists as candidates the members that the game left out of its state, as far as they could explain the verdict. Call
/// it again after changing the cause or the variables: once one is proven, it takes its candidates back.
void suspect_what_is_left_out(Comparison& comparison, const Tracks& tracks);

/// Aligns the final passes of a tick. With Comparison::guessed_until, also the last ones of ticks that never settled.
TickAlignment align_tick(const Tracks& tracks, Frame tick, std::span<const Frame> guessed_until = {});

/// What the passes to be aligned have in common.
struct Kinship {
    /// Source lines then weigh more in choosing between alignments.
    bool same_build = true;
    /// If not, checkpoints that are known by their hash alone cannot be compared.
    bool same_schema = true;
    /// Whether draws between ticks are aligned too, ahead of the pass's own records.
    bool outside_draws = true;
};
Kinship kinship_of(const Tracks& tracks);

/// Aligns the last passes of the wanted tracks, settled or not.
TickAlignment align_last_passes(const Tracks& tracks, Frame tick, const std::vector<bool>& wanted, Kinship kinship);

/// Aligns any passes of one tick. A null pass is a side whose records are not known.
TickAlignment align_passes(Frame tick, std::span<const detail::Step* const> passes, Kinship kinship = {});
/// One line for people, without the site: "draw below(9) = 4".
std::string describe(const detail::TickRecord& record);
/// The same for each side of a row, empty where it has no record. Records that differ are worded so that it shows.
std::vector<std::string> describe_sides(const AlignedRecord& row);
/// How those texts begin if they differ in their values only: "draw below(9) = ".
std::string describe_subject(const AlignedRecord& row);

}  // namespace forkpoint::analysis
