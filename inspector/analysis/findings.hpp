#pragma once

// The steps of compare(). Each adds its part to the comparison.

#include "inspector/analysis/scan.hpp"

namespace forkpoint::analysis {

std::vector<SetupRow> setup_rows(const Tracks& tracks);
/// The names of the must-match rows that differ.
std::vector<std::string> setup_mismatches(const Comparison& comparison);

/// Lists the differences between `states`, with their values in `agreed`, which may be absent.
void list_fields(Comparison& comparison, Frame frame, std::span<const detail::Value> states,
                 const detail::Value& agreed, const detail::DiffOptions& options);

/// Follows the pairs that diverged for as long as is wanted and cheap. The first fields must have been listed.
void follow_fallout(Comparison& comparison, const Tracks& tracks, std::span<const TrackPair> pairs,
                    const CompareOptions& options);

/// Compares the passes of a single track.
void compare_passes(Comparison& comparison, const Track& track, const CompareOptions& options);

/// Whether the cause lies outside the tick, so that what the tick then did is only a consequence.
inline bool comes_from_outside(Cause cause) {
    return cause == Cause::setup_differs || cause == Cause::input_differs || cause == Cause::write_outside_tick;
}

/// Symptom, location and the evidence from inside the tick; from the fields and the guilty tick.
void state_symptom(Comparison& comparison);

/// Cause, outliers, suspects, evidence and next step. `pairs` are those that differ in the first diverging frame.
void give_verdict(Comparison& comparison, const Judge& judge, const Scan& scan, std::span<const TrackPair> pairs);

/// What happened at the alignment's parting, as a clause with the line: "B made an extra random draw at game.cpp:57".
std::string describe_parting(const TickAlignment& alignment, std::span<const std::string> sides);
/// The line of the alignment's parting, if it has one.
detail::SitePtr parting_site(const TickAlignment& alignment);

/// The first frame of `ranges` at which both tracks store their state.
std::optional<Frame> next_stored_frame(const Tracks& tracks, TrackPair pair, std::span<const FrameRange> ranges);

/// What is to be said of each track's file, gaps and alarms.
void warn_about_tracks(Comparison& comparison, const Tracks& tracks);
/// What was not compared, or not in the usual way.
void warn_about_scan(Comparison& comparison, const Judge& judge, const Scan& scan);

}  // namespace forkpoint::analysis
