#pragma once

#include "core/net/webrtc/channels.hpp"
#include "core/net/webrtc/dtls.hpp"
#include "core/net/webrtc/ice.hpp"
#include "core/net/webrtc/notes.hpp"

namespace forkpoint::webrtc {

/// What a transport's connections share.
struct Endpoint {
    Loop loop;
    IceSettings ice;
    Identity identity;
    Time route_timeout{0};
    Time answer_timeout{0};
    Time now{0};
    /// What the connections have for the room, and for the game.
    std::vector<Note> notes;
    std::deque<TransportEvent> events;
};

/// One link from its offer to its end: data channels over DTLS over ICE.
class Connection {
public:
    /// Makes an offer, or answers the one that is given.
    Connection(Endpoint& endpoint, LinkId id, std::string peer, std::string name, std::optional<Description> offer);

    const std::string& peer() const { return peer_; }
    /// As Note::link.
    const std::string& name() const { return name_; }
    bool opening() const { return stage_ < Stage::open; }
    bool open() const { return stage_ == Stage::open; }
    bool ended() const { return stage_ == Stage::ended; }

    /// An answer, or the offer again.
    void hear(const Note& note);
    void poll();
    void send(ByteView message, Delivery delivery) { channels_->send(message, delivery); }
    void flush();
    std::size_t backlog() const { return channels_->backlog(); }
    /// Ends it once the peer has what was sent. No further event comes.
    void close();

private:
    enum class Stage : std::uint8_t { gathering, offered, routing, open, closing, ended };

    void describe();
    void send_description();
    void route();
    void carry();
    void time_out();
    void end(Status why = {});

    Endpoint& endpoint_;
    LinkId id_;
    std::string peer_;
    std::string name_;
    bool offering_;
    std::optional<Description> theirs_;
    std::string own_sdp_;
    Stage stage_ = Stage::gathering;
    Time deadline_ = Time::max();
    Time described_at_{0};
    Ice ice_;
    std::optional<Dtls> dtls_;
    std::optional<Channels> channels_;
};

}  // namespace forkpoint::webrtc
