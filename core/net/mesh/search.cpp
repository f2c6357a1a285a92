// How the door looks for a match. door.cpp has its answers to messages.

#include <fmt/format.h>

#include <algorithm>

#include "core/net/mesh/door.hpp"

namespace forkpoint::net {
namespace {

constexpr Time knock_interval = std::chrono::milliseconds(200);
constexpr int max_failed_admissions = 3;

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

void Door::start_over() {
    // The peer whose address the game gave may be the one that has gone.
    for (const auto& [id, link] : match_.links.all()) {
        if (link.bound || link.referral) leads_.consider(link.address, known_address_lifetime);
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
    if (found_after_) found_after_ = progress_ + leads_.patience();
    leads_.start_over();
}

void Door::close_own_probes() {
    match_.links.close_if([](const Link& link) { return link.dialled; });
}

bool Door::being_admitted() {
    return seeking() && match_.links.any([](const Link& link) { return link.dialled && !link.early.empty(); });
}

void Door::follow_admission() {
    admission_begun_ = admission_begun_ || being_admitted();
    if (!admission_begun_) return;
    if (match_.links.any([](const Link& link) { return link.dialled && link.sent_oversized; })) {
        return match_.fail(Code::limit, fmt::format("the match's state is larger than max_transfer_bytes ({})",
                                                    match_.options.max_transfer_bytes));
    }
    if (match_.links.any([&](const Link& link) { return link.dialled && link.token == applied_to_; })) return;
    // The members wait for us, but the state will not come. They drop this peer, and we come again as another.
    start_over();
    if (++failed_admissions_ >= max_failed_admissions) {
        match_.fail(Code::timed_out, "the match let this peer in, but its state never arrived");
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

    const bool all_answered = leads_.all([&](const std::string& address) {
        return match_.links.any([&](const Link& link) { return link.referral && link.address == address; });
    });
    const bool nobody_has_one = !best && !admission_begun_ && !leads_.expects_more() &&
                                (all_answered || (found_after_ && now >= *found_after_));
    if (const Contact* member = best ? unreached_member(*best, true) : nullptr) {
        const Status why = leads_.trouble_with(member->address);
        match_.fail(why.code(), why.message());
    } else if (leads_.refusal() && nobody_has_one && (found_after_ || leads_.all())) {
        match_.fail(leads_.refusal()->code(), leads_.refusal()->message());
    } else if (found_after_ && nobody_has_one) {
        host();
    } else if (now - progress_ > match_.options.join_timeout) {
        time_out();
    }
}

const Contact* Door::unreached_member(const Referral& referral, bool given_up) {
    const auto found = std::ranges::find_if(referral.members, [&](const Contact& member) {
        return !match_.links.any([&](const Link& link) { return link.referral && link.token == member.token; }) &&
               !(given_up && leads_.trouble_with(member.address));
    });
    return found == referral.members.end() ? nullptr : &*found;
}

void Door::time_out() {
    const Referral* best = best_referral();
    if (!best) {
        const Status why = leads_.nothing_found(match_.options.join_timeout);
        match_.fail(why.code(), why.message());
    } else if (const Contact* member = unreached_member(*best, false)) {
        match_.fail(Code::timed_out,
                    fmt::format("cannot reach the match's member at {}; every peer must be able to reach every other",
                                printable(member->address)));
    } else {
        const auto seconds = std::chrono::duration<double>(match_.options.join_timeout).count();
        match_.fail(Code::timed_out, fmt::format("the match did not let this peer in within {:g} s", seconds));
    }
}

void Door::poll() {
    if (leads_.ask_rendezvous(!match_.started()) && !found_after_) {
        found_after_ = match_.links.awake() + leads_.patience();
    }
    match_.links.close_idle(match_.options.timeout);
    if (!match_.started()) leads_.dial(seeking() ? redial_interval : match_.links.dial_patience());
    if (seeking()) seek();
}

}  // namespace forkpoint::net
