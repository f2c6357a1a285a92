#include "core/net/mesh/membership.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <set>

namespace forkpoint::net {

Fault Membership::receive(Peer& from, const Bond& bond) {
    if (from.bonded) return Fault::replayed;
    // If not, a leader died while letting one of us in, and we were told different histories.
    from.bonded = bond.decision == from.bond;
    if (!from.bonded) drop(from, Farewell::timed_out);
    return Fault::none;
}

Fault Membership::receive(Peer& from, const Goodbye& goodbye) {
    const Fault fault = match_.check(from, goodbye.inputs);
    if (fault == Fault::none) match_.extend(from, goodbye.inputs);
    watch_.compare(from, goodbye.recent);
    drop(from, Farewell::left);
    return fault;
}

Fault Membership::receive(Peer& from, Report report) {
    // It crossed a decision, and the sender will report again if it has to.
    if (report.epoch < match_.epoch) return Fault::none;
    if (report.epoch > match_.epoch || match_.beyond_reach(report.promise)) return Fault::far_future;
    if (from.report && report.dropped.size() <= from.report->dropped.size()) return Fault::replayed;
    std::set<Token> named;
    for (const Departure& departure : report.dropped) {
        const Peer* peer = match_.find(departure.token);
        if (!peer || peer->self || peer == &from || !named.insert(departure.token).second) return Fault::malformed;
        if (const Fault fault = match_.check(*peer, departure.inputs); fault != Fault::none) return fault;
    }
    for (const Departure& departure : report.dropped) drop(*match_.find(departure.token), departure.reason);
    from.report = std::move(report);
    if (!match_.promise) report_due_ = true;
    return Fault::none;
}

Fault Membership::check(const Decision& decision) {
    if (decision.epoch > match_.epoch) return Fault::far_future;
    std::set<Token> named;
    for (const Departure& departure : decision.departures) {
        const Peer* peer = match_.find(departure.token);
        if (!peer || !named.insert(departure.token).second) return Fault::malformed;
        // Only of a peer that we have dropped may anyone else give us inputs.
        if (!peer->dropped) return Fault::foreign_input;
        if (const Fault fault = match_.check(*peer, departure.inputs); fault != Fault::none) return fault;
        if (departure.inputs.end() < peer->inputs.end()) return Fault::malformed;
    }
    if (!match_.promise || decision.id == 0) return Fault::malformed;
    if (const std::optional<Seat>& seat = decision.joiner) {
        const Seat next = seating_.next_seat(seat->token, seat->players, seat->first_frame);
        if (match_.beyond_reach(seat->first_frame)) return Fault::far_future;
        if (match_.find(seat->token) || decision.start || seat->number != next.number ||
            seat->first_player != next.first_player || seat->first_frame != next.first_frame ||
            (match_.started() && seat->first_frame < *match_.promise)) {
            return Fault::malformed;
        }
    }
    if (const std::optional<Repair>& repair = decision.repair) {
        if (match_.beyond_reach(repair->frame)) return Fault::far_future;
        if (!match_.started() || repair->frame <= *match_.promise || !match_.find(repair->source)) {
            return Fault::malformed;
        }
    }
    return decision.start && match_.started() ? Fault::malformed : Fault::none;
}

Fault Membership::receive(const Decision& decision) {
    // Every member passes each decision on, so most copies are of the last epoch.
    if (decision.epoch < match_.epoch) return Fault::none;
    const Fault fault = check(decision);
    if (fault == Fault::none) apply(decision, false);
    return fault;
}

void Membership::apply(const Decision& decision, bool leader) {
    for (Peer& peer : match_.peers) {
        if (peer.listened_to()) match_.links.send(peer.link, decision);
        peer.report.reset();
    }
    seating_.remove(decision.departures, !in_minority());
    if (decision.start) seating_.start(decision.id);
    if (decision.joiner) seating_.admit(decision, leader);
    if (decision.repair) watch_.begin_repair(*decision.repair);

    ++match_.epoch;
    match_.promise.reset();
    match_.hold();
    report_due_ = std::any_of(match_.peers.begin(), match_.peers.end(), [](const Peer& peer) { return peer.dropped; });
}

void Membership::report() {
    // A second is time enough to agree, so that a join or a repair does not stall the game.
    if (!match_.promise) match_.promise = match_.session.frame() + match_.second();
    match_.hold();
    Report own{match_.epoch, {}, *match_.promise, watch_.recent()};
    for (const Peer& peer : match_.peers) {
        if (peer.dropped) own.dropped.push_back({peer.seat.token, *peer.dropped, peer.inputs.copy()});
    }
    for (const Peer& peer : match_.peers) {
        if (peer.listened_to()) match_.links.send(peer.link, own);
    }
    match_.self().report = std::move(own);
    report_due_ = false;
    reported_at_ = match_.links.awake();
}

const Link* Membership::applicant() {
    std::size_t members = 0;
    for (const Peer& peer : match_.peers) {
        // One at a time, and not with a state that is about to be replaced.
        if (!peer.dropped && !peer.bonded) return nullptr;
        members += peer.dropped ? 0 : 1;
    }
    if (members >= match_.options.max_peers || match_.repair.frame >= match_.session.final_frame()) return nullptr;
    for (const auto& [id, link] : match_.links.all()) {
        const std::vector<Token>& linked = link.knock.linked;
        const auto reaches = [&](const Peer& peer) {
            return peer.dropped || std::count(linked.begin(), linked.end(), peer.seat.token) != 0;
        };
        if (!link.bound && link.knock.apply && !match_.find(link.token) &&
            std::all_of(match_.peers.begin(), match_.peers.end(), reaches)) {
            return &link;
        }
    }
    return nullptr;
}

namespace {

bool ready_to_start(const Match& match) {
    const auto present = [](const Peer& peer) { return !peer.dropped && peer.bonded; };
    return !match.started() && std::count_if(match.peers.begin(), match.peers.end(), present) >=
                                   static_cast<std::ptrdiff_t>(match.options.start_peers);
}

}  // namespace

bool Membership::change_wanted() {
    if (ready_to_start(match_) || applicant()) return true;
    if (match_.links.awake() < next_repair_ || !watch_.wants_repair()) return false;
    // If the states turn out to agree again, the change decides nothing. Do not try it in every frame.
    next_repair_ = match_.links.awake() + std::chrono::seconds(1);
    return true;
}

bool Membership::reports_complete() const {
    // We have dropped everyone that any report names, so sets of the same size are the same.
    const auto dropped = static_cast<std::size_t>(
        std::count_if(match_.peers.begin(), match_.peers.end(), [](const Peer& peer) { return peer.dropped; }));
    return std::all_of(match_.peers.begin(), match_.peers.end(), [&](const Peer& peer) {
        return peer.dropped || (peer.report && peer.report->dropped.size() == dropped);
    });
}

Departure Membership::merge_reports(const Peer& leaver) const {
    Departure merged{leaver.seat.token, *leaver.dropped, leaver.inputs.copy()};
    for (const Peer& peer : match_.peers) {
        if (peer.dropped) continue;
        for (const Departure& reported : peer.report->dropped) {
            const Stretch& theirs = reported.inputs;
            while (reported.token == merged.token && merged.inputs.end() < theirs.end()) {
                merged.inputs.bundles.push_back(theirs.bundles[merged.inputs.end() - theirs.from]);
            }
        }
    }
    return merged;
}

void Membership::decide() {
    const std::uint64_t id = detail::hash_bytes(std::as_bytes(std::span(&match_.epoch, 1)), match_.token) | 1;
    Decision decision{id, match_.epoch};
    Frame promised = 0;
    for (const Peer& peer : match_.peers) {
        if (peer.dropped) {
            decision.departures.push_back(merge_reports(peer));
        } else {
            promised = std::max(promised, peer.report->promise);
        }
    }

    decision.start = ready_to_start(match_);
    if (watch_.wants_repair()) decision.repair = watch_.plan_repair(promised + 1);
    if (const Link* link = decision.start || decision.repair ? nullptr : applicant()) {
        // The joiner needs time to get the state and to catch up before anyone waits for its inputs.
        decision.joiner = seating_.next_seat(link->token, link->players, promised + match_.second() / 2);
        decision.joiner_state = match_.started() ? match_.session.final_frame() : 0;
    }
    apply(decision, true);
}

void Membership::poll() {
    drop_the_silent();
    drop_the_slow();
    drop_the_unresponsive();
    if (report_due_ && !match_.options.carry_on_in_minority && in_minority()) {
        std::string names;
        for (const Peer& peer : match_.peers) {
            if (peer.dropped && peer.dropped != Farewell::left) names += (names.empty() ? "" : ", ") + peer.name();
        }
        return match_.fail(Code::timed_out, fmt::format("lost contact with most of the match ({}) at frame {}", names,
                                                        match_.session.final_frame()));
    }
    const bool leading = match_.leader().self;
    if (report_due_ || (leading && !match_.promise && change_wanted())) report();
    if (leading && match_.promise && reports_complete()) decide();
}

}  // namespace forkpoint::net
