#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <forkpoint/mesh.hpp>

#include "core/net/wire/framing.hpp"
#include "core/net/wire/messages.hpp"

namespace forkpoint::net {

using Time = std::chrono::microseconds;
using SharedBytes = std::shared_ptr<const Bytes>;

/// The longest message that is taken from a peer that has not passed the handshake, and from one that has.
inline constexpr std::size_t max_stranger_bytes = 4096;
inline constexpr std::size_t max_control_bytes = std::size_t{1} << 20;

/// Why a message is dropped.
enum class Fault : std::uint8_t { none, malformed, replayed, far_future, foreign_input };

struct Link {
    std::string address;
    bool dialled = false;
    bool open = false;
    /// When anything last came, or the link was dialled, on the awake clock.
    Time heard{0};

    /// The dialling side's Hello, the challenge that answered it, and whether the other end has the room key.
    std::optional<Hello> hello;
    std::optional<Challenge> challenge;
    bool has_key = false;

    /// The other end's, once the handshake has passed.
    Token token = 0;
    std::uint32_t players = 0;
    /// Whether the link belongs to a member of our match.
    bool bound = false;
    /// The last of each that came.
    std::optional<Referral> referral;
    Knock knock;
    /// What came from a Bond on, while we had not yet heard that the two of us share a match.
    std::vector<Message> early;
    std::size_t early_bytes = 0;
    bool sent_oversized = false;

    std::array<Assembly, 2> lanes;
    std::deque<SharedBytes> bulk;
    std::size_t bulk_offset = 0;
};

struct Arrival {
    enum class Kind : std::uint8_t { opened, closed, packet, message };
    Kind kind = Kind::closed;
    LinkId link = 0;
    Bytes packet;
    std::optional<Message> message;
    std::size_t size = 0;
    /// Of a link that has closed. The second is as in TransportEvent.
    std::string address;
    Status why;
};

/// The transport's links, carrying whole messages of bounded size. It counts the traffic, and keeps the time.
class Links {
public:
    Links(Transport& transport, std::size_t max_transfer_bytes, MeshStats& stats);

    /// Reads the clock, at the start of a poll.
    void wake();
    Time now() const { return transport_.now(); }
    /// A clock that all but stands still while this process does not poll, so that our own pause is never taken for
    /// the others' silence.
    Time awake() const { return awake_; }

    Result<LinkId> dial(const std::string& address);
    void close(LinkId id);
    void close_all();
    /// Closes those that belong to no member and have been silent for `timeout`, or have taken too long to open.
    void close_idle(Time timeout);
    Time longest_connect() const { return transport_.longest_connect(); }
    Time dial_patience() const { return std::max<Time>(std::chrono::seconds(3), longest_connect()); }
    /// Null if the link has closed.
    Link* find(LinkId id);
    std::map<LinkId, Link>& all() { return links_; }
    template <class Predicate>
    bool any(Predicate predicate) const {
        return std::any_of(links_.begin(), links_.end(), [&](const auto& entry) { return predicate(entry.second); });
    }
    /// Spares the links of members.
    template <class Predicate>
    void close_if(Predicate predicate) {
        for (auto entry = links_.begin(); entry != links_.end();) {
            const auto& [id, link] = *entry++;
            if (!link.bound && predicate(link)) close(id);
        }
    }
    std::size_t backlog(LinkId id) const { return transport_.backlog(id); }

    void send_packet(LinkId id, ByteView packet);
    void send(LinkId id, const Message& message);
    /// Queues an encoded message that may be large. Control messages overtake it.
    void send_bulk(LinkId id, SharedBytes message);
    /// Feeds the transport as much of the bulk queues as it should hold, and has it send.
    void flush();

    /// Nothing once the transport has no more, or this poll has had its share.
    std::optional<Arrival> receive();

private:
    void transmit(LinkId id, ByteView bytes, Delivery delivery);
    std::optional<Arrival> opened(LinkId id);
    std::optional<Arrival> unwrap(LinkId id, Link& link, Bytes data);
    std::size_t limit(const Link& link, Lane lane) const;

    Transport& transport_;
    std::size_t max_transfer_bytes_;
    MeshStats& stats_;
    std::map<LinkId, Link> links_;
    Time last_wake_;
    Time awake_{0};
    int events_left_ = 0;
};

}  // namespace forkpoint::net
