#pragma once

#include "core/state/diff.hpp"
#include "formats/recording/track.hpp"

namespace forkpoint::analysis {

using formats::FrameRange;
using formats::Progress;
using formats::Track;
using formats::Tracks;

enum class Symptom : std::uint8_t { none, random_draw, order, presence, float_rounding, value };

enum class Cause : std::uint8_t {
    undetermined,
    setup_differs,
    input_differs,
    write_outside_tick,
    checksum_fault,
    snapshot_incomplete,
    unsafe_query,
    seat_dependent,
    build_differs,
    nondeterministic,
    unrecorded_influence,
};

/// As in reports: "random-draw", "seat-dependent".
std::string_view name_of(Symptom symptom);
std::string_view name_of(Cause cause);
/// What the cause means, as a clause: "the tick depends on which player is local". Empty if undetermined.
std::string_view meaning_of(Cause cause);

/// One run of the game that a diagnosis made.
struct Experiment {
    std::string track;
    std::string name;     ///< "straight", "as-played", "seat of B".
    std::string outcome;  ///< A sentence.
    std::string command;  ///< Repeats it, quoted for a shell.
};

struct Verdict {
    Symptom symptom = Symptom::none;
    Cause cause = Cause::undetermined;
    std::vector<std::string> outliers;  ///< Tracks in the minority. This proves nothing.
    std::vector<std::string> suspects;  ///< Tracks shown wrong by evidence.
    std::optional<detail::Site> location;
    std::vector<std::string> evidence;
    std::vector<Experiment> experiments;
    /// What to record or run next, where the cause is undetermined.
    std::string next_step;
};

/// The same query, draw, checkpoint or event on every side; absent where a side has none.
struct AlignedRecord {
    std::vector<std::optional<detail::TickRecord>> sides;
    bool agrees = true;
};

/// The records of one tick's passes, aligned by kind and value.
struct TickAlignment {
    Frame tick = 0;
    /// For each side, whether its records are known.
    std::vector<bool> known;
    std::vector<AlignedRecord> rows;
    std::optional<std::size_t> first_mismatch;
    /// Whether a side made an extra draw, or the same draws in another order.
    bool draws_differ = false;
    bool draws_swapped = false;
    /// The mismatch that says most about where the sides part: the first, or the draw that it leads up to.
    std::optional<std::size_t> parting;
};

/// The record of the first side that has one.
const detail::TickRecord& first_record(const AlignedRecord& row);
/// Whether a side whose records are known lacks this one.
bool is_one_sided(const TickAlignment& alignment, const AlignedRecord& row);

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

struct FieldFinding {
    FieldDiff diff;
    /// The value in the last equal frame. Of very many fields, only the first have it.
    std::optional<std::string> last_agreed;
};

/// A field that diverged in the wake of the first ones.
struct Fallout {
    Frame frame = 0;
    std::string path;
    /// The path is that of a container in which so much differs that it was not looked into again.
    bool widespread = false;
};

/// Where members that a layout leaves out first differ, while its fields agree.
struct OtherBytes {
    Frame frame = 0;
    /// From the start of the state. Recordings of the first release do not say.
    std::optional<std::size_t> offset;
};

enum class SetupPart : std::uint8_t { must_match, option, environment };

struct SetupRow {
    SetupPart part = SetupPart::environment;
    std::string name;
    std::vector<std::optional<std::string>> values;
    bool differs = false;
};

struct CompareOptions {
    detail::DiffOptions diff;
    /// List the fields of this frame, not of the first diverging one.
    std::optional<Frame> frame;
    /// How many frames past the divergence to follow its fallout.
    Frame fallout_frames = 300;
    Progress progress;
};

struct Comparison {
    bool diverged = false;
    /// One plain sentence that says it all.
    std::string headline;
    /// What the columns of fields and records stand for: the tracks' names, or the two passes of a single track.
    std::vector<std::string> sides;
    /// Set where a single track contradicts itself. The sides are then its two passes, or a state before and after.
    std::optional<detail::Conflict> conflict;

    /// The stretches that at least two tracks hold as final, or reached on the same guesses.
    std::vector<FrameRange> compared;
    /// For each of two or more tracks, the last frame that is compared although it is not final; -1 if there is none.
    std::vector<Frame> guessed_until;
    std::optional<Frame> last_equal_frame;
    std::optional<Frame> first_diverging_frame;
    /// False if frames are missing before the first diverging one.
    bool exact = true;
    std::optional<Frame> first_checksum_mismatch;
    std::optional<Frame> first_event_mismatch;
    std::vector<FrameRange> diverged_ranges;
    /// The sides that hold the first diverging frame, grouped by equal state, the largest group first.
    std::vector<std::vector<std::size_t>> groups;

    /// Set if the first diverging state was adopted from another peer, so that no tick made it: the side that did so.
    std::optional<std::size_t> adopter;
    /// Whether the divergence was seen in the game's checksums alone, because the frame has no state.
    bool by_checksum = false;
    /// Frames that two tracks hold, but whose states would be needed to compare them and are not stored.
    std::int64_t unchecked_frames = 0;
    /// For each of two or more tracks, whether it shares a final frame with another.
    std::vector<bool> took_part;
    /// The ignore rules, unordered lists and keys in force.
    detail::DiffOptions rules;
    /// Whether ignore rules or unordered lists were given.
    bool has_rules = false;
    /// Whether the states have bytes that their layout does not name, and are not declared complete.
    bool partial_layout = false;
    std::optional<OtherBytes> other_bytes;
    /// The checkpoints of the first tick in which they differ although the states agree before and after it.
    std::optional<TickAlignment> checkpoint_mismatch;

    /// The frame that `fields` describes.
    std::optional<Frame> fields_frame;
    /// For each side, whether its state of that frame is known. If not, its values are empty without being absent.
    std::vector<bool> fields_known;
    std::vector<FieldFinding> fields;
    /// The frame whose values are the fields' `last_agreed`.
    std::optional<Frame> fields_agreed_frame;
    /// Whether the fields are all raw bytes, which may be padding or pointers.
    bool fields_are_raw = false;
    bool fields_truncated = false;
    std::vector<FieldDiff> schema_only;
    /// In the order in which they first differed; of the elements of one list, only the first few.
    std::vector<Fallout> fallout;
    /// The last frame up to which the fallout was followed.
    std::optional<Frame> fallout_until;
    std::vector<SetupRow> setup;
    std::optional<TickAlignment> guilty_tick;
    /// Where the guilty tick's draw went wrong only because the generator had moved before: the tick that moved it.
    std::optional<TickAlignment> stray_tick;

    Verdict verdict;
    std::vector<std::string> warnings;
};

/// Everything that the recordings alone can tell. Throws formats::Error if the tracks cannot be compared.
Comparison compare(const Tracks& tracks, const CompareOptions& options = {});

/// A sentence or two on how the verdict's fault is usually fixed. Empty if the cause is undetermined.
std::string_view usual_fix(const Comparison& comparison);

/// The sentence for Comparison::headline. Call it again after changing the verdict.
std::string headline_of(const Comparison& comparison);

}  // namespace forkpoint::analysis
