#pragma once

#include "core/state/diff.hpp"
#include "formats/recording/track.hpp"
#include "inspector/model/verdict.hpp"

namespace forkpoint::analysis {

using formats::FrameRange;
using formats::Progress;
using formats::Track;
using formats::Tracks;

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

/// Where a line of a text log stands.
struct LinePlace {
    /// From 1. For a line that is missing, that of the line before its place; 0 if there is none.
    std::int64_t number = 0;
    /// Set in a folder of frames.
    std::string file{};
};

struct LineFinding {
    detail::LineDiff diff;
    /// For each side.
    std::vector<LinePlace> places{};
};

struct FieldFinding {
    FieldDiff diff;
    /// The value in the last equal frame. Of very many fields, only the first have it.
    std::optional<std::string> last_agreed;
    /// Set for a line of a text log.
    std::optional<LineFinding> line{};
};

/// What a comparison of text logs has to say in their own terms.
struct TextFacts {
    /// If not, each log is one state.
    bool has_frames = false;
    /// The first diverging frame as the logs spell it, if that is not in decimal.
    std::string frame_spelling{};
    /// The field that says most.
    std::size_t leading_field = 0;
    /// Clauses that keep a headline from claiming too much, each to follow "but".
    std::vector<std::string> doubts{};
    /// Whether lines were dropped as re-simulated.
    bool has_passes = false;
    /// Options that would read the logs better, each a name without dashes and a value.
    std::vector<std::pair<std::string, std::string>> suggestions{};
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

/// The next desync of a match whose states came to agree again.
struct LaterDesync {
    /// The first frame at which they agree again, from which to look.
    Frame from = 0;
    /// The first that differs after it.
    Frame frame = 0;
};

enum class SetupPart : std::uint8_t { must_match, option, environment };

struct SetupRow {
    SetupPart part = SetupPart::environment;
    std::string name;
    std::vector<std::optional<std::string>> values;
    bool differs = false;
    /// Each peer has a value of its own, as of its seat.
    bool per_peer = false;
};

struct Comparison {
    bool diverged = false;
    /// A plain sentence that says it all, and a few more where there is a variable or a traced line to name.
    std::string headline;
    /// What the columns of fields and records stand for: the tracks' names, or the two passes of a single track.
    std::vector<std::string> sides;
    /// Set where a single track contradicts itself. The sides are then its two passes, or a state before and after.
    std::optional<detail::Conflict> conflict;

    /// The first state that was looked at, if not the start. It may be the one before CompareOptions::from.
    Frame from = 0;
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
    std::optional<LaterDesync> later_desync;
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
    /// Set if the tracks are text logs.
    std::optional<TextFacts> text;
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

/// The alignment that holds the verdict's line: the stray tick, or else the guilty one. Null if there is neither.
inline const TickAlignment* telling_tick(const Comparison& comparison) {
    const auto& tick = comparison.stray_tick ? comparison.stray_tick : comparison.guilty_tick;
    return tick ? &*tick : nullptr;
}

/// Whether the desync began before the frames that were looked at, so that no tick among them is to blame.
inline bool began_before_from(const Comparison& comparison) {
    return comparison.from > 0 && comparison.first_diverging_frame && !comparison.last_equal_frame;
}

/// A sentence or two on how the verdict's fault is usually fixed. Empty if neither cause nor mechanism is known.
std::string_view usual_fix(const Comparison& comparison);

}  // namespace forkpoint::analysis
