#pragma once

#include "inspector/compare/judge.hpp"

namespace forkpoint::analysis {

struct Mismatch {
    Frame frame = 0;
    TrackPair pair;
};

/// The end of a track, from where its states and checksums never again fell on the same frames as another's.
struct OutOfStep {
    std::size_t track = 0;
    FrameRange frames;
    std::int64_t uncompared = 0;
};

/// What one pass over all shared frames finds.
struct Scan {
    std::vector<FrameRange> compared;
    std::vector<FrameRange> diverged;
    /// Whether frames without states counted by their checksums. They do not once checksums have been seen to differ
    /// over equal states.
    bool checksums_count = true;
    std::optional<Mismatch> checksum;
    /// Whether that first checksum mismatch came with equal state hashes.
    bool checksum_over_equal_state = false;
    /// The first frame at which checksums differ and may do so for fields that were not compared.
    std::optional<Frame> excused_checksum;
    std::optional<Mismatch> event;
    std::int64_t unchecked_frames = 0;
    std::vector<OutOfStep> out_of_step;
    /// For each track, whether any of its frames was compared.
    std::vector<bool> took_part;
};

/// Frames before `from` are left out.
Scan scan_tracks(Judge& judge, Frame from, const Progress& progress);

/// The last frame up to `from` at which one of the pairs agrees.
std::optional<Frame> last_agreement(Judge& judge, const Scan& scan, std::span<const TrackPair> pairs, Frame from,
                                    bool accept_checksums);

/// The confirmed events of a tick that one track has and the other lacks, first those of `a`. Empty if they agree, or
/// if either did not record them.
std::vector<std::pair<std::size_t, detail::TickRecord>> unmatched_events(const Judge& judge, TrackPair pair,
                                                                         Frame tick);

}  // namespace forkpoint::analysis
