#pragma once

#include "inspector/compare/compare.hpp"

namespace forkpoint::analysis {

inline constexpr formats::Parts state_only{.state = true, .steps = false, .records = false};
inline constexpr formats::Parts steps_only{.state = false, .steps = true, .records = false};
inline constexpr formats::Parts all_but_state{.state = false, .steps = true, .records = true};

/// How far into the range the frame lies, for progress reports.
inline double fraction_of(FrameRange range, Frame frame) {
    return static_cast<double>(frame - range.first) / (static_cast<double>(range.last - range.first) + 1);
}

/// Whether the two tracks' hashes can be compared.
bool share_schema(const Track& a, const Track& b);

/// Whether the two ran the same program, with the same libraries of the game's own.
bool share_build(const Track& a, const Track& b);

/// Whether the two are one peer's own track, given twice or copied. Equal logs prove that only if they say whose
/// they are, since healthy peers may write equal ones.
bool is_repeat(const Track& a, const Track& b);
/// Whether the two were read from logs that are the same, byte for byte.
bool are_equal_logs(const Track& a, const Track& b);

/// Whether two encoded values are equal, each under its own schema. Without schemas, bytes are compared.
bool equal_data(const detail::SchemaPtr& schema_a, ByteView a, const detail::SchemaPtr& schema_b, ByteView b);

/// A hash that is equal for values that equal_data() finds equal, if they have the same members.
std::uint64_t data_fingerprint(const detail::SchemaPtr& schema, ByteView data);

/// Whether the track is a game's own log, and no recording or export of one.
bool is_log(const Track& track);
/// Whether its states are the lines of a text log; and whether those lines gave its frames their numbers.
bool is_text(const Track& track);
bool has_frames_by_line(const Track& track);
/// The frame with its state alone. One of which a text log has no line, among others that it has, is there and empty.
std::optional<detail::FrameRecord> read_state(const Track& track, Frame frame);
/// Without the entries that the tools keep there for themselves.
std::map<std::string, std::string> shown_environment(const detail::TrackInfo& track);
/// Whether --game could do anything for these tracks.
bool can_replay(const Tracks& tracks);

/// The final states of one frame, each read when it is first asked for.
class FinalStates {
public:
    /// `guessed_until` is as in Comparison, and must outlive this. It lets frames that are not final count too.
    FinalStates(const Tracks& tracks, Frame frame, std::span<const Frame> guessed_until = {});
    FinalStates(const FinalStates&) = delete;
    FinalStates& operator=(const FinalStates&) = delete;

    Frame frame() const { return frame_; }
    /// Null if the track does not hold the frame as final.
    const detail::FrameHead* head(std::size_t track);
    /// Absent if it is not stored. A track that has only the hash borrows the state of one with the same hash.
    detail::Value state(std::size_t track);
    /// Empty if the track does not hold the frame as final.
    ByteView unmapped(std::size_t track);

private:
    struct Entry {
        bool read = false;
        std::optional<detail::FrameRecord> record;
        detail::Value value;
    };
    const Entry& entry(std::size_t track);

    const Tracks& tracks_;
    Frame frame_;
    std::span<const Frame> guessed_until_;
    std::vector<Entry> entries_;
};

/// The two states of a conflict. Empty if they do not fit the track's schema.
std::vector<detail::Value> states_of(const Track& track, const detail::Conflict& conflict);

/// Compares the sides that are known, and leaves the values of the others empty.
detail::StateDiff diff_known(std::span<const detail::Value> sides, const detail::DiffOptions& options);

}  // namespace forkpoint::analysis
