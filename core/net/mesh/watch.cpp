#include "core/net/mesh/watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <utility>

namespace forkpoint::net {
namespace {

constexpr std::size_t max_history = 8192;
constexpr Frame reported_hashes = 256;

}  // namespace

void Watch::add_final(const detail::FinalView& final) {
    ring_.add_final(final);
    const Frame frame = final.head.frame;
    const std::uint64_t hash = final.head.hash.value_or(0);
    // Mixing in the frame keeps a difference from being cancelled by its opposite in a later frame.
    const auto term = static_cast<std::uint32_t>(detail::hash_bytes(std::as_bytes(std::span(&hash, 1)), frame));
    if (history_.empty()) first_ = frame;
    history_.push_back({hash, claim().chain + term});
    if (history_.size() > max_history) {
        history_.pop_front();
        ++first_;
    }
    if (frame == match_.repair.frame && !unremedied_.empty()) {
        remedy_ = std::make_shared<const Bytes>(write_message(Remedy{frame, ring_.last_state()}));
    }
}

Claim Watch::claim() const {
    return history_.empty() ? Claim{-1} : Claim{end() - 1, history_.back().chain};
}

const Watch::Vouched* Watch::find(Frame frame) const {
    return frame >= first_ && frame < end() ? &history_[static_cast<std::size_t>(frame - first_)] : nullptr;
}

Hashes Watch::hashes(Frame from, Frame to) const {
    Hashes list{std::max(from, first_)};
    while (list.end() <= to && list.end() < end()) list.hashes.push_back(find(list.end())->hash);
    return list;
}

Hashes Watch::recent() const {
    return hashes(end() - reported_hashes, end());
}

void Watch::claimed(Peer& peer, const Claim& claim) {
    Accord& accord = peer.accord;
    if (claim.frame <= accord.checked) return;
    if (claim.frame < end()) {
        check(peer, claim);
    } else if (!accord.pending) {
        accord.pending = claim;
    }
}

void Watch::check(Peer& peer, const Claim& claim) {
    Accord& accord = peer.accord;
    const Vouched* own = find(claim.frame);
    if (!own || claim.frame <= accord.checked) return;
    accord.checked = claim.frame;
    const std::uint32_t offset = claim.chain - own->chain;
    const std::optional<std::uint32_t> before = std::exchange(accord.offset, offset);

    // Where the sums cannot vouch for these frames, the peer gets our hashes and compares them one by one.
    if (before != offset && !accord.diverged) {
        match_.links.send(peer.link, hashes(std::max(accord.agreed + 1, accord.floor), claim.frame));
    }
    accord.mending = false;
    if (before && before != offset) {
        accord.diverged = true;
        accord.latest = std::max(accord.latest, claim.frame);
    } else if (accord.diverged && claim.frame - accord.latest >= match_.second()) {
        // It has healed. Waiting a second keeps a flickering fault to one alarm.
        accord.diverged = accord.located = false;
        accord.floor = accord.latest + 1;
    }
    if (!accord.diverged && before) accord.agreed = claim.frame;
}

void Watch::locate(Peer& peer, Frame frame, std::uint64_t hash) {
    Accord& accord = peer.accord;
    if (accord.located || frame < accord.floor) return;
    accord.diverged = accord.located = true;
    accord.latest = std::max(accord.latest, frame);
    accord.agreed = std::min(accord.agreed, frame - 1);
    incidents_.suspect(frame, peer, hash);
}

Fault Watch::receive(Peer& from, const Hashes& theirs) {
    // Hashes answer a claim of ours, so they end at a frame that we have.
    if (theirs.end() > end()) return Fault::far_future;
    compare(from, theirs);
    return Fault::none;
}

void Watch::compare(Peer& peer, const Hashes& theirs) {
    Accord& accord = peer.accord;
    for (Frame frame = std::max({theirs.from, first_, accord.floor}); frame < std::min(theirs.end(), end()); ++frame) {
        const std::uint64_t hash = theirs.hashes[static_cast<std::size_t>(frame - theirs.from)];
        if (hash != find(frame)->hash) locate(peer, frame, hash);
        if (!accord.diverged) accord.agreed = std::max(accord.agreed, frame);
    }
}

Fault Watch::receive(Peer& from, Evidence evidence) {
    const Frame frame = evidence.frame;
    const std::optional<std::uint64_t> hash = evidence.hash;
    const Fault fault = incidents_.take(from, std::move(evidence));
    const Vouched* own = find(frame);
    if (fault == Fault::none && own && hash && hash != own->hash) locate(from, frame, *hash);
    return fault;
}

Fault Watch::receive(const Peer& from, const Remedy& remedy) {
    const Repair& repair = match_.repair;
    if (!match_.awaiting_remedy || from.seat.token != repair.source || remedy.frame != repair.frame) {
        return Fault::replayed;
    }
    const Status adopted = match_.engine.adopt(remedy.frame, remedy.state);
    match_.awaiting_remedy = false;
    match_.hold();
    if (!adopted) return Fault::malformed;
    ++match_.stats.resyncs;
    match_.engine.note({remedy.frame, "resync", {}, fmt::format("took over the state of {}", from.name())});
    return Fault::none;
}

void Watch::poll() {
    std::optional<Frame> agreed;
    for (Peer& peer : match_.peers) {
        std::optional<Claim>& pending = peer.accord.pending;
        if (peer.listened_to() && pending && pending->frame < end()) check(peer, *std::exchange(pending, {}));
        if (!peer.self) agreed = std::min(agreed.value_or(max_wire_frame), peer.accord.agreed);
    }
    match_.verified = std::max(match_.verified, agreed.value_or(-1));
    incidents_.poll([this](Frame frame) { return find(frame) ? std::optional(find(frame)->hash) : std::nullopt; });
    if (remedy_) send_remedy();
}

void Watch::send_remedy() {
    std::erase_if(unremedied_, [&](Token token) {
        const Peer* target = match_.find(token);
        if (target && target->bonded) match_.links.send_bulk(target->link, remedy_);
        return !target || target->bonded;
    });
    if (unremedied_.empty()) remedy_.reset();
}

bool Watch::wants_repair() const {
    const auto differs = [](const Peer& peer) {
        return peer.listened_to() && peer.accord.located && peer.accord.latest >= peer.accord.checked;
    };
    return match_.options.resync && std::any_of(match_.peers.begin(), match_.peers.end(), differs) &&
           !incidents_.any_open();
}

std::optional<Repair> Watch::plan_repair(Frame frame) {
    std::vector<const Peer*> voters;
    Frame common = max_wire_frame;
    for (const Peer& peer : match_.peers) {
        if (peer.dropped) continue;
        voters.push_back(&peer);
        common = std::min(common, peer.report->recent.end() - 1);
    }
    if (common < match_.repair.frame) return std::nullopt;
    std::vector<std::uint64_t> votes;
    for (const Peer* voter : voters) {
        const Hashes& recent = voter->report->recent;
        if (common < recent.from) return std::nullopt;
        votes.push_back(recent.hashes[static_cast<std::size_t>(common - recent.from)]);
    }

    // Of equal groups max_element gives the first, which is that of the oldest peer.
    const auto share = [&](std::uint64_t hash) { return std::count(votes.begin(), votes.end(), hash); };
    const auto winner =
        std::max_element(votes.begin(), votes.end(), [&](auto a, auto b) { return share(a) < share(b); });
    Repair repair{frame, voters[winner - votes.begin()]->seat.token};
    for (std::size_t i = 0; i < voters.size(); ++i) {
        if (votes[i] != *winner) repair.targets.push_back(voters[i]->seat.token);
    }
    if (repair.targets.empty()) return std::nullopt;
    return repair;
}

void Watch::begin_repair(const Repair& repair) {
    const auto is_target = [&](Token token) { return std::count(repair.targets.begin(), repair.targets.end(), token); };
    match_.repair = repair;
    match_.awaiting_remedy = is_target(match_.token) != 0;
    remedy_.reset();
    unremedied_ = repair.source == match_.token ? repair.targets : std::vector<Token>();
    for (Peer& peer : match_.peers) {
        if (peer.self || (!match_.awaiting_remedy && is_target(peer.seat.token) == 0)) continue;
        const Frame agreed = peer.accord.agreed;
        peer.accord = Accord::from(repair.frame);
        peer.accord.agreed = agreed;
        peer.accord.mending = true;
    }
}

}  // namespace forkpoint::net
