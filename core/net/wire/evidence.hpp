#pragma once

// Between a track's frames and the message that carries them.

#include <forkpoint/detail/record.hpp>

#include "core/net/wire/messages.hpp"

namespace forkpoint::net {

/// Fills in the track and the frames, which must be consecutive and have their states.
void pack_evidence(const detail::TrackInfo& info, std::vector<detail::FrameRecord> frames, Evidence& evidence);

/// The sender's track. What the handshake found equal is taken from `own`.
detail::TrackInfo unpack_track(const WireTrack& track, const detail::TrackInfo& own, const Seat& sender);

/// Nothing if a state, an input or a record does not fit its schema.
std::optional<std::vector<detail::FrameRecord>> unpack_frames(Evidence evidence, const detail::TrackInfo& own);

std::vector<Player> players_of(const Seat& seat);

}  // namespace forkpoint::net
