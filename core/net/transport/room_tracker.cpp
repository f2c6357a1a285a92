#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <forkpoint/detail/hash.hpp>
#include <forkpoint/detail/record.hpp>
#include <forkpoint/room_tracker.hpp>

#include "core/net/transport/enet_address.hpp"
#include "core/net/wire/tracker_messages.hpp"

namespace forkpoint {
namespace {

using std::chrono::seconds;

/// BEP 15 lets a client use a connection id for a minute. Ours is renewed before that, so that it is ready for the
/// farewell.
constexpr seconds connection_lifetime{60};
constexpr seconds renewal_interval{25};
constexpr std::chrono::milliseconds farewell_patience{500};

net::InfoHash info_hash_of(const std::string& game, const std::string& room) {
    const std::string name = fmt::format("forkpoint room {} {}{}", game.size(), game, room);
    net::InfoHash hash{};
    for (std::size_t i = 0; i < hash.size(); ++i) {
        hash[i] = static_cast<std::byte>(detail::hash_bytes(detail::bytes_of(name), i / 8) >> (i % 8 * 8));
    }
    return hash;
}

std::string_view host_and_port(std::string_view url) {
    if (!url.starts_with("udp://")) return url;
    url.remove_prefix(6);
    return url.substr(0, url.find('/'));
}

class UdpTracker final : public RoomTracker {
public:
    UdpTracker(ENetSocket socket, const ENetAddress& tracker, const net::Announce& announce)
        : socket_(socket), tracker_(tracker), announce_(announce) {}

    ~UdpTracker() override {
        // If the tracker does not answer, it forgets us in its own time.
        if (announced_ && (connection_is_good() || reconnect())) {
            announce_.event = net::Announce::Event::stopped;
            send(net::announce_request(announce_, transaction_));
        }
        enet_socket_destroy(socket_);
    }
    UdpTracker(const UdpTracker&) = delete;
    UdpTracker& operator=(const UdpTracker&) = delete;

    std::optional<std::vector<std::string>> poll(std::chrono::microseconds now) override {
        polled_ = now;
        polled_at_ = std::chrono::steady_clock::now();
        std::optional<std::vector<std::string>> addresses;
        while (const std::optional<net::TrackerReply> reply = receive()) {
            if (auto found = handle(*reply, now)) addresses = std::move(found);
        }
        if (!next_try_ || now >= *next_try_) {
            if (awaited_ && !renewing_) complain(Code::timed_out, "does not answer");
            renewing_ = false;
            ask(net::TrackerAction::connect);
            next_try_ = now + patience_;
            patience_ = std::min<seconds>(2 * patience_, seconds(60));
        } else if (announced_ && (!awaited_ || renewing_) && now >= next_renewal_) {
            renewing_ = true;
            ask(net::TrackerAction::connect);
        }
        return addresses;
    }

    Status status() const override { return status_; }

    void restart() override {
        awaited_.reset();
        next_try_.reset();
        connected_.reset();  // The next mesh may have another clock.
        patience_ = seconds(1);
        status_ = {};
    }

private:
    bool connection_is_good() const {
        // The mesh's clock is not known after its last poll.
        const auto unpolled = std::chrono::steady_clock::now() - polled_at_;
        return connected_ && polled_ - *connected_ + unpolled < connection_lifetime;
    }

    /// Blocks until the tracker has given a new connection id, or has had its time.
    bool reconnect() {
        ask(net::TrackerAction::connect);
        const auto deadline = std::chrono::steady_clock::now() + farewell_patience;
        while (std::chrono::steady_clock::now() < deadline) {
            enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
            enet_socket_wait(socket_, &condition, 20);
            const std::optional<net::TrackerReply> reply = receive();
            if (!reply || reply->transaction != transaction_) continue;
            announce_.connection = reply->connection;
            return reply->action == net::TrackerAction::connect;
        }
        return false;
    }

    void ask(net::TrackerAction action) {
        asked_ = polled_;
        next_renewal_ = polled_ + renewal_interval;
        awaited_ = action;
        transaction_ = static_cast<std::uint32_t>(detail::new_track_id());
        send(action == net::TrackerAction::connect ? net::connect_request(transaction_)
                                                   : net::announce_request(announce_, transaction_));
    }

    std::optional<std::vector<std::string>> handle(const net::TrackerReply& reply, std::chrono::microseconds now) {
        if (!awaited_ || reply.transaction != transaction_) return std::nullopt;
        if (reply.action == net::TrackerAction::error) {
            awaited_.reset();
            complain(Code::refused, fmt::format("refused the room ({}); it may need the room's hash on its whitelist",
                                                reply.error.empty() ? "without a reason" : reply.error));
        }
        if (reply.action != awaited_) return std::nullopt;
        if (reply.action == net::TrackerAction::connect) {
            announce_.connection = reply.connection;
            connected_ = asked_;
            awaited_.reset();
            if (!renewing_) ask(net::TrackerAction::announce);
            return std::nullopt;
        }
        awaited_.reset();
        announced_ = true;
        announce_.event = net::Announce::Event::none;
        status_ = {};
        patience_ = seconds(1);
        next_try_ = now + std::clamp<seconds>(seconds(reply.interval), seconds(10), seconds(1800));
        return reply.peers;
    }

    void complain(Code code, std::string_view what) {
        status_ = {code, fmt::format("the tracker at {} {}", net::address_text(tracker_), what)};
    }

    void send(Bytes datagram) {
        ENetBuffer buffer{};
        buffer.data = datagram.data();
        buffer.dataLength = datagram.size();
        enet_socket_send(socket_, &tracker_, &buffer, 1);
    }

    std::optional<net::TrackerReply> receive() {
        std::array<std::byte, 2048> datagram{};
        ENetBuffer buffer{};
        buffer.data = datagram.data();
        buffer.dataLength = datagram.size();
        ENetAddress from{};
        for (int size = 0; (size = enet_socket_receive(socket_, &from, &buffer, 1)) > 0;) {
            if (from.host != tracker_.host || from.port != tracker_.port) continue;
            if (auto reply = net::parse_tracker_reply(std::span(datagram).first(size))) return reply;
        }
        return std::nullopt;
    }

    ENetSocket socket_;
    ENetAddress tracker_;
    net::Announce announce_;
    std::optional<net::TrackerAction> awaited_;
    std::uint32_t transaction_ = 0;
    std::optional<std::chrono::microseconds> next_try_;
    seconds patience_{1};
    /// On the mesh's clock: the last poll, the last request, and the one that brought the connection id.
    std::chrono::microseconds polled_{0};
    std::chrono::microseconds asked_{0};
    std::optional<std::chrono::microseconds> connected_;
    std::chrono::microseconds next_renewal_{0};
    std::chrono::steady_clock::time_point polled_at_;
    /// The last request was for a connection id alone.
    bool renewing_ = false;
    bool announced_ = false;
    Status status_;
};

}  // namespace

Result<std::unique_ptr<RoomTracker>> RoomTracker::open(const std::string& tracker, const std::string& game,
                                                       const std::string& room, std::uint16_t port) {
    if (tracker.empty()) return Status(Code::invalid_argument, "a room needs a tracker's address; there is no default");
    if (room.empty()) return Status(Code::invalid_argument, "the room has no name");
    if (port == 0) return Status(Code::invalid_argument, "the tracker needs the port that this peer listens on, not 0");
    if (!tracker.starts_with("udp://") && tracker.find("://") != std::string::npos) {
        return Status(Code::unsupported, fmt::format("\"{}\": only udp:// trackers are supported", tracker));
    }
    const Result<ENetAddress> address = net::resolve(host_and_port(tracker));
    if (!address) return address.status();
    const ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket == ENET_SOCKET_NULL) return Status(Code::io, "cannot open a UDP socket for the tracker");
    enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1);
    const net::Announce announce{.room = info_hash_of(game, room), .peer = detail::new_track_id(), .port = port};
    return std::unique_ptr<RoomTracker>(std::make_unique<UdpTracker>(socket, *address, announce));
}

std::string RoomTracker::room_hash(const std::string& game, const std::string& room) {
    std::string hex;
    for (const std::byte byte : info_hash_of(game, room)) hex += fmt::format("{:02x}", std::to_integer<int>(byte));
    return hex;
}

}  // namespace forkpoint
