#include "core/net/transport/enet_outbox.hpp"

#include <utility>

namespace forkpoint::net {
namespace {

/// The other half is for unreliable messages, and for those that are complete but not yet read.
constexpr std::size_t max_sent_bytes = max_waiting_bytes / 2;

}  // namespace

void EnetOutbox::send(ENetPeer& peer, ByteView message) {
    if (unsent_.empty() && sent_bytes_ < max_sent_bytes) return hand_over(peer, message);
    unsent_.emplace_back(message.begin(), message.end());
    unsent_bytes_ += message.size();
}

void EnetOutbox::close(ENetPeer& peer) {
    closing_ = true;
    feed(peer);
}

void EnetOutbox::feed(ENetPeer& peer) {
    for (; !sent_.empty() && sent_.front().done; sent_.pop_front()) sent_bytes_ -= sent_.front().size;
    for (; !unsent_.empty() && sent_bytes_ < max_sent_bytes; unsent_.pop_front()) {
        unsent_bytes_ -= unsent_.front().size();
        hand_over(peer, unsent_.front());
    }
    if (unsent_.empty() && std::exchange(closing_, false)) enet_peer_disconnect_later(&peer, 0);
}

void EnetOutbox::reset() {
    sent_.clear();
    unsent_.clear();
    sent_bytes_ = unsent_bytes_ = 0;
    closing_ = false;
}

void EnetOutbox::hand_over(ENetPeer& peer, ByteView message) {
    ENetPacket* packet = enet_packet_create(message.data(), message.size(), ENET_PACKET_FLAG_RELIABLE);
    if (!packet) return;
    sent_bytes_ += message.size();
    // ENet frees a reliable packet when it is acknowledged, or its link is reset.
    packet->userData = &sent_.emplace_back(Sent{message.size()});
    packet->freeCallback = [](ENetPacket* freed) { static_cast<Sent*>(freed->userData)->done = true; };
    if (enet_peer_send(&peer, reliable_channel, packet) != 0) enet_packet_destroy(packet);
}

}  // namespace forkpoint::net
