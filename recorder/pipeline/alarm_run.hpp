#pragma once

#include <algorithm>
#include <optional>

#include "formats/recording/track.hpp"

namespace forkpoint::detail {

/// Some libraries raise their alarm again on every frame of a desync. That must neither hold the game up each time,
/// nor turn `light` into `full`.
class AlarmRun {
public:
    /// Whether an alarm about `frame`, raised while the game stands at `now`, only goes on from the one before.
    bool repeats(Frame frame, Frame now) {
        const bool same = frames_ && frames_->first <= frame && frame - longest_pause <= frames_->last &&
                          now - longest_pause <= raised_at_;
        frames_ = same ? formats::FrameRange{frames_->first, std::max(frames_->last, frame)}
                       : formats::FrameRange{frame, frame};
        raised_at_ = now;
        return same;
    }

    /// The desync has been mended, so the next alarm is of another.
    void end() { frames_.reset(); }

private:
    /// Lost packets and rollbacks leave holes in a run.
    static constexpr Frame longest_pause = 16;

    std::optional<formats::FrameRange> frames_;
    Frame raised_at_ = 0;
};

}  // namespace forkpoint::detail
