// How a member comes to be dropped. membership.cpp has how that is agreed.

#include <algorithm>
#include <utility>

#include "core/net/mesh/membership.hpp"

namespace forkpoint::net {

void Membership::drop(Peer& peer, Farewell reason) {
    if (!peer.dropped) report_due_ = true;
    peer.dropped = std::min(reason, peer.dropped.value_or(reason));
}

void Membership::drop_the_silent() {
    const auto silence = [&](const Peer& peer) { return match_.links.awake() - match_.links.find(peer.link)->heard; };
    const Time timeout = match_.options.timeout;
    bool older = true;
    bool any = false;
    for (Peer& peer : match_.peers) {
        older = older && !peer.self;
        if (!peer.listened_to()) continue;
        if (!match_.links.find(peer.link)) {
            drop(peer, Farewell::timed_out);
        } else {
            // When only the link between two peers fails, the older one speaks first, and the match loses just one.
            any = any || silence(peer) > (older ? timeout * 5 / 4 : timeout);
        }
    }
    // Those who fell silent together go together, so that the smaller side of a partition knows what it is.
    for (Peer& peer : match_.peers) {
        if (any && peer.listened_to() && silence(peer) > timeout / 2) drop(peer, Farewell::timed_out);
    }
}

void Membership::drop_the_slow() {
    const Time now = match_.links.awake();
    const Frame final = match_.session.final_frame();
    const std::int64_t stalls = match_.session.stats().stalls;
    if (std::exchange(stalled_on_, final) != final) stalled_for_ = {};
    // Only time in which the game tried to go on counts: all peers may pause together for as long as they like.
    if (std::exchange(stalls_seen_, stalls) != stalls) {
        stalled_for_ += std::min<Time>(now - last_stall_, std::chrono::milliseconds(250));
        last_stall_ = now;
    }
    for (Peer& peer : match_.peers) {
        const bool blocking = peer.inputs.end() <= final && stalled_for_ > match_.options.stall_timeout;
        const bool never_came = !peer.bonded && now - peer.seated_at > match_.options.stall_timeout;
        if (peer.listened_to() && (blocking || never_came)) drop(peer, Farewell::too_far_behind);
    }
}

void Membership::drop_the_unresponsive() {
    if (!match_.promise || report_due_) return;
    const Time waited = match_.links.awake() - reported_at_;
    Peer& leader = match_.leader();
    if (!leader.self) {
        // The leader gets the time to find out who is holding it up.
        if (waited > 4 * match_.options.timeout) drop(leader, Farewell::timed_out);
        return;
    }
    const std::size_t dropped = match_.self().report->dropped.size();
    for (Peer& peer : match_.peers) {
        const bool reported = peer.report && peer.report->dropped.size() == dropped;
        if (peer.listened_to() && !reported && waited > 2 * match_.options.timeout) drop(peer, Farewell::timed_out);
    }
}

bool Membership::in_minority() const {
    if (!match_.started()) return false;
    int lost = 0;
    int kept = 0;
    for (const Peer& peer : match_.peers) {
        // Neither a joiner that has not played yet nor a peer that said goodbye can be carrying on elsewhere.
        if (peer.seat.first_frame > match_.session.final_frame() || peer.dropped == Farewell::left) continue;
        ++(peer.dropped ? lost : kept);
    }
    return lost > kept;
}

}  // namespace forkpoint::net
