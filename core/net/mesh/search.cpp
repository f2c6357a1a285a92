// How the door looks for a match. door.cpp has its answers to messages.

#include <fmt/format.h>

#include <algorithm>

#include "core/net/mesh/door.hpp"

namespace forkpoint::net {
namespace {

using std::chrono::milliseconds;

constexpr Time dial_patience = milliseconds(3000);
constexpr Time redial_interval = milliseconds(500);
constexpr Time knock_interval = milliseconds(200);
/// How long the peers that a rendezvous named have to answer before we open a match ourselves.
constexpr Time founding_patience = milliseconds(2000);
constexpr Time known_address_lifetime = milliseconds(30000);
constexpr std::size_t max_candidates = 64;
constexpr int max_failed_admissions = 3;

template <class Predicate>
bool any_link(Links& links, Predicate predicate) {
    return std::any_of(links.all().begin(), links.all().end(), [&](auto& entry) { return predicate(entry.second); });
}

template <class Predicate>
void close_links(Links& links, Predicate predicate) {
    for (auto entry = links.all().begin(); entry != links.all().end();) {
        const auto& [id, link] = *entry++;
        if (!link.bound && predicate(link)) links.close(id);
    }
}

}  // namespace

void Door::renew_token() {
    match_.token = detail::new_track_id() | 1;
}

void Door::host() {
    found_after_ = Time(0);
    if (!seeking()) return;
    close_own_probes();
    seating_.found();
}

void Door::add_address(const std::string& address) {
    candidates_[address] = {};
}

void Door::start_over() {
    // The peer whose address the game gave may be the one that has gone.
    for (const auto& [id, link] : match_.links.all()) {
        if (link.bound || link.referral) consider(link.address, known_address_lifetime);
    }
    match_.links.close_all();
    match_.peers.clear();
    match_.promise.reset();
    match_.hold();
    renew_token();
    progress_ = match_.links.awake();
    members_seen_ = 0;
    applied_to_ = 0;
    admission_begun_ = false;
    if (found_after_) found_after_ = progress_ + founding_patience;
    for (auto& [address, candidate] : candidates_) candidate.next_try = {};
}

void Door::consider(const std::string& address, Time lifetime) {
    const Time expires = match_.links.awake() + lifetime;
    const auto known = candidates_.find(address);
    if (known == candidates_.end()) {
        if (candidates_.size() < max_candidates) candidates_[address] = {.expires = expires};
    } else if (known->second.expires) {
        known->second.expires = std::max(*known->second.expires, expires);
    }
}

void Door::give_up_on(const std::string& address, Status why) {
    const auto known = candidates_.find(address);
    if (known == candidates_.end()) return;
    known->second.refused = true;
    // Others may name our own address, or one that this machine cannot use. That is no reason to stop.
    if (seeking() && (why.code() == Code::refused || !known->second.expires)) refusal_ = std::move(why);
}

void Door::ask_rendezvous() {
    const auto addresses = rendezvous_->poll(match_.links.now());
    if (!addresses || match_.started()) return;
    for (const std::string& address : *addresses) consider(address, known_address_lifetime);
    if (!found_after_) found_after_ = match_.links.awake() + founding_patience;
}

void Door::close_idle_links() {
    const Time now = match_.links.awake();
    close_links(match_.links, [&](const Link& link) {
        return now - link.heard > (link.open ? Time(match_.options.timeout) : dial_patience);
    });
}

void Door::close_own_probes() {
    close_links(match_.links, [](const Link& link) { return link.dialled; });
}

bool Door::being_admitted() {
    return seeking() && any_link(match_.links, [](const Link& link) { return link.dialled && !link.early.empty(); });
}

void Door::follow_admission() {
    admission_begun_ = admission_begun_ || being_admitted();
    if (!admission_begun_) return;
    if (any_link(match_.links, [](const Link& link) { return link.dialled && link.sent_oversized; })) {
        return match_.fail(Code::limit, fmt::format("the match's state is larger than max_transfer_bytes ({})",
                                                    match_.options.max_transfer_bytes));
    }
    if (any_link(match_.links, [&](const Link& link) { return link.dialled && link.token == applied_to_; })) return;
    // The members wait for us, but the state will not come. They drop this peer, and we come again as another.
    start_over();
    if (++failed_admissions_ >= max_failed_admissions) {
        match_.fail(Code::timed_out, "the match let this peer in, but its state never arrived");
    }
}

void Door::dial() {
    const Time now = match_.links.awake();
    std::erase_if(candidates_, [&](const auto& entry) { return entry.second.expires && now > *entry.second.expires; });
    for (auto& entry : candidates_) {
        const std::string& address = entry.first;
        Candidate& candidate = entry.second;
        if (candidate.refused || now < candidate.next_try) continue;
        const auto in_use = [&](const Link& link) { return link.address == address && (link.dialled || link.bound); };
        if (any_link(match_.links, in_use)) continue;
        candidate.next_try = now + (seeking() ? redial_interval : dial_patience);
        const Result<LinkId> link = match_.links.dial(address);
        if (!link && link.status().code() != Code::limit) give_up_on(address, link.status());
    }
}

const Referral* Door::best_referral() {
    const auto rank = [](const Referral& referral) { return std::pair(!referral.started, referral.members[0].token); };
    const Referral* best = nullptr;
    for (const auto& [id, link] : match_.links.all()) {
        if (!link.referral || link.referral->members.empty()) continue;
        if (!best || rank(*link.referral) < rank(*best)) best = &*link.referral;
    }
    return best;
}

void Door::knock() {
    next_knock_ = match_.links.awake() + knock_interval;
    const Referral* best = best_referral();
    if (best && !admission_begun_) applied_to_ = best->members[0].token;
    Knock knock;
    for (const auto& [id, link] : match_.links.all()) {
        if (link.referral) knock.linked.push_back(link.token);
    }
    for (const auto& [id, link] : match_.links.all()) {
        knock.apply = link.token == applied_to_;
        if (link.referral) match_.links.send(id, knock);
    }
}

void Door::seek() {
    const Time now = match_.links.awake();
    follow_admission();
    if (now >= next_knock_) knock();

    const Referral* best = best_referral();
    const std::size_t members = best ? best->members.size() : 0;
    if (admission_begun_ || members > members_seen_) progress_ = now;
    members_seen_ = std::max(members_seen_, members);

    const bool all_answered = std::all_of(candidates_.begin(), candidates_.end(), [&](const auto& entry) {
        return entry.second.refused ||
               any_link(match_.links, [&](const Link& link) { return link.referral && link.address == entry.first; });
    });
    const bool nobody_has_one = !best && !admission_begun_ && (all_answered || (found_after_ && now >= *found_after_));
    const bool all_refused =
        std::all_of(candidates_.begin(), candidates_.end(), [](auto& e) { return e.second.refused; });
    if (refusal_ && nobody_has_one && (found_after_ || all_refused)) {
        match_.fail(refusal_->code(), refusal_->message());
    } else if (found_after_ && nobody_has_one) {
        host();
    } else if (now - progress_ > match_.options.join_timeout) {
        time_out();
    }
}

void Door::time_out() {
    const auto seconds = std::chrono::duration<double>(match_.options.join_timeout).count();
    if (const Referral* best = best_referral()) {
        for (const Contact& member : best->members) {
            if (any_link(match_.links, [&](const Link& link) { return link.referral && link.token == member.token; })) {
                continue;
            }
            return match_.fail(Code::timed_out, fmt::format("cannot reach the match's member at {}; every peer must be "
                                                            "able to reach every other",
                                                            printable(member.address)));
        }
        return match_.fail(Code::timed_out, fmt::format("the match did not let this peer in within {:g} s", seconds));
    }
    if (const Status why = rendezvous_ ? rendezvous_->status() : Status(); !why) {
        return match_.fail(why.code(), why.message());
    }
    std::string addresses;
    for (const auto& [address, candidate] : candidates_) addresses += (addresses.empty() ? " at " : ", ") + address;
    match_.fail(Code::timed_out, fmt::format("found no match{} within {:g} s", printable(addresses), seconds));
}

void Door::poll() {
    if (rendezvous_) ask_rendezvous();
    close_idle_links();
    if (!match_.started()) dial();
    if (seeking()) seek();
}

}  // namespace forkpoint::net
