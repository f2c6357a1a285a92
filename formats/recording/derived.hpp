#pragma once

// What follows from frames: the rows that make a recording easy to query, and the digest. See also events_of().

#include "formats/recording/track.hpp"

namespace forkpoint::formats::recording {

/// The loads of this frame's state that went back in time. Adopting a state is no rollback.
std::vector<Rollback> rollbacks_of(const detail::FrameRecord& frame);

/// Hears frames in ascending order, and says whose confirmed input each one changes.
class InputWatcher {
public:
    std::vector<InputChange> changes(const detail::FrameRecord& frame);

private:
    detail::Inputs last_;
};

/// What a final frame adds to the digest of its span. Being a sum, a digest does not depend on where spans are cut.
std::uint64_t frame_digest(const detail::FrameHead& head, const std::vector<EventEntry>& events);

/// Drops the passes' records, except for their events.
void drop_detail(detail::FrameRecord& frame);

/// One frame's part of its span's tick digest.
TickDigest tick_digest_of(const detail::FrameRecord& frame);

}  // namespace forkpoint::formats::recording
