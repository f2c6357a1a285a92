#include "core/net/mesh/seating.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/fields.hpp>
#include <set>

#include "core/net/wire/evidence.hpp"

namespace forkpoint::net {
namespace {

/// It bounds the seats that a short Welcome can make us allocate.
constexpr std::size_t max_match_players = 65536;

PeerEvent::Kind event_kind(Farewell reason) {
    switch (reason) {
        case Farewell::left: return PeerEvent::Kind::left;
        case Farewell::too_far_behind: return PeerEvent::Kind::too_far_behind;
        default: return PeerEvent::Kind::timed_out;
    }
}

std::string_view event_verb(PeerEvent::Kind kind) {
    switch (kind) {
        case PeerEvent::Kind::joined: return "joined";
        case PeerEvent::Kind::left: return "left";
        case PeerEvent::Kind::too_far_behind: return "was too far behind";
        default: return "timed out";
    }
}

}  // namespace

void Seating::announce(const Peer& peer, PeerEvent::Kind kind, Frame frame) {
    const std::string text = fmt::format("{} {}", peer.name(), event_verb(kind));
    const std::vector<Player> players = players_of(peer.seat);
    for (const Player player : players) {
        match_.engine.note({frame, kind == PeerEvent::Kind::joined ? "join" : "leave", player, text});
    }
    if (peer.self) return;
    match_.peer_events.push_back({kind, peer.name(), players, frame, fmt::format("{} at frame {}", text, frame)});
}

void Seating::require(const Status& status) {
    if (!status) match_.fail(status.code(), "the session cannot follow the match: " + status.message());
}

void Seating::join_players(const Seat& seat) {
    for (const Player player : players_of(seat)) {
        require(match_.session.join(player, seat.first_frame, seat.token == match_.token));
    }
}

void Seating::leave_players(const Seat& seat, Frame frame) {
    for (const Player player : players_of(seat)) require(match_.session.leave(player, frame));
}

void Seating::name_session() {
    Setup& setup = match_.engine.info().setup;
    setup.peer = match_.self().name();
    setup.match_id = fmt::format("{:016x}", match_.id);
    if (match_.on_start) match_.on_start();
}

Peer& Seating::add(const Seat& seat, std::uint64_t bond, bool we_dialled) {
    Peer& peer = match_.peers.emplace_back();
    peer.seat = seat;
    peer.self = peer.bonded = seat.token == match_.token;
    peer.bond = bond;
    peer.seated_at = match_.links.awake();
    peer.inputs.first = seat.first_frame;
    if (peer.self) return peer;

    // Between two members it is always the younger that has dialled.
    for (auto& [id, link] : match_.links.all()) {
        if (peer.link != 0 || link.token != seat.token || link.dialled != we_dialled || link.bound) continue;
        peer.link = id;
        link.bound = true;
        match_.links.send(id, Bond{bond});
    }
    return peer;
}

void Seating::found() {
    match_.epoch = 0;
    add({match_.token, match_.options.local_players}, 0, false);
}

void Seating::start(std::uint64_t match_id) {
    match_.id = match_id;
    Seat next;
    for (Peer& peer : match_.peers) {
        last_seat_ = peer.seat = {peer.seat.token, peer.seat.players, next.number++, next.first_player, 0};
        next.first_player += peer.seat.players;
        peer.accord = {.offset = 0};
        join_players(peer.seat);
    }
    name_session();
    match_.engine.start();
}

Seat Seating::next_seat(Token token, std::uint32_t players, Frame first_frame) const {
    if (!match_.started()) return {token, players};
    return {token, players, last_seat_.number + 1, last_seat_.first_player + last_seat_.players, first_frame};
}

void Seating::admit(const Decision& decision, bool leader) {
    Peer& peer = add(*decision.joiner, decision.id, false);
    if (match_.started()) {
        last_seat_ = peer.seat;
        peer.acknowledged = std::min(decision.joiner_state, match_.self().inputs.end());
        peer.accord = Accord::from(decision.joiner_state);
        join_players(peer.seat);
        announce(peer, PeerEvent::Kind::joined, peer.seat.first_frame);
    }
    if (leader) match_.links.send_bulk(peer.link, std::make_shared<const Bytes>(write_message(welcome(decision))));
}

Welcome Seating::welcome(const Decision& decision) {
    Welcome welcome{decision.id, decision.epoch + 1, match_.id, {}, decision.joiner_state};
    for (const Veteran& gone : match_.departed) {
        if (gone.inputs.end() >= welcome.frame) welcome.peers.push_back(gone);
    }
    // The joiner gets all that we know, so that it could stand in for us if we were the next to go.
    for (const Peer& peer : match_.peers) welcome.peers.push_back({peer.seat, peer.inputs.copy()});
    if (match_.started()) welcome.state = watch_.last_state();
    welcome.branch = branch_;
    return welcome;
}

Fault Seating::check(const Welcome& welcome) {
    const Veteran& self = welcome.peers.back();
    if (self.seat.token != match_.token || self.seat.players != match_.options.local_players || self.departed ||
        self.seat.first_frame < welcome.frame || self.inputs.end() != self.seat.first_frame) {
        return Fault::malformed;
    }
    std::set<Token> members;
    std::size_t players = 0;
    for (const Veteran& peer : welcome.peers) {
        players += peer.seat.players;
        if (players > max_match_players) return Fault::malformed;
        if (!peer.departed && !members.insert(peer.seat.token).second) return Fault::malformed;
        if (peer.inputs.end() < welcome.frame || (welcome.match == 0 && peer.inputs.end() > 0)) return Fault::malformed;
        if (peer.inputs.end() > welcome.frame + match_.reach()) return Fault::far_future;
        for (const Bundle& bundle : peer.inputs.bundles) {
            if (const Fault fault = match_.check(peer.seat, bundle); fault != Fault::none) return fault;
        }
    }
    return Fault::none;
}

Fault Seating::enter(const Welcome& welcome) {
    if (const Fault fault = check(welcome); fault != Fault::none) return fault;
    match_.epoch = welcome.epoch;
    match_.id = welcome.match;
    for (const Veteran& veteran : welcome.peers) {
        if (veteran.departed) continue;
        Peer& peer = add(veteran.seat, welcome.decision, true);
        peer.inputs = {veteran.inputs.from, {veteran.inputs.bundles.begin(), veteran.inputs.bundles.end()}};
        peer.accord = Accord::from(welcome.frame);
    }
    if (match_.started()) resume(welcome);
    return Fault::none;
}

void Seating::resume(const Welcome& welcome) {
    last_seat_ = match_.self().seat;
    // The state brings the players of the tick before it. Our own must be seated first, to be part of the track.
    for (const Veteran& veteran : welcome.peers) {
        if (veteran.seat.first_frame >= welcome.frame) join_players(veteran.seat);
    }
    name_session();
    require(match_.engine.adopt(welcome.frame, welcome.state));
    if (match_.failure) return;

    for (const Veteran& veteran : welcome.peers) {
        Frame frame = veteran.inputs.from;
        for (const Bundle& bundle : veteran.inputs.bundles) match_.confirm(veteran.seat, frame++, bundle);
        if (!veteran.departed) continue;
        leave_players(veteran.seat, frame);
        match_.departed.push_back(veteran);
    }
    announce(match_.self(), PeerEvent::Kind::joined, last_seat_.first_frame);
    note_earlier_splits(welcome);
    branch_ = welcome.branch;
    joined_after_split_ = branch_ != 0;
    note_branch(welcome.frame, last_seat_.first_player);
}

void Seating::remove(const std::vector<Departure>& departures, bool tell) {
    // A peer that is cut off may play on, and even one that said goodbye may have had more of such a peer's inputs
    // than we will. What it makes final after our last final frame need not be our match.
    const auto polite = [](const Departure& departure) { return departure.reason == Farewell::left; };
    const bool split = match_.started() && !std::all_of(departures.begin(), departures.end(), polite);
    if (split) {
        const Frame final = match_.session.final_frame();
        std::vector<Seat> seats;
        for (const Veteran& gone : match_.departed) seats.push_back(gone.seat);
        for (const Departure& departure : departures) seats.push_back(match_.find(departure.token)->seat);
        for (const Seat& seat : seats) {
            for (const Player player : players_of(seat)) note_split(player, final);
        }
        // Each part drops other peers.
        for (const Departure& departure : departures) branch_ = hash(std::pair(branch_, departure.token));
        note_branch(final, std::nullopt);
    }
    for (const Departure& departure : departures) unseat(departure, tell);
}

void Seating::note_split(Player player, Frame last_shared) {
    match_.engine.note({last_shared, "split", player, fmt::format("the match went on without player {}", player)});
}

void Seating::note_branch(Frame frame, std::optional<Player> joiner) {
    // Each part numbers its newcomers by itself, so no note about a player can keep those of two parts apart.
    if (joined_after_split_) match_.engine.note({frame, "branch", joiner, fmt::format("part {:016x}", branch_)});
}

void Seating::note_earlier_splits(const Welcome& welcome) {
    // Whoever is missing from the numbers before ours may be playing on elsewhere, under the same match id.
    constexpr Player furthest_back = 256;
    const Player own = last_seat_.first_player;
    for (Player player = own - std::min(own, furthest_back); player < own; ++player) {
        const auto seats = [&](const Veteran& veteran) {
            return !veteran.departed && player - veteran.seat.first_player < veteran.seat.players;
        };
        if (std::none_of(welcome.peers.begin(), welcome.peers.end(), seats))
            note_split(player, std::max<Frame>(welcome.frame - 1, 0));
    }
}

void Seating::unseat(const Departure& departure, bool tell) {
    Peer& peer = *match_.find(departure.token);
    const Frame frame = departure.inputs.end();
    if (match_.started()) {
        match_.extend(peer, departure.inputs);
        leave_players(peer.seat, frame);
        if (frame >= match_.session.final_frame()) match_.departed.push_back({peer.seat, peer.inputs.copy(), true});
        announce(peer, event_kind(departure.reason), frame);
    }
    if (match_.repair.source == departure.token) match_.awaiting_remedy = false;
    if (tell && departure.reason != Farewell::left) match_.links.send(peer.link, Dropped{departure.reason, frame});
    match_.links.close(peer.link);
    match_.peers.erase(match_.peers.begin() + (&peer - match_.peers.data()));
}

}  // namespace forkpoint::net
