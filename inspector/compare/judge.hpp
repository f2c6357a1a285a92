#pragma once

#include <limits>

#include "inspector/compare/text_frames.hpp"

namespace forkpoint::analysis {

/// One frame's head on each track; null where a track has none.
using Heads = std::span<const detail::FrameHead* const>;

/// What one frame says about two tracks.
enum class Relation : std::uint8_t {
    unknown,         ///< They hold nothing that can be compared.
    unchecked,       ///< Only their states could tell, and those are not stored.
    same_checksum,   ///< One has no state, and the game's checksums agree.
    other_checksum,  ///< One has no state, and the game's checksums differ.
    same_state,
    same_fields,  ///< The states are encoded differently, and the fields that count agree.
    other_state,
};

inline bool is_agreement(Relation relation) {
    return relation == Relation::same_state || relation == Relation::same_fields || relation == Relation::same_checksum;
}

inline bool is_divergence(Relation relation) {
    return relation == Relation::other_state || relation == Relation::other_checksum;
}

struct TrackPair {
    std::size_t a = 0;
    std::size_t b = 0;
};

/// Decides whether tracks agree at a frame: by hashes where they can tell, else by fields, else by checksums.
class Judge {
public:
    /// With `distrust_hashes`, states whose hashes differ are always compared by their fields.
    Judge(const Tracks& tracks, const detail::DiffOptions& options, bool distrust_hashes);

    const Tracks& tracks() const { return tracks_; }
    const std::vector<TrackPair>& pairs() const { return pairs_; }
    /// The last frame at which the two still played the same match.
    Frame together_until(TrackPair pair) const { return together_until_[index_of(pair)]; }
    /// The ticks that one of the two never settled, and that both ran on the same inputs. Absent if there are none.
    std::optional<FrameRange> shared_guesses(TrackPair pair) const { return shared_guesses_[index_of(pair)]; }
    /// As in Comparison.
    const std::vector<Frame>& guessed_until() const { return guessed_until_; }
    /// The track's final frames, and the guessed ones after them that are compared.
    std::optional<FrameRange> frames(std::size_t track) const;
    /// False where the track states a gap. What it stores there was taken for final, and then turned out not to be.
    bool trusts(std::size_t track, Frame frame) const;
    Relation relate(TrackPair pair, Heads heads);
    /// For two text logs.
    const TextPair& text_pair(TrackPair pair) const { return text_pairs_[index_of(pair)]; }
    /// Whether any text log shows one of the two to have that frame cut short.
    bool is_cut(TrackPair pair, Frame frame) const;
    /// Whether a head is none of its track's, but stands for a frame of which a text log has no line.
    static bool stands_in(const detail::FrameHead* head) { return head->label == stand_in_label; }

    /// Calls `visit(frame, heads)` for the range's frames that are among any track's frames() and trusted, ascending.
    void for_each_frame(FrameRange range, const std::function<void(Frame, Heads)>& visit) const;

private:
    static constexpr std::int64_t stand_in_label = std::numeric_limits<std::int64_t>::min();

    std::size_t index_of(TrackPair pair) const { return pair.a * tracks_.size() + pair.b; }
    std::optional<FrameRange> find_shared_guesses(TrackPair pair);
    Relation relate_fields(TrackPair pair, Frame frame);

    const Tracks& tracks_;
    detail::DiffOptions options_;
    bool distrust_hashes_;
    std::vector<TrackPair> pairs_;
    std::vector<Frame> together_until_;
    std::vector<std::optional<FrameRange>> shared_guesses_;
    std::vector<Frame> guessed_until_;
    std::vector<bool> share_schema_;
    std::vector<TextPair> text_pairs_;
    std::vector<CutFrame> cuts_;
    /// For each track, the frames within which it has no lines where it has no head.
    std::vector<std::optional<FrameRange>> by_line_;
    /// For each track, ascending and apart.
    std::vector<std::vector<FrameRange>> gaps_;
    std::optional<FinalStates> states_;
};

}  // namespace forkpoint::analysis
