#include "samples/maze/match/venue.hpp"

#include <fmt/format.h>

#include <forkpoint/enet_transport.hpp>
#include <forkpoint/webrtc_transport.hpp>

#include "samples/maze/match/peer.hpp"
#include "samples/maze/match/terminal.hpp"

namespace maze {
namespace {

/// A tracker with a whitelist has to be told this.
void say_room_hash(const std::string& hash) {
    say("the room's hash is " + hash);
}

forkpoint::Result<Venue> open_on_udp(const NetworkSettings& network) {
    auto transport = forkpoint::EnetTransport::listen(network.listen.empty() ? "0.0.0.0:0" : network.listen);
    if (!transport) return transport.status();
    const std::uint16_t port = (*transport)->port();
    Venue venue{.transport = std::move(*transport), .whereabouts = fmt::format("listening on port {}", port)};
    if (network.room.empty()) return venue;

    auto tracker = forkpoint::RoomTracker::open(network.trackers.front(), game_name, network.room, port);
    if (!tracker) return tracker.status();
    venue.room = tracker->get();
    venue.udp_tracker = std::move(*tracker);
    say_room_hash(forkpoint::RoomTracker::room_hash(game_name, network.room));
    return venue;
}

#if defined(MAZE_HAS_WEBRTC)
forkpoint::Result<Venue> open_on_webrtc(const NetworkSettings& network) {
    forkpoint::WebRtcOptions options{.trackers = network.trackers, .stun = network.stun, .turn = network.turn};
    if (!network.listen.empty()) {
        if (!network.listen.ends_with(":0")) {
            return forkpoint::Status(forkpoint::Code::invalid_argument,
                                     "--listen: on WebRTC each link takes a port of its own, so write HOST:0");
        }
        std::string host = network.listen.substr(0, network.listen.size() - 2);
        std::erase_if(host, [](char letter) { return letter == '[' || letter == ']'; });
        if (host != "0.0.0.0") options.local_addresses = {host};
    }
    auto opened = forkpoint::WebRtcTransport::open(game_name, network.room, network.key, options);
    if (!opened) return opened.status();
    forkpoint::WebRtcTransport& transport = **opened;
    say_room_hash(transport.room_hash());
    return Venue{std::move(*opened), nullptr, &transport.room(), "in the room as " + transport.address()};
}
#else
forkpoint::Result<Venue> open_on_webrtc(const NetworkSettings& /*network*/) {
    return forkpoint::Status(forkpoint::Code::unsupported, "this maze was built without WebRTC; see docs/install.md");
}
#endif

}  // namespace

forkpoint::Result<Venue> Venue::open(const NetworkSettings& network) {
    return network.over_webrtc() ? open_on_webrtc(network) : open_on_udp(network);
}

}  // namespace maze
