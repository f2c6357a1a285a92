#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/webrtc_transport.hpp>
#include <thread>

#include "core/net/webrtc/connection.hpp"
#include "core/net/webrtc/room.hpp"
#include "core/net/wire/messages.hpp"

namespace forkpoint::webrtc {
namespace {

constexpr std::size_t max_connections = 64;
constexpr Time longest_clock_step = std::chrono::milliseconds(250);
/// For goodbyes to arrive and relays to be given back, when the transport is destroyed.
constexpr Time farewell_time = std::chrono::milliseconds(300);

class DataChannels final : public WebRtcTransport {
public:
    ~DataChannels() override {  // NOLINT(bugprone-exception-escape): it throws only if memory runs out.
        const auto entered = endpoint_.loop.enter();
        room_.reset();
        for (auto& [id, connection] : connections_) connection.close();
        wait_until([this] { return connections_.empty(); });
        connections_.clear();
        wait_until([this] { return endpoint_.loop.unfinished == 0; });
    }

    Status enter(const std::string& game, const std::string& room, const std::string& room_key,
                 const WebRtcOptions& options) {
        const auto entered = endpoint_.loop.enter();
        Result<IceSettings> ice = ice_settings_of(options);
        if (!ice) return ice.status();
        Result<Object<SoupSession>> session = open_web_session(options.ca_file);
        if (!session) return session.status();
        Result<Identity> identity = Identity::make();
        if (!identity) return identity.status();
        Result<RoomSecret> secret = derive_secret(game, room, room_key);
        if (!secret) return secret.status();
        endpoint_.ice = std::move(*ice);
        endpoint_.identity = std::move(*identity);
        endpoint_.route_timeout = options.route_timeout;
        endpoint_.answer_timeout = options.answer_timeout;
        room_.emplace(endpoint_.loop, std::move(*session), std::move(*secret), options);
        return {};
    }

    Rendezvous& room() override { return *room_; }
    const std::string& address() const override { return room_->own_address(); }
    void from_lobby(std::string_view text) override { room_->from_lobby(text); }
    std::string room_hash() const override {
        std::string hex;
        for (const char letter : room_->info_hash()) hex += fmt::format("{:02x}", int{letter});
        return hex;
    }

    Result<LinkId> connect(const std::string& peer) override {
        if (!is_id(peer) || peer == address()) {
            return Status(Code::invalid_argument,
                          fmt::format("\"{}\" is not the address of another peer of the room", net::printable(peer)));
        }
        if (room_->has_another_key(peer)) {
            return Status(Code::refused,
                          "the room key is wrong: those in the room have another; check the key, or "
                          "choose another room");
        }
        if (connections_.size() >= max_connections) {
            return Status(Code::limit, fmt::format("all {} links are in use", max_connections));
        }
        const auto entered = endpoint_.loop.enter();
        return add(peer, new_id(), std::nullopt);
    }

    void send(LinkId link, ByteView message, Delivery delivery) override {
        if (is_open(link) && message.size() <= max_message_bytes) connections_.at(link).send(message, delivery);
    }

    void close(LinkId link) override {
        if (const auto found = connections_.find(link); found != connections_.end()) found->second.close();
        std::erase_if(endpoint_.events, [&](const TransportEvent& event) { return event.link == link; });
    }

    std::optional<TransportEvent> receive() override {
        if (endpoint_.events.empty()) work();
        if (endpoint_.events.empty()) return std::nullopt;
        TransportEvent event = std::move(endpoint_.events.front());
        endpoint_.events.pop_front();
        return event;
    }

    void flush() override {
        for (auto& [id, connection] : connections_) connection.flush();
    }

    std::string address_of(LinkId link) const override {
        return connections_.contains(link) ? connections_.at(link).peer() : std::string();
    }

    std::size_t backlog(LinkId link) const override { return is_open(link) ? connections_.at(link).backlog() : 0; }

    std::chrono::microseconds longest_connect() const override {
        return 2 * Ice::longest_gathering + endpoint_.answer_timeout + endpoint_.route_timeout +
               std::chrono::seconds(1);
    }

private:
    bool is_open(LinkId link) const { return connections_.contains(link) && connections_.at(link).open(); }

    LinkId add(const std::string& peer, const std::string& name, const std::optional<Description>& offer) {
        const LinkId id = ++last_link_;
        connections_.try_emplace(id, endpoint_, id, peer, name, offer);
        return id;
    }

    void work() {
        const auto entered = endpoint_.loop.enter();
        carry();
        for (const Note& note : room_->exchange(endpoint_.now)) hear(note);
        for (Note& note : std::exchange(endpoint_.notes, {})) room_->send(std::move(note), endpoint_.now);
    }

    void carry() {
        const Time time = now();
        endpoint_.now += std::min(time - std::exchange(last_work_, time), longest_clock_step);
        // Not before the game has read their last events, for which it may ask whose they were.
        std::erase_if(connections_, [](const auto& entry) { return entry.second.ended(); });
        endpoint_.loop.run();
        for (auto& [id, connection] : connections_) connection.poll();
    }

    void hear(const Note& note) {
        for (auto& [id, connection] : connections_) {
            if (connection.peer() == note.from && connection.name() == note.link) return connection.hear(note);
        }
        // The other half is kept for our own offers.
        if (note.kind != Note::Kind::offer || connections_.size() >= max_connections / 2) return;
        if (const std::optional<Description> offer = read_sdp(note.sdp)) add(note.from, note.link, offer);
    }

    void wait_until(const std::function<bool()>& done) {
        const Time deadline = now() + farewell_time;
        for (carry(); !done() && now() < deadline; carry()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }

    Endpoint endpoint_;
    std::optional<Room> room_;
    std::map<LinkId, Connection> connections_;
    LinkId last_link_ = 0;
    Time last_work_ = Transport::now();
};

Status check_options(const std::string& room, const WebRtcOptions& options) {
    if (room.empty()) return {Code::invalid_argument, "the room has no name"};
    if (options.trackers.empty() && !options.to_lobby) {
        return {Code::invalid_argument, "a room needs a tracker's address or a lobby; there is no default"};
    }
    for (const std::string& url : options.trackers) {
        if (is_web_socket_url(url)) continue;
        return {
            Code::invalid_argument,
            fmt::format("\"{}\" is no WebTorrent tracker; write ws://HOST:PORT or wss://HOST", net::printable(url))};
    }
    const auto [shortest, longest] = std::minmax(options.route_timeout, options.answer_timeout);
    if (shortest.count() <= 0 || longest > std::chrono::hours(1)) {
        return {Code::invalid_argument,
                "WebRtcOptions: route_timeout and answer_timeout must be positive, and at most an hour"};
    }
    return {};
}

}  // namespace
}  // namespace forkpoint::webrtc

namespace forkpoint {

Result<std::unique_ptr<WebRtcTransport>> WebRtcTransport::open(const std::string& game, const std::string& room,
                                                               const std::string& room_key,
                                                               const WebRtcOptions& options) {
    if (Status usable = webrtc::check_options(room, options); !usable) return usable;
    auto transport = std::make_unique<webrtc::DataChannels>();
    if (Status entered = transport->enter(game, room, room_key, options); !entered) return entered;
    return std::unique_ptr<WebRtcTransport>(std::move(transport));
}

}  // namespace forkpoint
