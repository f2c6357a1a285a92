#include "core/net/mesh/links.hpp"

#include <algorithm>

namespace forkpoint::net {
namespace {

constexpr Time longest_waking_step = std::chrono::milliseconds(250);
constexpr int events_per_poll = 8192;
constexpr std::ptrdiff_t max_strangers = 32;
/// Bulk data waits while the transport holds this much, which is all that a control message can queue behind.
constexpr std::size_t bulk_backlog = std::size_t{96} << 10;
/// A peer that leaves this much unread is not reading.
constexpr std::size_t hopeless_backlog = 4 * max_control_bytes;
constexpr std::size_t max_bulk_queue = 16;

}  // namespace

Links::Links(Transport& transport, std::size_t max_transfer_bytes, MeshStats& stats)
    : transport_(transport), max_transfer_bytes_(max_transfer_bytes), stats_(stats), last_wake_(transport.now()) {}

void Links::wake() {
    const Time time = now();
    awake_ += std::min(time - last_wake_, longest_waking_step);
    last_wake_ = time;
    events_left_ = events_per_poll;
}

Result<LinkId> Links::dial(const std::string& address) {
    Result<LinkId> id = transport_.connect(address);
    if (id) links_[*id] = {.address = address, .dialled = true, .heard = awake_};
    return id;
}

void Links::close(LinkId id) {
    if (links_.erase(id) != 0) transport_.close(id);
}

void Links::close_all() {
    while (!links_.empty()) close(links_.begin()->first);
    transport_.flush();
}

void Links::close_idle(Time timeout) {
    close_if([&](const Link& link) { return awake_ - link.heard > (link.open ? timeout : dial_patience()); });
}

Link* Links::find(LinkId id) {
    const auto found = links_.find(id);
    return found == links_.end() ? nullptr : &found->second;
}

void Links::transmit(LinkId id, ByteView bytes, Delivery delivery) {
    ++stats_.packets_sent;
    stats_.bytes_sent += bytes.size();
    transport_.send(id, bytes, delivery);
}

void Links::send_packet(LinkId id, ByteView packet) {
    transmit(id, packet, Delivery::unreliable);
}

void Links::send(LinkId id, const Message& message) {
    if (!find(id)) return;
    // A message cannot be left out of the order, so the link goes, and its silence ends the rest.
    if (backlog(id) > hopeless_backlog) return transport_.close(id);
    const Bytes bytes = write_message(message);
    for (std::size_t offset = 0; offset < bytes.size();) {
        transmit(id, next_part(bytes, Lane::control, offset), Delivery::reliable);
    }
}

void Links::send_bulk(LinkId id, SharedBytes message) {
    Link* link = find(id);
    if (link && link->bulk.size() < max_bulk_queue) link->bulk.push_back(std::move(message));
}

void Links::flush() {
    for (auto& [id, link] : links_) {
        while (!link.bulk.empty() && backlog(id) < bulk_backlog) {
            transmit(id, next_part(*link.bulk.front(), Lane::bulk, link.bulk_offset), Delivery::reliable);
            if (link.bulk_offset < link.bulk.front()->size()) continue;
            link.bulk.pop_front();
            link.bulk_offset = 0;
        }
    }
    transport_.flush();
}

std::optional<Arrival> Links::receive() {
    std::optional<Arrival> arrival;
    while (!arrival && events_left_-- > 0) {
        std::optional<TransportEvent> event = transport_.receive();
        if (!event) break;
        if (event->kind == TransportEvent::Kind::connected) {
            arrival = opened(event->link);
        } else if (event->kind == TransportEvent::Kind::closed) {
            if (auto gone = links_.extract(event->link)) {
                arrival = Arrival{.link = event->link, .address = gone.mapped().address, .why = std::move(event->why)};
            }
        } else if (Link* link = find(event->link)) {
            arrival = unwrap(event->link, *link, std::move(event->data));
        }
    }
    return arrival;
}

std::optional<Arrival> Links::opened(LinkId id) {
    const auto stranger = [](const auto& entry) { return !entry.second.dialled && !entry.second.bound; };
    if (!find(id) && std::count_if(links_.begin(), links_.end(), stranger) >= max_strangers) {
        ++stats_.refused;
        transport_.close(id);
        return std::nullopt;
    }
    Link& link = links_[id];
    if (!link.dialled) link.address = transport_.address_of(id);
    link.open = true;
    link.heard = awake_;
    return Arrival{Arrival::Kind::opened, id};
}

std::size_t Links::limit(const Link& link, Lane lane) const {
    if (!link.has_key) return max_stranger_bytes;
    // Before we are a member, only a leader that we have applied to has anything large for us.
    const bool trusted = link.bound || (link.dialled && !link.early.empty());
    return lane == Lane::bulk && trusted ? max_transfer_bytes_ : max_control_bytes;
}

std::optional<Arrival> Links::unwrap(LinkId id, Link& link, Bytes data) {
    ++stats_.packets_received;
    stats_.bytes_received += data.size();
    if (data.size() > Transport::max_message_bytes) {
        ++stats_.oversized;
        return std::nullopt;
    }
    if (link.token != 0) link.heard = awake_;
    if (is_packet(data)) return Arrival{Arrival::Kind::packet, id, std::move(data)};

    const std::optional<Lane> lane = lane_of(data);
    if (!lane) {
        ++stats_.malformed;
        return std::nullopt;
    }
    Assembly& assembly = link.lanes[static_cast<std::size_t>(*lane)];
    const Assembly::Outcome outcome = assembly.add(data, limit(link, *lane));
    if (outcome == Assembly::Outcome::oversized) {
        ++stats_.oversized;
        link.sent_oversized = true;
    }
    if (outcome != Assembly::Outcome::complete) return std::nullopt;
    const Bytes whole = assembly.take();
    std::optional<Message> message = read_message(whole);
    if (message) return Arrival{Arrival::Kind::message, id, {}, std::move(message), whole.size()};
    ++stats_.malformed;
    return std::nullopt;
}

}  // namespace forkpoint::net
