#pragma once

#include <algorithm>

#include "inspector/compare/states.hpp"

namespace forkpoint::analysis {

/// Whether the track counts towards a majority. Each peer has one vote: a replay, a relayed copy and a track that came
/// in a second file have none.
inline bool has_vote(const Tracks& tracks, std::size_t track) {
    const detail::Origin origin = tracks[track].info().origin;
    const auto is_same_peer = [&](const Track& other) { return is_repeat(other, tracks[track]); };
    return (origin == detail::Origin::own || origin == detail::Origin::imported) &&
           std::ranges::none_of(std::span(tracks).first(track), is_same_peer);
}

}  // namespace forkpoint::analysis
