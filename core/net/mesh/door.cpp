// The door's answers to messages. search.cpp has what it does of its own accord.

#include "core/net/mesh/door.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/net/mesh/handshake.hpp"

namespace forkpoint::net {
namespace {

constexpr std::size_t max_referral_backlog = 65536;

}  // namespace

void Door::opened(LinkId id) {
    if (match_.links.find(id)->dialled) key_check_.greet(id, own_hello(match_));
}

Fault Door::receive(LinkId id, Message message, std::size_t size) {
    Link& link = *match_.links.find(id);
    if (!link.has_key) return check_key(id, message);
    if (std::holds_alternative<Hello>(message)) return Fault::replayed;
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

Fault Door::check_key(LinkId id, const Message& message) {
    const KeyCheck::Step step = key_check_.receive(id, message, match_.token);
    Link* link = match_.links.find(id);
    if (step.refusal) return on_refusal(id, *link, *step.refusal);
    if (step.passed && !link->dialled) on_hello(id, *link, *link->hello);
    return step.fault;
}

Referral Door::referral() {
    Referral answer{match_.token, match_.started()};
    for (const Peer& peer : match_.peers) {
        const Link* link = match_.links.find(peer.link);
        if (!peer.dropped) answer.members.push_back({peer.seat.token, link ? link->address : std::string()});
    }
    return answer;
}

void Door::on_hello(LinkId id, Link& link, const Hello& hello) {
    if (hello.scout) {
        const Setup& setup = match_.engine.info().setup;
        send_particulars(match_.links, id,
                         {seeking() ? Particulars::Standing::has_a_session : Particulars::Standing::in_a_match,
                          match_.token, setup.game, static_cast<std::uint32_t>(match_.session.tick_rate()),
                          match_.engine.info().seed, shared_options(setup, match_.options)});
        return match_.links.close(id);
    }
    if (const std::optional<Refusal> refusal = judge_hello(match_, hello)) return key_check_.refuse(id, *refusal);
    if (const std::optional<Message> terms = judge_terms(match_, hello)) {
        ++match_.stats.refused;
        match_.links.send(id, *terms);
        return match_.links.close(id);
    }
    link.token = hello.token;
    link.players = hello.players;
    link.heard = match_.links.awake();
    // It waits in a match of its own, which may be one that ours should give way to.
    if (hello.leader != 0 && !match_.started()) leads_.consider(link.address, referred_address_lifetime);
    match_.links.send(id, referral());
}

Fault Door::on_knock(LinkId id, Link& link, Knock knock) {
    if (link.dialled) return Fault::malformed;
    link.knock = std::move(knock);
    const Referral answer = referral();
    if (link.knock.apply && answer.members.size() >= match_.options.max_peers) {
        key_check_.refuse(
            id, {Refusal::Reason::full, fmt::format("the match is full, with {} peers", answer.members.size())});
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
            leads_.consider(address, referred_address_lifetime);
            start_over();
        }
        return Fault::none;
    }

    if (link.token == 0) next_knock_ = {};
    link.token = referral.token;
    link.heard = match_.links.awake();
    link.referral = std::move(referral);
    for (const Contact& member : link.referral->members) {
        const auto linked = [&](const Link& other) { return other.dialled && other.token == member.token; };
        if (!member.address.empty() && !match_.links.any(linked)) {
            leads_.consider(member.address, referred_address_lifetime);
        }
    }
    return Fault::none;
}

Fault Door::on_refusal(LinkId id, const Link& link, const Refusal& refusal) {
    if (!link.dialled) return Fault::malformed;
    const Status why = leads_.refused(id, refusal);
    if (refusal.reason == Refusal::Reason::full && seeking()) match_.fail(why.code(), why.message());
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
