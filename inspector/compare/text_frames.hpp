#pragma once

// Which frames of two text logs can be held against each other.

#include "inspector/compare/states.hpp"

namespace forkpoint::analysis {

class Judge;
struct TrackPair;

/// A frame of which one log has only the end, as after a ring buffer, or only the start, as after a crash.
struct CutFrame {
    Frame frame = 0;
    std::size_t track = 0;
    bool is_first = false;
};

struct TextPair {
    std::vector<CutFrame> cuts{};
    /// Set if the logs plainly write different frames, as each tenth beside all. Otherwise a frame that one log lacks
    /// has no lines there, which is a difference.
    bool are_samples = true;
    /// How many frames only one of them has, where both run.
    std::int64_t lone_frames = 0;
    Frame first_lone_frame = 0;
};

/// The judge must so far take the two for samples.
TextPair examine_text_pair(Judge& judge, TrackPair pair);

/// The hash of a frame without lines.
std::uint64_t hash_of_no_lines();

}  // namespace forkpoint::analysis
