#include "core/net/mesh/leads.hpp"

#include <fmt/format.h>

namespace forkpoint::net {
namespace {

constexpr std::size_t max_leads = 64;

}  // namespace

void Leads::consider(const std::string& address, Time lifetime) {
    const Time expires = links_.awake() + lifetime;
    const auto known = leads_.find(address);
    if (known == leads_.end()) {
        if (leads_.size() < max_leads) leads_[address] = {.expires = expires};
    } else if (known->second.expires) {
        known->second.expires = std::max(*known->second.expires, expires);
    }
}

void Leads::use(Rendezvous& rendezvous) {
    rendezvous_ = &rendezvous;
    rendezvous.restart();
}

bool Leads::ask_rendezvous(bool wanted) {
    const auto addresses = rendezvous_ ? rendezvous_->poll(links_.now()) : std::nullopt;
    if (!addresses || !wanted) return false;
    for (const std::string& address : *addresses) consider(address, known_address_lifetime);
    return true;
}

void Leads::dial(Time interval) {
    const Time now = links_.awake();
    std::erase_if(leads_, [&](const auto& entry) { return entry.second.expires && now > *entry.second.expires; });
    for (auto& entry : leads_) {
        const std::string& address = entry.first;
        Lead& lead = entry.second;
        if (lead.given_up || now < lead.next_try) continue;
        if (links_.any([&](const Link& link) { return link.address == address && (link.dialled || link.bound); })) {
            continue;
        }
        lead.next_try = now + interval;
        const Result<LinkId> link = links_.dial(address);
        if (!link && link.status().code() != Code::limit) give_up_on(address, link.status());
    }
}

void Leads::closed(const Arrival& arrival) {
    const auto known = leads_.find(arrival.address);
    if (arrival.why || known == leads_.end()) return;
    if (arrival.why.code() != Code::not_found) {
        known->second.given_up = true;
        refusal_ = known->second.trouble = arrival.why;
    } else if (known->second.expires) {
        leads_.erase(known);
    }
}

Status Leads::refused(LinkId id, const Refusal& refusal) {
    const std::string address = links_.find(id)->address;
    links_.close(id);
    Status why(refusal.reason == Refusal::Reason::self ? Code::invalid_argument : Code::refused,
               fmt::format("refused by the peer at {}: {}", printable(address), printable(refusal.text)));
    if (refusal.reason != Refusal::Reason::duplicate) give_up_on(address, why);
    return why;
}

void Leads::give_up_on(const std::string& address, Status why) {
    const auto known = leads_.find(address);
    if (known == leads_.end()) return;
    known->second.given_up = true;
    // Others may name our own address, or one that this machine cannot use. That is no reason to stop.
    if (why.code() == Code::refused || !known->second.expires) refusal_ = std::move(why);
}

void Leads::start_over() {
    refusal_.reset();
    for (auto& [address, lead] : leads_) lead.next_try = {};
}

bool Leads::all(const std::function<bool(const std::string&)>& answered) const {
    return std::all_of(leads_.begin(), leads_.end(),
                       [&](const auto& entry) { return entry.second.given_up || (answered && answered(entry.first)); });
}

Status Leads::trouble_with(const std::string& address) const {
    const auto known = leads_.find(address);
    return known == leads_.end() ? Status() : known->second.trouble;
}

Status Leads::nothing_found(std::chrono::milliseconds timeout) const {
    if (Status why = rendezvous_ ? rendezvous_->status() : Status(); !why) return why;
    if (refusal_) return *refusal_;
    const double seconds = std::chrono::duration<double>(timeout).count();
    for (const auto& [id, link] : links_.all()) {
        // An attempt that cannot be over yet says nothing about the match.
        if (!link.dialled || link.open || links_.longest_connect() == Time(0)) continue;
        return {Code::timed_out,
                fmt::format("no route to the peer at {} was found within {:g} s; a longer join_timeout would tell why",
                            printable(link.address), seconds)};
    }
    std::string addresses;
    for (const auto& [address, lead] : leads_) addresses += (addresses.empty() ? " at " : ", ") + address;
    return {Code::timed_out, fmt::format("found no match{} within {:g} s", printable(addresses), seconds)};
}

}  // namespace forkpoint::net
