#pragma once

#include <filesystem>
#include <forkpoint/transport.hpp>
#include <functional>
#include <memory>

namespace forkpoint {

/// There is no default server of any kind. Later versions add members at the end.
struct WebRtcOptions {
    /// WebTorrent trackers, as "ws://HOST:PORT" or "wss://HOST". Two peers need one in common, or the lobby.
    std::vector<std::string> trackers{};
    /// "HOST:PORT". It tells a peer behind NAT its public address.
    std::string stun{};
    /// Relays for peers that have no direct route, as "turn:USER:PASSWORD@HOST:PORT", with "?transport=tcp" if wanted.
    std::vector<std::string> turn{};
    /// For a lobby of the game's own. It gets a line of sealed text, to be handed to from_lobby() at the peer whose
    /// address() is `to`, or at all others in the room if `to` is empty. To hand each to all is right too.
    std::function<void(const std::string& to, const std::string& text)> to_lobby{};
    /// The IP addresses to play from. Empty for those of every interface.
    std::vector<std::string> local_addresses{};
    /// A PEM file of the certificates that vouch for wss:// trackers, in place of the system's.
    std::filesystem::path ca_file{};
    /// How long two peers who have each other's offers look for a route.
    std::chrono::milliseconds route_timeout{10000};
    /// How long to wait for a peer that a tracker lists but that does not answer, as while it loads a level.
    std::chrono::milliseconds answer_timeout{15000};
};

/// WebRTC data channels among the peers of a named room: encrypted, and through NAT. Link Forkpoint::webrtc.
/// All its work, and each call of `to_lobby`, happens in receive(), which a Mesh or a Scout calls.
class WebRtcTransport : public Transport {
public:
    /// Enters the room. Only those who know all three names can read or forge an offer. It blocks to stretch the key,
    /// and to look up the STUN and TURN servers.
    static Result<std::unique_ptr<WebRtcTransport>> open(const std::string& game, const std::string& room,
                                                         const std::string& room_key, const WebRtcOptions& options);

    /// The other peers in the room, for Mesh::join() and Scout::ask().
    virtual Rendezvous& room() = 0;
    /// What the others connect() to: 20 random hex digits.
    virtual const std::string& address() const = 0;
    /// The room's info hash as 40 hex digits, for a tracker's whitelist.
    virtual std::string room_hash() const = 0;
    /// Takes what another peer gave to `to_lobby`. Any other text is ignored.
    virtual void from_lobby(std::string_view text) = 0;
};

}  // namespace forkpoint
