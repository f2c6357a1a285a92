#pragma once

// The datagrams of BEP 15, the BitTorrent UDP tracker protocol.

#include <array>
#include <forkpoint/types.hpp>
#include <optional>
#include <string>

namespace forkpoint::net {

using InfoHash = std::array<std::byte, 20>;

enum class TrackerAction : std::uint8_t { connect = 0, announce = 1, error = 3 };

struct Announce {
    enum class Event : std::uint8_t { none = 0, started = 2, stopped = 3 };
    std::uint64_t connection = 0;
    InfoHash room{};
    std::uint64_t peer = 0;
    Event event = Event::started;
    std::uint16_t port = 0;
};

struct TrackerReply {
    TrackerAction action = TrackerAction::error;
    std::uint32_t transaction = 0;
    std::uint64_t connection = 0;
    /// In seconds, until the next announce.
    std::uint32_t interval = 0;
    std::vector<std::string> peers;
    /// Printable ASCII only.
    std::string error;
};

Bytes connect_request(std::uint32_t transaction);
Bytes announce_request(const Announce& announce, std::uint32_t transaction);
std::optional<TrackerReply> parse_tracker_reply(ByteView datagram);

}  // namespace forkpoint::net
