#pragma once

#include "inspector/analysis/comparison.hpp"

namespace forkpoint::analysis {

inline constexpr formats::Parts state_only{.state = true, .steps = false, .records = false};
inline constexpr formats::Parts steps_only{.state = false, .steps = true, .records = false};
inline constexpr formats::Parts all_but_state{.state = false, .steps = true, .records = true};

/// Whether the two tracks' hashes can be compared.
bool share_schema(const Track& a, const Track& b);

/// Whether the two are one peer's own track, given twice. Equal content proves nothing: healthy peers' logs are equal.
bool is_repeat(const Track& a, const Track& b);

/// Whether two encoded values are equal, each under its own schema. Without schemas, bytes are compared.
bool equal_data(const detail::SchemaPtr& schema_a, ByteView a, const detail::SchemaPtr& schema_b, ByteView b);

/// The final states of one frame, each read when it is first asked for.
class FinalStates {
public:
    FinalStates(const Tracks& tracks, Frame frame);
    FinalStates(const FinalStates&) = delete;
    FinalStates& operator=(const FinalStates&) = delete;

    Frame frame() const { return frame_; }
    /// Null if the track does not hold the frame as final.
    const detail::FrameHead* head(std::size_t track);
    /// Absent if it is not stored. A track that has only the hash borrows the state of one with the same hash.
    detail::Value state(std::size_t track);

private:
    struct Entry {
        bool read = false;
        std::optional<detail::FrameRecord> record;
        detail::Value value;
    };
    const Entry& entry(std::size_t track);

    const Tracks& tracks_;
    Frame frame_;
    std::vector<Entry> entries_;
};

/// Compares the sides that are known, and leaves the values of the others empty.
detail::StateDiff diff_known(std::span<const detail::Value> sides, const detail::DiffOptions& options);

}  // namespace forkpoint::analysis
