#pragma once

// The steps of compare(). Each adds its part to the comparison.

#include "inspector/compare/scan.hpp"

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

/// Aligns the guilty tick, and looks for a stray draw that moved a generator before it.
void examine_tick(Comparison& comparison, const Tracks& tracks, std::span<const TrackPair> pairs, Frame tick,
                  const Progress& progress);
/// Whether the sides part at a draw that not all of them made before the tick.
inline bool parts_between_ticks(const TickAlignment* tick) {
    if (!tick || !tick->parting) return false;
    const AlignedRecord& row = tick->rows[*tick->parting];
    return is_outside_draw(first_record(row)) && is_one_sided(*tick, row);
}

/// Looks through the frames in which the states agree for what differs all the same: checkpoints, inputs, and
/// members that a layout leaves out.
void look_beside_states(Comparison& comparison, Judge& judge, const Progress& progress);
/// "bytes outside the layout differ from state 101 on, at offset 24".
std::string describe(const OtherBytes& bytes);

inline constexpr std::string_view dumps_advice =
    "Two dumps show what differs, not since when. Log every frame to find the first.";
inline constexpr std::string_view raw_bytes_advice =
    "Raw bytes may differ in padding or pointers that no tick reads. Name them: add --type NAME, with --game or "
    "--symbols PROGRAM. Or give the state a layout or a description, and record again.";

/// Says what a state that the track showed twice, with other content, proves. The fields must have been listed.
void explain_change(Comparison& comparison, const Track& track, const detail::Conflict& change);
/// Whether the first diverging state differs only because tracks showed it twice. If so, it says that.
bool explain_by_changed_states(Comparison& comparison, const Tracks& tracks, std::span<const TrackPair> pairs);

/// Absent unless the tracks are text logs. Throws if only some are, or if they were read in ways that do not go
/// together.
std::optional<TextFacts> text_facts_of(const Tracks& tracks);
/// Sets the places of the lines that are listed as fields.
void place_lines(Comparison& comparison, FinalStates& states);
/// For text logs, in place of the verdict on their first diverging frame. Throws if they differ only in their encoding.
void explain_lines(Comparison& comparison, const Tracks& tracks);
/// What was left out of a comparison of text logs, and could hide a difference.
void doubt_text_logs(Comparison& comparison, const Judge& judge);
/// How the logs were read, and which options would read them better.
void advise_on_text_logs(Comparison& comparison, const Tracks& tracks);

/// Warns of the user's rules that match nothing in the states.
void warn_about_rules(Comparison& comparison, const Tracks& tracks);

/// Compares the passes of a single track.
void compare_passes(Comparison& comparison, const Track& track, const CompareOptions& options);

/// Symptom, location and the evidence from inside the tick; from the fields and the guilty tick.
void state_symptom(Comparison& comparison);

/// Cause, outliers, suspects, evidence and next step. `pairs` are those that differ in the first diverging frame.
void give_verdict(Comparison& comparison, const Judge& judge, const Scan& scan, std::span<const TrackPair> pairs);

/// What happened at the alignment's parting, as a clause with the line: "B made an extra random draw at game.cpp:57".
std::string describe_parting(const TickAlignment& alignment, std::span<const std::string> sides);
/// The same for Comparison::checkpoint_mismatch, with its tick.
std::string describe_checkpoint(const TickAlignment& alignment, std::span<const std::string> sides);
/// The line of the alignment's parting, if it has one.
detail::SitePtr parting_site(const TickAlignment& alignment);

/// The first frame of `ranges` at which both tracks store their state.
std::optional<Frame> next_stored_frame(const Tracks& tracks, TrackPair pair, std::span<const FrameRange> ranges);

/// What is to be said of each track's file, gaps and alarms.
void warn_about_tracks(Comparison& comparison, const Tracks& tracks);
/// What was not compared, or not in the usual way.
void warn_about_scan(Comparison& comparison, const Judge& judge, const Scan& scan);

}  // namespace forkpoint::analysis
