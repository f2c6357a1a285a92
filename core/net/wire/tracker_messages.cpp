#include "core/net/wire/tracker_messages.hpp"

#include <fmt/format.h>

#include <forkpoint/detail/hash.hpp>

#include "core/net/wire/messages.hpp"

namespace forkpoint::net {
namespace {

constexpr std::uint64_t tracker_magic = 0x41727101980;
constexpr std::uint32_t peers_wanted = 50;

void put_big_endian(Bytes& out, std::uint64_t value, int size) {
    while (size-- > 0) out.push_back(static_cast<std::byte>(value >> (8 * size)));
}

std::uint64_t big_endian(ByteView bytes) {
    std::uint64_t value = 0;
    for (const std::byte byte : bytes) value = value << 8 | std::to_integer<std::uint64_t>(byte);
    return value;
}

Bytes request_head(std::uint64_t connection, TrackerAction action, std::uint32_t transaction) {
    Bytes out;
    put_big_endian(out, connection, 8);
    put_big_endian(out, static_cast<std::uint64_t>(action), 4);
    put_big_endian(out, transaction, 4);
    return out;
}

std::vector<std::string> compact_peers(ByteView list) {
    std::vector<std::string> peers;
    for (; list.size() >= 6 && peers.size() < peers_wanted; list = list.subspan(6)) {
        const auto part = [&](std::size_t i) { return std::to_integer<int>(list[i]); };
        peers.push_back(
            fmt::format("{}.{}.{}.{}:{}", part(0), part(1), part(2), part(3), big_endian(list.subspan(4, 2))));
    }
    return peers;
}

}  // namespace

Bytes connect_request(std::uint32_t transaction) {
    return request_head(tracker_magic, TrackerAction::connect, transaction);
}

Bytes announce_request(const Announce& announce, std::uint32_t transaction) {
    Bytes out = request_head(announce.connection, TrackerAction::announce, transaction);
    for (const std::byte byte : announce.room) out.push_back(byte);
    for (const char letter : std::string_view("-FP0001-0000")) out.push_back(static_cast<std::byte>(letter));
    put_big_endian(out, announce.peer, 8);
    put_big_endian(out, 0, 8);  // Downloaded.
    put_big_endian(out, 1, 8);  // Left. With 0 we would be a seeder, and seeders are not told of each other.
    put_big_endian(out, 0, 8);  // Uploaded.
    put_big_endian(out, static_cast<std::uint64_t>(announce.event), 4);
    put_big_endian(out, 0, 4);  // Our address: the one that the tracker sees.
    put_big_endian(out, announce.peer, 4);
    put_big_endian(out, peers_wanted, 4);
    put_big_endian(out, announce.port, 2);
    return out;
}

std::optional<TrackerReply> parse_tracker_reply(ByteView datagram) {
    if (datagram.size() < 8) return std::nullopt;
    const std::uint64_t action = big_endian(datagram.first(4));
    TrackerReply reply{.transaction = static_cast<std::uint32_t>(big_endian(datagram.subspan(4, 4)))};
    const ByteView body = datagram.subspan(8);
    if (action == 0 && body.size() >= 8) {
        reply.action = TrackerAction::connect;
        reply.connection = big_endian(body.first(8));
    } else if (action == 1 && body.size() >= 12) {
        reply.action = TrackerAction::announce;
        reply.interval = static_cast<std::uint32_t>(big_endian(body.first(4)));
        reply.peers = compact_peers(body.subspan(12));
    } else if (action == 3 || (action == 1 && body.empty())) {
        // A bare header is how opentracker turns down a hash that is not on its whitelist.
        reply.error = printable(detail::text_of(body));
    } else {
        return std::nullopt;
    }
    return reply;
}

}  // namespace forkpoint::net
