#include "core/net/webrtc/connection.hpp"

#include <fmt/format.h>

namespace forkpoint::webrtc {
namespace {

constexpr Time offer_interval = std::chrono::milliseconds(1500);
constexpr Time closing_patience = std::chrono::seconds(10);

}  // namespace

Connection::Connection(Endpoint& endpoint, LinkId id, std::string peer, std::string name,
                       std::optional<Description> offer)
    : endpoint_(endpoint),
      id_(id),
      peer_(std::move(peer)),
      name_(std::move(name)),
      offering_(!offer),
      theirs_(std::move(offer)),
      ice_(endpoint.loop, endpoint.ice, offering_, endpoint.now) {}

void Connection::hear(const Note& note) {
    if (note.kind == Note::Kind::answer && stage_ == Stage::offered) {
        theirs_ = read_sdp(note.sdp);
        if (!theirs_) return end({Code::damaged, fmt::format("the answer of the peer at {} cannot be used", peer_)});
        route();
    } else if (note.kind == Note::Kind::offer && !offering_ && stage_ == Stage::routing) {
        // Each tracker brings a copy of the offer. Only a later one means that the answer was lost.
        if (endpoint_.now > described_at_ + offer_interval / 2) send_description();
    }
}

void Connection::poll() {
    if (stage_ == Stage::gathering && ice_.gathered(endpoint_.now)) describe();
    if (stage_ == Stage::offered && endpoint_.now > described_at_ + offer_interval) send_description();
    if (stage_ == Stage::routing && !dtls_ && ice_.connected()) {
        const bool active = offering_ ? theirs_->setup == "passive" : theirs_->setup != "active";
        const auto deliver = [this](ByteView packet) {
            if (!channels_) channels_.emplace(theirs_->sctp_port);
            channels_->receive_packet(packet);
        };
        dtls_.emplace(
            endpoint_.identity, theirs_->fingerprint, active, [this](ByteView out) { ice_.send(out); }, deliver);
    }
    if (dtls_ && !ended()) carry();
    if (!ended() && endpoint_.now > deadline_) time_out();
}

void Connection::describe() {
    Description own = ice_.describe();
    if (own.candidates.empty()) return end({Code::io, "cannot open a UDP socket on any of this machine's addresses"});
    own.fingerprint = endpoint_.identity.fingerprint;
    own.setup = offering_ ? "actpass" : theirs_->setup == "active" ? "passive" : "active";
    if (!offering_) own.mid = theirs_->mid;
    own_sdp_ = write_sdp(own);
    send_description();
    stage_ = Stage::offered;
    deadline_ = endpoint_.now + Ice::longest_gathering + endpoint_.answer_timeout;
    if (!offering_) route();
}

void Connection::send_description() {
    described_at_ = endpoint_.now;
    endpoint_.notes.push_back({offering_ ? Note::Kind::offer : Note::Kind::answer, {}, peer_, name_, own_sdp_});
}

void Connection::route() {
    ice_.meet(*theirs_);
    stage_ = Stage::routing;
    deadline_ = endpoint_.now + endpoint_.route_timeout;
}

void Connection::carry() {
    for (const Bytes& datagram : ice_.take_received()) dtls_->receive(datagram);
    dtls_->poll();
    if (!channels_ && dtls_->secured()) channels_.emplace(theirs_->sctp_port);
    if (channels_) channels_->poll();
    if (stage_ == Stage::routing && channels_ && channels_->established()) {
        stage_ = Stage::open;
        deadline_ = Time::max();
        endpoint_.events.push_back({TransportEvent::Kind::connected, id_});
    }
    while (std::optional<Bytes> message = opening() ? std::nullopt : channels_->receive()) {
        if (open()) endpoint_.events.push_back({TransportEvent::Kind::message, id_, std::move(*message)});
    }
    flush();

    if (opening() && dtls_->end() && !dtls_->end()->empty()) {
        end({Code::refused,
             fmt::format("cannot trust the link to the peer at {}: {}; somebody may be in between, so try "
                         "another room key",
                         peer_, *dtls_->end())});
    } else if (dtls_->end() || (channels_ && channels_->ended()) || (stage_ == Stage::closing && backlog() == 0)) {
        end();
    }
}

void Connection::flush() {
    if (!channels_) return;
    for (const Bytes& packet : channels_->take_packets()) dtls_->write(packet);
}

void Connection::time_out() {
    if (stage_ == Stage::offered) {
        end({Code::not_found, fmt::format("the peer at {} did not answer the offer", peer_)});
    } else if (!dtls_) {
        end({Code::timed_out, fmt::format("no route to the peer at {}: {}", peer_, ice_.why_no_route())});
    } else {
        end();
    }
}

void Connection::close() {
    if (ended()) return;
    const bool was_open = open();
    stage_ = Stage::closing;
    deadline_ = endpoint_.now + closing_patience;
    if (!was_open) end();
}

void Connection::end(Status why) {
    const bool game_knows_of_it = open() || (opening() && offering_);
    if (game_knows_of_it) endpoint_.events.push_back({TransportEvent::Kind::closed, id_, {}, std::move(why)});
    if (dtls_) dtls_->say_goodbye();
    stage_ = Stage::ended;
}

}  // namespace forkpoint::webrtc
