#include "core/net/mesh/incidents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

#include "core/net/wire/evidence.hpp"
#include "core/state/diff.hpp"

namespace forkpoint::net {
namespace {

constexpr std::ptrdiff_t max_open_incidents = 8;
/// Closed ones are remembered so that late evidence does not open them again.
constexpr std::size_t max_incidents = 256;
constexpr std::size_t max_evidence_frames = 256;

std::optional<Bytes> state_in(const std::vector<detail::FrameRecord>& frames, Frame frame) {
    const auto found = std::find_if(frames.begin(), frames.end(), [&](auto& f) { return f.head.frame == frame; });
    return found == frames.end() ? std::nullopt : found->state;
}

std::string desync_sentence(const Desync& desync) {
    std::string others;
    for (std::size_t i = 1; i < desync.peers.size(); ++i) {
        others += i == 1 ? "" : i + 1 == desync.peers.size() ? " and " : ", ";
        others += desync.peers[i];
    }
    std::string text =
        fmt::format("desync: state {} of {} differs from that of {}", desync.frame, desync.peers[0], others);
    if (!desync.fields.empty()) text += ", in " + printable(desync.fields[0].path);
    if (desync.fields.size() > 1) text += fmt::format(" and {} more", desync.fields.size() - 1);
    return text;
}

}  // namespace

bool Incidents::any_open() const {
    return std::any_of(incidents_.begin(), incidents_.end(), [](const auto& entry) { return !entry.second.closed; });
}

Incidents::Incident* Incidents::open(Frame frame) {
    if (const auto known = incidents_.find(frame); known != incidents_.end()) return &known->second;
    const auto is_open = [](const auto& entry) { return !entry.second.closed; };
    if (std::count_if(incidents_.begin(), incidents_.end(), is_open) >= max_open_incidents) return nullptr;
    if (incidents_.size() >= max_incidents) {
        incidents_.erase(std::find_if_not(incidents_.begin(), incidents_.end(), is_open));
    }
    return &(incidents_[frame] = {.opened = match_.links.awake()});
}

void Incidents::suspect(Frame frame, const Peer& peer, std::uint64_t hash) {
    if (Incident* incident = open(frame)) incident->others[peer.seat.number].hash = hash;
}

Fault Incidents::take(const Peer& from, Evidence evidence) {
    const Frame frame = evidence.frame;
    // Nobody has a final state that takes inputs which we have not made yet.
    if (std::max(frame, evidence.from) > match_.self().inputs.end()) return Fault::far_future;
    if (evidence.frames.size() > max_evidence_frames || evidence.track.id == match_.engine.info().id) {
        return Fault::malformed;
    }
    Side side{.hash = evidence.hash, .info = unpack_track(evidence.track, match_.engine.info(), from.seat)};
    auto frames = unpack_frames(std::move(evidence), match_.engine.info());
    if (!frames) return Fault::malformed;
    side.state = state_in(*frames, frame);
    side.frames = std::move(*frames);
    if (side.state && side.hash != detail::hash_bytes(*side.state)) return Fault::malformed;

    Incident* incident = open(frame);
    if (!incident) return Fault::far_future;
    if (!incident->heard.insert(from.seat.token).second) return Fault::replayed;
    incident->others[from.seat.number] = std::move(side);
    return Fault::none;
}

void Incidents::poll(const std::function<std::optional<std::uint64_t>(Frame)>& own_hash) {
    for (auto& [frame, incident] : incidents_) {
        if (incident.closed && incident.others.empty()) continue;
        if (frame > match_.session.final_frame()) continue;
        if (!incident.shared) {
            incident.own.hash = own_hash(frame);
            share(frame, incident);
        }
        record(frame, incident);
        if (!incident.closed && !complete(incident)) continue;
        if (!incident.closed && incident.alarmed) match_.desyncs.push_back(describe(frame, incident));
        incident.closed = true;
        incident.own.state.reset();
        incident.others.clear();
    }
}

void Incidents::share(Frame frame, Incident& incident) {
    incident.shared = true;
    std::vector<detail::FrameRecord> frames = ring_.around(frame, expander_);
    incident.own.state = state_in(frames, frame);
    Evidence evidence{frame, incident.own.hash};
    pack_evidence(match_.engine.info(), std::move(frames), evidence);
    const auto message = std::make_shared<const Bytes>(write_message(std::move(evidence)));
    for (const Peer& peer : match_.peers) {
        if (peer.listened_to() && peer.bonded) {
            match_.links.send_bulk(peer.link, message);
        } else {
            incident.heard.insert(peer.seat.token);
        }
    }
}

void Incidents::record(Frame frame, Incident& incident) {
    for (const auto& [number, side] : incident.others) {
        if (incident.alarmed || !side.hash || !incident.own.hash || side.hash == incident.own.hash) continue;
        incident.alarmed = true;
        ++match_.stats.desyncs;
        match_.engine.note({frame, "alarm", {}, desync_sentence({frame, {match_.self().name(), peer_name(number)}})});
    }
    // Evidence is kept only of a desync that we have seen ourselves.
    if (!incident.alarmed) return;
    for (auto& [number, side] : incident.others) {
        if (!side.frames.empty()) match_.engine.evidence(side.info, side.frames);
        side.frames = {};
    }
}

bool Incidents::complete(const Incident& incident) const {
    const auto settled = [&](const Peer& peer) {
        return !peer.listened_to() || !peer.bonded || incident.heard.contains(peer.seat.token);
    };
    return std::all_of(match_.peers.begin(), match_.peers.end(), settled) ||
           match_.links.awake() - incident.opened > match_.options.stall_timeout;
}

Desync Incidents::describe(Frame frame, const Incident& incident) {
    Desync desync{frame};
    std::vector<detail::Value> states;
    const auto add = [&](std::string name, const Side& side) {
        desync.peers.push_back(std::move(name));
        if (!side.state) return;
        if (auto state = detail::Value::open(*match_.engine.info().state_schema, *side.state)) states.push_back(*state);
    };
    add(match_.self().name(), incident.own);
    for (const auto& [number, side] : incident.others) {
        if (side.hash && side.hash != incident.own.hash) add(peer_name(number), side);
    }
    if (states.size() == desync.peers.size()) desync.fields = detail::diff_states(states).fields;
    desync.message = desync_sentence(desync);
    return desync;
}

}  // namespace forkpoint::net
