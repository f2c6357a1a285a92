#include "samples/maze/match/network_match.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "samples/maze/match/terminal.hpp"

namespace maze {
namespace {

forkpoint::MeshOptions mesh_options_of(const Settings& settings) {
    forkpoint::MeshOptions options{
        .room_key = settings.network.key,
        .start_peers = static_cast<std::uint32_t>(settings.players),
        .max_peers = max_players,
        .resync = settings.network.resync,
        .timeout = settings.network.timeout,
        // Either way of reading input plays the same game, and the planted bug is meant for one peer.
        .local_options = {"input", "stray_draw"},
    };
    // Whoever asks for patience with a silent peer wants it with a slow one too.
    options.stall_timeout = std::max(options.stall_timeout, options.timeout);
    options.join_timeout = std::max(options.join_timeout, options.timeout);
    return options;
}

}  // namespace

forkpoint::Result<std::unique_ptr<NetworkMatch>> NetworkMatch::open(const Settings& settings) {
    const std::string& listen = settings.network.listen;
    auto transport = forkpoint::EnetTransport::listen(listen.empty() ? "0.0.0.0:0" : listen);
    if (!transport) return transport.status();
    std::unique_ptr<NetworkMatch> match(new NetworkMatch(settings, std::move(*transport)));
    if (auto status = match->enter(); !status) return status;
    return match;
}

NetworkMatch::NetworkMatch(const Settings& settings, std::unique_ptr<forkpoint::EnetTransport> transport)
    : settings_(settings),
      peer_(*peers_.emplace_back(std::make_unique<Peer>(settings, Seat{}))),
      transport_(std::move(transport)),
      mesh_(peer_.session(), *transport_, mesh_options_of(settings)),
      driver_(peer_.session(), [this](forkpoint::Player player) { return peer_.sample(player); }) {
    driver_.set_pace([this] {
        const forkpoint::Frame due = mesh_.ticks_due();
        return static_cast<int>(std::min(due, ticks_left().value_or(due)));
    });
    mesh_.on_start([this] { start(); });
    mesh_.on_peer([this](const forkpoint::PeerEvent& event) { announce(event.message); });
    mesh_.on_desync([this](const forkpoint::Desync& desync) { report(desync); });
}

forkpoint::Status NetworkMatch::enter() {
    const NetworkSettings& network = settings_.network;
    if (!network.room.empty()) {
        auto tracker = forkpoint::RoomTracker::open(network.tracker, game_name, network.room, transport_->port());
        if (!tracker) return tracker.status();
        tracker_ = std::move(*tracker);
        mesh_.join(*tracker_);
        // A tracker with a whitelist has to be told this.
        say("the room's hash is " + forkpoint::RoomTracker::room_hash(game_name, network.room));
    } else if (!network.join.empty()) {
        mesh_.join(network.join);
    } else {
        // Only the host knows its name in advance, and can refuse before anyone has come.
        if (auto status = may_record(settings_, "A"); !status) return status;
        mesh_.host();
    }
    announce(fmt::format("listening on port {}", transport_->port()));
    return {};
}

void NetworkMatch::start() {
    announce("playing as " + mesh_.name());
    recording_ = peer_.record_as(mesh_.name());
}

void NetworkMatch::report(const forkpoint::Desync& desync) {
    desync_ = desync.frame;
    ++desyncs_reported_;
    announce(desync.message);
    if (peer_.recorder()) say("to find the line, run forkpoint diff on " + peer_.recording().string());
}

std::optional<forkpoint::Frame> NetworkMatch::ticks_left() const {
    // One who joins after that state stops as soon as the others have to wait for its input.
    const Session& session = peer_.session();
    const std::vector<forkpoint::Player> own = mesh_.local_players();
    if (!settings_.frames || own.empty() || std::ranges::count(session.players(), own.front()) == 0) return {};
    return std::max<forkpoint::Frame>(*settings_.frames - session.frame(), 0);
}

forkpoint::Status NetworkMatch::update(Seconds elapsed) {
    mesh_.poll();
    if (!recording_) return recording_;
    if (mesh_.state() != forkpoint::MeshState::playing) return mesh_.status();
    // With no tick left to run, the last guesses still have to be corrected.
    if (ticks_left() == 0) return peer_.session().settle();
    return unless_stalled(driver_.update(elapsed));
}

bool NetworkMatch::is_over() const {
    const forkpoint::Frame last = peer_.session().frame();
    if (ticks_left() != 0 || !peer_.session().is_final(last)) return false;
    // To leave between an alarm and its report would be to go without the others' evidence.
    if (desyncs_reported_ < mesh_.stats().desyncs) return false;
    return std::ranges::all_of(mesh_.peers(), [&](const forkpoint::PeerInfo& other) {
        return other.verified_frame >= last || (desync_ && !other.in_sync);
    });
}

Health NetworkMatch::health() const {
    Health health{.verified = mesh_.verified_frame(), .desync = desync_};
    const std::vector<forkpoint::PeerInfo> others = mesh_.peers();
    for (const forkpoint::PeerInfo& other : others) {
        health.ping = std::max(health.ping, std::chrono::round<std::chrono::milliseconds>(other.ping));
    }
    if (mesh_.state() == forkpoint::MeshState::joining) health.waiting = "looking for the match";
    if (mesh_.state() == forkpoint::MeshState::waiting) {
        health.waiting = fmt::format("waiting for more players; {} here", others.size() + 1);
    }
    return health;
}

std::string NetworkMatch::peer_of(forkpoint::Player player) const {
    for (const forkpoint::PeerInfo& other : mesh_.peers()) {
        if (std::ranges::count(other.players, player) > 0) return other.name;
    }
    return std::ranges::count(mesh_.local_players(), player) > 0 ? mesh_.name() : std::string();
}

void NetworkMatch::leave() {
    for (mesh_.leave(); mesh_.state() == forkpoint::MeshState::leaving; nap()) mesh_.poll();
}

void nap() {
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
}

}  // namespace maze
