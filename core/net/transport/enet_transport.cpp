#include <fmt/format.h>

#include <array>
#include <forkpoint/enet_transport.hpp>
#include <map>
#include <utility>

#include "core/net/transport/enet_address.hpp"
#include "core/net/transport/enet_outbox.hpp"

namespace forkpoint {
namespace {

constexpr std::size_t enet_slots = 128;
constexpr int max_socket_errors = 256;
constexpr enet_uint8 unreliable_channel = net::reliable_channel + 1;
/// The mesh decides when a peer is gone; ENet must not get there first.
constexpr enet_uint32 open_link_patience_ms = 3'600'000;
constexpr enet_uint32 closing_link_patience_ms = 30'000;

class EnetHost final : public EnetTransport {
public:
    explicit EnetHost(ENetHost* host) : host_(host) {
        host_->maximumPacketSize = max_message_bytes;
        host_->maximumWaitingData = net::max_waiting_bytes;
    }

    // ENet's disconnect would make the other side discard what it has not read yet, such as a goodbye.
    ~EnetHost() override {
        enet_host_flush(host_);
        enet_host_destroy(host_);
    }
    EnetHost(const EnetHost&) = delete;
    EnetHost& operator=(const EnetHost&) = delete;

    std::uint16_t port() const override { return host_->address.port; }

    Result<LinkId> connect(const std::string& address) override {
        const Result<ENetAddress> target = net::resolve(address);
        if (!target) return target.status();
        if (target->port == 0) return Status(Code::invalid_argument, fmt::format("\"{}\" has port 0", address));
        ENetPeer* peer = enet_host_connect(host_, &*target, 2, 0);
        if (!peer) return Status(Code::limit, fmt::format("all {} links are in use", enet_slots));
        return name(peer);
    }

    void send(LinkId link, ByteView message, Delivery delivery) override {
        ENetPeer* peer = find(link);
        if (!peer || peer->state != ENET_PEER_STATE_CONNECTED) return;
        if (delivery == Delivery::reliable) return slot(peer).outbox.send(*peer, message);
        // Without the last flag, ENet would send a long unreliable message reliably.
        ENetPacket* packet = enet_packet_create(message.data(), message.size(),
                                                ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
        if (packet && enet_peer_send(peer, unreliable_channel, packet) != 0) enet_packet_destroy(packet);
    }

    void close(LinkId link) override {
        ENetPeer* peer = find(link);
        if (!peer) return;
        forget(peer);
        enet_peer_timeout(peer, 0, closing_link_patience_ms, closing_link_patience_ms);
        slot(peer).outbox.close(*peer);
    }

    std::optional<TransportEvent> receive() override {
        ENetEvent event{};
        // ENet gives up on an overlong datagram or an unreachable address. Neither may keep us from reading on.
        for (int errors = 0; errors < max_socket_errors;) {
            const int got = enet_host_check_events(host_, &event) > 0 ? 1 : enet_host_service(host_, &event, 0);
            if (got == 0) break;
            if (got < 0) {
                ++errors;
            } else if (auto translated = translate(event)) {
                return translated;
            }
        }
        feed_links();
        return std::nullopt;
    }

    void flush() override { enet_host_flush(host_); }

    std::string address_of(LinkId link) const override {
        const ENetPeer* peer = find(link);
        return peer ? net::address_text(peer->address) : std::string();
    }

    std::size_t backlog(LinkId link) const override {
        const ENetPeer* peer = find(link);
        return peer ? slots_[peer->incomingPeerID].outbox.backlog() : 0;
    }

private:
    struct Slot {
        LinkId link = 0;
        net::EnetOutbox outbox;
    };

    void feed_links() {
        for (std::size_t i = 0; i < enet_slots; ++i) slots_[i].outbox.feed(host_->peers[i]);
    }

    std::optional<TransportEvent> translate(const ENetEvent& event) {
        LinkId link = slot(event.peer).link;
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            if (link == 0) link = name(event.peer);
            // Left alone, the throttle answers any rise in the round trip by dropping unreliable packets.
            enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                         ENET_PEER_PACKET_THROTTLE_SCALE, 0);
            enet_peer_timeout(event.peer, 0, open_link_patience_ms, open_link_patience_ms);
            return TransportEvent{TransportEvent::Kind::connected, link};
        }
        TransportEvent translated{TransportEvent::Kind::closed, link};
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            const ByteView data = std::as_bytes(std::span(event.packet->data, event.packet->dataLength));
            translated = {TransportEvent::Kind::message, link, Bytes(data.begin(), data.end())};
            enet_packet_destroy(event.packet);
        } else {
            forget(event.peer);
            slot(event.peer).outbox.reset();
        }
        if (link == 0) return std::nullopt;
        return translated;
    }

    Slot& slot(const ENetPeer* peer) { return slots_[peer->incomingPeerID]; }

    LinkId name(ENetPeer* peer) {
        forget(peer);
        slot(peer).outbox.reset();
        peers_[++last_link_] = peer;
        return slot(peer).link = last_link_;
    }

    void forget(const ENetPeer* peer) { peers_.erase(std::exchange(slot(peer).link, 0)); }

    ENetPeer* find(LinkId link) const {
        const auto found = peers_.find(link);
        return found == peers_.end() ? nullptr : found->second;
    }

    ENetHost* host_;
    std::array<Slot, enet_slots> slots_;
    std::map<LinkId, ENetPeer*> peers_;
    LinkId last_link_ = 0;
};

}  // namespace

Result<std::unique_ptr<EnetTransport>> EnetTransport::listen(const std::string& address) {
    const Result<ENetAddress> local = net::resolve(address);
    if (!local) return local.status();
    ENetHost* host = enet_host_create(&*local, enet_slots, 2, 0, 0);
    if (!host) {
        return Status(Code::io, fmt::format("cannot listen on {}: the port is taken or reserved, or the address is "
                                            "not one of this machine's",
                                            address));
    }
    return std::unique_ptr<EnetTransport>(std::make_unique<EnetHost>(host));
}

}  // namespace forkpoint
