#pragma once

#include <deque>
#include <forkpoint/transport.hpp>

struct socket;

namespace forkpoint::webrtc {

/// The two data channels to one peer, on usrsctp. Both sides know them in advance: stream 0 is reliable and ordered,
/// and stream 1 is neither.
class Channels {
public:
    explicit Channels(std::uint16_t their_port);
    ~Channels();
    Channels(const Channels&) = delete;
    Channels& operator=(const Channels&) = delete;

    /// SCTP's packets, from the peer and for it.
    void receive_packet(ByteView packet);
    std::vector<Bytes> take_packets();

    /// Runs the timers, and sends what had to wait for room.
    void poll();
    bool established() const;
    /// The peer has ended the association, and all its messages have been read.
    bool ended() const { return ended_; }

    void send(ByteView message, Delivery delivery);
    std::optional<Bytes> receive();
    /// What the peer has yet to acknowledge.
    std::size_t backlog() const;

private:
    bool hand_over(ByteView message, Delivery delivery);

    struct socket* socket_ = nullptr;
    bool ended_ = false;
    std::deque<Bytes> unsent_;
    std::size_t unsent_bytes_ = 0;
    Bytes arriving_;
};

}  // namespace forkpoint::webrtc
