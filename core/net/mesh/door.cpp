// The door's answers to messages. search.cpp has what it does of its own accord.

#include "core/net/mesh/door.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/net/mesh/handshake.hpp"

namespace forkpoint::net {
namespace {

constexpr Time referred_address_lifetime = std::chrono::seconds(5);
constexpr std::size_t max_referral_backlog = 65536;

}  // namespace

void Door::opened(LinkId id) {
    if (match_.links.find(id)->dialled) match_.links.send(id, own_hello(match_));
}

Fault Door::receive(LinkId id, Message message, std::size_t size) {
    Link& link = *match_.links.find(id);
    if (const auto* hello = std::get_if<Hello>(&message)) return on_hello(id, link, *hello);
    if (const auto* refusal = std::get_if<Refusal>(&message)) return on_refusal(id, link, *refusal);
    if (const auto* terms = std::get_if<Terms>(&message)) return on_refusal(id, link, refusal_by(match_, *terms));
    if (auto* referral = std::get_if<Referral>(&message)) return on_referral(id, link, std::move(*referral));
    if (link.token == 0) return Fault::malformed;
    if (auto* knock = std::get_if<Knock>(&message)) return on_knock(id, link, std::move(*knock));
    if (const auto* welcome = std::get_if<Welcome>(&message)) return on_welcome(id, link, *welcome);

    // The other end has heard that we share a match before we have.
    if (link.early.empty() && !std::holds_alternative<Bond>(message)) return Fault::malformed;
    link.early_bytes += size + sizeof(Message);
    if (link.early_bytes > max_control_bytes) {
        ++match_.stats.oversized;
        match_.links.close(id);
    } else {
        link.early.push_back(std::move(message));
    }
    return Fault::none;
}

void Door::refuse(LinkId id, const Refusal& refusal) {
    if (refusal.reason != Refusal::Reason::self && refusal.reason != Refusal::Reason::duplicate) ++match_.stats.refused;
    match_.links.send(id, refusal);
    match_.links.close(id);
}

Referral Door::referral() {
    Referral answer{match_.token, match_.started()};
    for (const Peer& peer : match_.peers) {
        const Link* link = match_.links.find(peer.link);
        if (!peer.dropped) answer.members.push_back({peer.seat.token, link ? link->address : std::string()});
    }
    return answer;
}

Fault Door::on_hello(LinkId id, Link& link, const Hello& hello) {
    if (link.dialled) return Fault::malformed;
    if (link.token != 0) return Fault::replayed;
    if (const std::optional<Refusal> refusal = judge_hello(match_, hello)) {
        refuse(id, *refusal);
        return Fault::none;
    }
    if (const std::optional<Message> terms = judge_terms(match_, hello)) {
        ++match_.stats.refused;
        match_.links.send(id, *terms);
        match_.links.close(id);
        return Fault::none;
    }
    link.token = hello.token;
    link.players = hello.players;
    link.heard = match_.links.awake();
    // It waits in a match of its own, which may be one that ours should give way to.
    if (hello.leader != 0 && !match_.started()) consider(link.address, referred_address_lifetime);
    match_.links.send(id, referral());
    return Fault::none;
}

Fault Door::on_knock(LinkId id, Link& link, Knock knock) {
    if (link.dialled) return Fault::malformed;
    link.knock = std::move(knock);
    const Referral answer = referral();
    if (link.knock.apply && answer.members.size() >= match_.options.max_peers) {
        refuse(id, {Refusal::Reason::full, fmt::format("the match is full, with {} peers", answer.members.size())});
    } else if (match_.links.backlog(id) < max_referral_backlog) {
        match_.links.send(id, answer);
    }
    return Fault::none;
}

Fault Door::on_referral(LinkId id, Link& link, Referral referral) {
    if (!link.dialled || (link.token != 0 && link.token != referral.token)) return Fault::malformed;
    const std::vector<Contact>& members = referral.members;
    if (!seeking()) {
        const auto ours = [&](const Contact& member) { return match_.find(member.token) != nullptr; };
        const bool better = !members.empty() && std::none_of(members.begin(), members.end(), ours) &&
                            (referral.started || members[0].token < match_.leader().seat.token);
        const std::string address = link.address;
        match_.links.close(id);
        if (better && !match_.started()) {
            consider(address, referred_address_lifetime);
            start_over();
        }
        return Fault::none;
    }

    if (link.token == 0) next_knock_ = {};
    link.token = referral.token;
    link.heard = match_.links.awake();
    link.referral = std::move(referral);
    for (const Contact& member : link.referral->members) {
        const auto linked = [&](const auto& entry) {
            return entry.second.dialled && entry.second.token == member.token;
        };
        if (!member.address.empty() && std::none_of(match_.links.all().begin(), match_.links.all().end(), linked)) {
            consider(member.address, referred_address_lifetime);
        }
    }
    return Fault::none;
}

Fault Door::on_refusal(LinkId id, const Link& link, const Refusal& refusal) {
    if (!link.dialled) return Fault::malformed;
    const std::string address = link.address;
    match_.links.close(id);
    if (refusal.reason == Refusal::Reason::duplicate) return Fault::none;
    Status why(refusal.reason == Refusal::Reason::self ? Code::invalid_argument : Code::refused,
               fmt::format("refused by the peer at {}: {}", printable(address), printable(refusal.text)));
    if (refusal.reason == Refusal::Reason::full && seeking()) {
        match_.fail(why.code(), why.message());
    } else {
        give_up_on(address, std::move(why));
    }
    return Fault::none;
}

Fault Door::on_welcome(LinkId id, const Link& link, const Welcome& welcome) {
    if (!seeking() || !link.dialled || link.early.empty()) return Fault::malformed;
    const Fault fault = seating_.enter(welcome);
    if (fault == Fault::none) {
        close_own_probes();
    } else {
        // No other will come, and the members are waiting for us. Without this link we start over.
        match_.links.close(id);
    }
    return fault;
}

}  // namespace forkpoint::net
