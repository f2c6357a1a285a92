#include "core/net/mesh/exchange.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace forkpoint::net {
namespace {

/// Runs are added while a packet is sure to fit one datagram. The first one is sent whatever its size.
constexpr std::size_t packet_target_bytes = 1000;
constexpr std::size_t max_bundle_bytes = Transport::max_message_bytes - 128;
constexpr int packets_per_vitals = 4;
constexpr Time longest_quiet = std::chrono::milliseconds(100);

/// A lead within this many frames is noise. Beyond it, each tick makes up this share of the rest.
constexpr double tolerated_lead = 0.75;
constexpr double pacing_gain = 1.0 / 32;
constexpr int max_catch_up_ticks = 4;

}  // namespace

void Exchange::local_input(Player player, ByteView input) {
    Peer& self = match_.self();
    if (player - self.seat.first_player >= self.seat.players) return;
    unbundled_.resize(self.seat.players);
    unbundled_[player - self.seat.first_player].emplace_back(input.begin(), input.end());
    if (std::any_of(unbundled_.begin(), unbundled_.end(), [](const auto& queue) { return queue.empty(); })) return;

    Bundle bundle;
    for (std::deque<Bytes>& queue : unbundled_) {
        append_input(bundle, queue.front());
        queue.pop_front();
    }
    if (bundle.size() > max_bundle_bytes) {
        return match_.fail(Code::limit, fmt::format("one frame's local inputs take {} bytes, and the mesh carries {}",
                                                    bundle.size(), max_bundle_bytes));
    }
    if (match_.failure) return;
    self.inputs.bundles.push_back(std::move(bundle));
    for (Peer& peer : match_.peers) {
        if (peer.listened_to()) send(peer, peer.packets_since_vitals + 1 >= packets_per_vitals);
    }
    match_.links.flush();
}

void Exchange::send(Peer& to, bool vitals) {
    const Peer& self = match_.self();
    const Time now = match_.links.now();
    packet_.sequence = to.pulse.sending(now);
    packet_.owner = self.seat.first_player;
    packet_.first = std::max(to.acknowledged, self.inputs.first);
    packet_.acknowledged = to.inputs.end();
    packet_.vitals.reset();
    if (vitals) {
        const Claim claim = watch_.claim();
        to.pulse.stamp(packet_.vitals.emplace(Vitals{claim.frame, claim.chain, frame_}), now);
    }

    packet_.runs.clear();
    std::size_t size = 0;
    for (Frame frame = packet_.first; frame < self.inputs.end(); ++frame) {
        const Bundle& bundle = self.inputs.at(frame);
        if (!packet_.runs.empty() && bundle == self.inputs.at(frame - 1)) {
            ++packet_.runs.back().frames;
            continue;
        }
        size += bundle.size() + 4;
        if (!packet_.runs.empty() && size > packet_target_bytes) break;
        packet_.runs.push_back({1, bundle});
    }
    write_packet(packet_, buffer_);
    match_.links.send_packet(to.link, buffer_);
    to.sent_at = now;
    to.packets_since_vitals = vitals ? 0 : to.packets_since_vitals + 1;
}

Fault Exchange::check(Peer& from, const Packet& packet) {
    switch (from.pulse.judge(packet.sequence)) {
        case Pulse::Novelty::repeated: return Fault::replayed;
        case Pulse::Novelty::far_future: return Fault::far_future;
        default: break;
    }
    if (!packet.runs.empty() && packet.owner != from.seat.first_player) return Fault::foreign_input;
    Frame end = packet.first;
    for (const Run& run : packet.runs) {
        if (const Fault fault = match_.check(from.seat, run.bundle); fault != Fault::none) return fault;
        end += run.frames;
    }
    const bool unfounded = packet.first > from.inputs.end() || packet.acknowledged > match_.self().inputs.end();
    const Frame furthest = packet.vitals ? std::max({end, packet.vitals->frame, packet.vitals->final}) : end;
    return unfounded || match_.beyond_reach(furthest) ? Fault::far_future : Fault::none;
}

Fault Exchange::receive(Peer& from, ByteView message) {
    if (!read_packet(message, packet_)) return Fault::malformed;
    // A packet can overtake the decision that starts the match. Its inputs will come again.
    if (!match_.started() && (!packet_.runs.empty() || packet_.acknowledged > 0)) return Fault::none;
    if (const Fault fault = check(from, packet_); fault != Fault::none) return fault;

    from.pulse.received(packet_, match_.session.frame(), match_.links.now());
    if (!match_.started()) return Fault::none;
    from.acknowledged = std::max(from.acknowledged, packet_.acknowledged);
    Frame end = packet_.first;
    for (const Run& run : packet_.runs) {
        end += run.frames;
        while (from.inputs.end() < end) match_.append(from, run.bundle);
    }
    if (packet_.vitals && packet_.vitals->final > from.final) from.final = packet_.vitals->final;
    if (packet_.vitals) watch_.claimed(from, {packet_.vitals->final, packet_.vitals->chain});
    return Fault::none;
}

void Exchange::poll() {
    frame_ = match_.session.frame();
    // While ticks run they send the packets, so this leaves room for a late one.
    const Time quiet = std::min(Time(std::chrono::seconds(2)) / match_.second(), longest_quiet);
    const Time now = match_.links.now();
    for (Peer& peer : match_.peers) {
        if (peer.listened_to() && now - peer.sent_at >= (match_.started() ? quiet : longest_quiet)) send(peer, true);
    }
    if (match_.started()) forget();
}

void Exchange::forget() {
    const Frame final = match_.session.final_frame();
    std::erase_if(match_.departed, [&](const Veteran& gone) { return gone.inputs.end() < final; });
    // During a change the logs must keep reaching back to the state that a joiner may be given.
    if (match_.promise) return;
    Frame stable = final;
    for (const Peer& peer : match_.peers) {
        if (!peer.self) stable = std::min(stable, peer.final);
    }
    for (Peer& peer : match_.peers) peer.inputs.forget_before(std::max(stable, final - match_.reach()));
}

int Exchange::catch_up() {
    Frame confirmed = match_.self().seat.first_frame;
    for (const Peer& peer : match_.peers) {
        if (!peer.self) confirmed = std::min(confirmed, peer.inputs.end());
    }
    return static_cast<int>(std::clamp<Frame>(confirmed - frame_, 1, max_catch_up_ticks));
}

int Exchange::ticks_due() {
    frame_ = match_.session.frame();
    if (frame_ < match_.self().seat.first_frame) return catch_up();

    // The slowest peer sets the pace, but not a joiner before its first frame.
    std::optional<double> lead;
    for (const Peer& peer : match_.peers) {
        if (!peer.listened_to() || peer.seat.first_frame > frame_) continue;
        lead = std::max(lead.value_or(std::numeric_limits<double>::lowest()), peer.pulse.frames_ahead());
    }
    if (!lead) return 1;
    // Yielding is the gentler cure, so hurrying is kept for larger gaps.
    const double excess = *lead - std::clamp(*lead, -4 * tolerated_lead, tolerated_lead);
    credit_ += std::clamp(excess * pacing_gain, -1.0, 0.5);
    const int yielded = static_cast<int>(credit_);
    credit_ -= yielded;
    for (Peer& peer : match_.peers) peer.pulse.shifted(-yielded);
    if (yielded > 0) ++match_.stats.ticks_yielded;
    return 1 - yielded;
}

}  // namespace forkpoint::net
