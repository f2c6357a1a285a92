#include "samples/maze/match/network_match.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/scout.hpp>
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

forkpoint::Result<std::uint64_t> learn_seed(Venue& venue, const Settings& settings) {
    forkpoint::Scout scout(*venue.transport, session_options_of(settings, {}), mesh_options_of(settings));
    venue.room ? scout.ask(*venue.room) : scout.ask(settings.network.join);
    say("looking for the match");
    for (std::string told; !scout.poll(); nap()) {
        const forkpoint::Status trouble = venue.room ? venue.room->status() : forkpoint::Status();
        if (!trouble && trouble.message() != told) say("still trying: " + (told = trouble.message()));
    }
    if (!scout.status()) return scout.status();
    const std::uint64_t seed = scout.options().seed;
    if (seed != settings.seed) say(fmt::format("the match's seed is {}", seed));
    return seed;
}

}  // namespace

forkpoint::Result<std::unique_ptr<NetworkMatch>> NetworkMatch::open(Settings settings) {
    forkpoint::Result<Venue> venue = Venue::open(settings.network);
    if (!venue) return venue.status();
    say(venue->whereabouts);
    if (settings.network.joins()) {
        const forkpoint::Result<std::uint64_t> seed = learn_seed(*venue, settings);
        if (!seed) return seed.status();
        settings.seed = *seed;
    }
    std::unique_ptr<NetworkMatch> match(new NetworkMatch(settings, std::move(*venue)));
    if (auto status = match->enter(); !status) return status;
    return match;
}

NetworkMatch::NetworkMatch(const Settings& settings, Venue venue)
    : settings_(settings),
      peer_(*peers_.emplace_back(std::make_unique<Peer>(settings, Seat{}))),
      venue_(std::move(venue)),
      mesh_(peer_.session(), *venue_.transport, mesh_options_of(settings)),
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
    if (venue_.room) {
        mesh_.join(*venue_.room);
    } else if (!network.join.empty()) {
        mesh_.join(network.join);
    } else {
        // Only the host knows its name in advance, and can refuse before anyone has come.
        if (auto status = may_record(settings_, "A"); !status) return status;
        mesh_.host();
    }
    keep_news(venue_.whereabouts);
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
