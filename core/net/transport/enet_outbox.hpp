#pragma once

#include <enet/enet.h>

#include <deque>
#include <forkpoint/types.hpp>

namespace forkpoint::net {

inline constexpr enet_uint8 reliable_channel = 0;
/// What the receiver of a link holds for messages that it cannot hand over yet.
inline constexpr std::size_t max_waiting_bytes = std::size_t{1} << 20;

/// The reliable messages of one link. ENet acknowledges those behind a lost one and sends on, but a receiver that holds
/// max_waiting_bytes refuses everything, the lost one too, for good. So ENet is given only as much as fits there.
class EnetOutbox {
public:
    void send(ENetPeer& peer, ByteView message);
    /// Disconnects once every message has arrived.
    void close(ENetPeer& peer);
    /// Gives ENet what its acknowledgements have made room for.
    void feed(ENetPeer& peer);
    /// For when the link has ended, and ENet has let go of its packets.
    void reset();

    /// The bytes from the first message that has not arrived on.
    std::size_t backlog() const { return sent_bytes_ + unsent_bytes_; }

private:
    struct Sent {
        std::size_t size = 0;
        bool done = false;
    };

    void hand_over(ENetPeer& peer, ByteView message);

    /// ENet's packets point here.
    std::deque<Sent> sent_;
    std::deque<Bytes> unsent_;
    std::size_t sent_bytes_ = 0;
    std::size_t unsent_bytes_ = 0;
    bool closing_ = false;
};

}  // namespace forkpoint::net
