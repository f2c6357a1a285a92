#pragma once

// The messages of a WebTorrent tracker, which has no specification. These are what both bittorrent-tracker and the
// stricter aquatic take.

#include <cstdint>
#include <optional>
#include <string>

namespace forkpoint::webrtc {

struct Announcer {
    std::string info_hash;
    std::string peer;

    /// Keeps this peer on the list.
    std::string keep_alive() const;
    /// Has the text passed to each other peer of the room, as an offer.
    std::string to_all(const std::string& text) const;
    /// Has it passed to one peer, as the answer to an offer of theirs.
    std::string in_reply(const std::string& to, const std::string& offer_id, const std::string& text) const;
};

struct TrackerNews {
    enum class Kind : std::uint8_t { listed, refusal, offer, answer };
    Kind kind = Kind::listed;
    /// Of `listed`: how many other peers the room has, and the seconds until the tracker wants to hear from us again.
    std::uint64_t others = 0;
    std::uint64_t interval = 0;
    /// The reason of a refusal, or what a peer has sent.
    std::string text;
    std::string from;
    std::string offer_id;
};

std::optional<TrackerNews> read_tracker_news(std::string_view json);

}  // namespace forkpoint::webrtc
