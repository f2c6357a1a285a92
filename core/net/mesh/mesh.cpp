#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/mesh.hpp>
#include <utility>

#include "core/net/mesh/door.hpp"
#include "core/net/mesh/exchange.hpp"
#include "core/net/mesh/membership.hpp"
#include "core/net/wire/evidence.hpp"

namespace forkpoint {
namespace {

Status check_mesh_setup(SessionBase& session, const MeshOptions& options) {
    const auto bad = [](const char* what) { return Status(Code::invalid_argument, what); };
    if (detail::engine_of(session).started() || !session.players().empty()) {
        return bad("a mesh needs a session that has no players and has not started; advance only as ticks_due() says");
    }
    if (options.local_players < 1 || options.local_players > 4096) {
        return bad("MeshOptions: local_players must be from 1 to 4096");
    }
    if (options.start_peers < 1 || options.start_peers > options.max_peers) {
        return bad("MeshOptions: start_peers must be from 1 to max_peers");
    }
    if (std::min({options.timeout, options.stall_timeout, options.join_timeout}).count() <= 0 ||
        std::max({options.timeout, options.stall_timeout, options.join_timeout}) > std::chrono::hours(24 * 365)) {
        return bad("MeshOptions: a timeout must be positive, and at most a year");
    }
    return {};
}

}  // namespace

/// Runs the parts, and hands each message to the one whose business it is.
class Mesh::Impl final : detail::Observer {
public:
    Impl(SessionBase& session, Transport& transport, const MeshOptions& options) : match(session, transport, options) {
        match.engine.attach(*this);
        if (Status usable = check_mesh_setup(session, options); !usable) finish(MeshState::disconnected, usable);
    }

    ~Impl() override {  // NOLINT(bugprone-exception-escape): the goodbye throws only if memory runs out.
        if (in_touch()) say_goodbye();
        match.links.close_all();
        if (session_alive_) match.engine.detach(*this);
    }
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;

    MeshState state() const {
        if (ended_) return *ended_;
        if (!begun_) return MeshState::idle;
        if (match.peers.empty()) return MeshState::joining;
        return match.started() ? MeshState::playing : MeshState::waiting;
    }

    /// Null once the mesh has ended.
    net::Door* open_door() {
        begun_ = true;
        return ended_ ? nullptr : &door_;
    }

    void leave() {
        leave_wanted_ = true;
        if (polling_ || ended_) return;
        ended_ = MeshState::leaving;
        leaving_since_ = match.links.awake();
        freeze();
        linger();
    }

    void poll() {
        if (polling_ || !in_touch()) return;
        match.links.wake();
        if (ended_) return linger();
        polling_ = true;
        run_parts();
        polling_ = false;
        if (match.failure) finish(MeshState::disconnected, *match.failure);
        if (leave_wanted_) leave();
        for (const PeerEvent& event : std::exchange(match.peer_events, {})) {
            if (on_peer) on_peer(event);
        }
        for (const Desync& desync : std::exchange(match.desyncs, {})) {
            if (on_desync) on_desync(desync);
        }
    }

    int ticks_due() { return state() == MeshState::playing ? exchange_.ticks_due() : 0; }

    net::Match match;
    Status status;
    std::string name;
    std::function<void(const PeerEvent&)> on_peer;
    std::function<void(const Desync&)> on_desync;

private:
    using Fault = net::Fault;

    bool in_touch() const { return ended_ ? ended_ == MeshState::leaving : begun_; }

    void on_local_input(Player player, Frame /*frame*/, ByteView input) override {
        if (state() == MeshState::playing) exchange_.local_input(player, input);
    }
    void on_pass(const detail::PassView& pass) override {
        if (state() == MeshState::playing) watch_.add_pass(pass);
    }
    void on_final(const detail::FinalView& final) override {
        if (state() == MeshState::playing) watch_.add_final(final);
    }
    void on_end() override {
        session_alive_ = false;
        if (in_touch()) say_goodbye();
        if (!ended_) finish(MeshState::left, {});
    }

    void run_parts() {
        if (!match.started() && match.engine.started()) {
            return match.fail(Code::out_of_order, "the session was advanced before the match began");
        }
        while (!match.failure) {
            std::optional<net::Arrival> arrival = match.links.receive();
            if (!arrival) break;
            match.count(route(std::move(*arrival)));
            deliver_early_messages();
        }
        if (!match.failure) door_.poll();
        if (!match.failure && match.started()) watch_.poll();
        if (!match.failure && !match.peers.empty()) membership_.poll();
        deliver_early_messages();
        if (!match.failure && !match.peers.empty()) exchange_.poll();
        match.links.flush();
    }

    Fault route(net::Arrival arrival) {
        using Kind = net::Arrival::Kind;
        net::Peer* peer = match.at_link(arrival.link);
        if (arrival.kind == Kind::opened && !peer) door_.opened(arrival.link);
        if (arrival.kind == Kind::closed) door_.leads().closed(arrival);
        if (arrival.kind == Kind::packet) {
            if (peer && peer->bonded && !peer->dropped) return exchange_.receive(*peer, arrival.packet);
            // After the handshake, a packet may just have overtaken the news that its sender is a member.
            return match.links.find(arrival.link)->token == 0 ? Fault::malformed : Fault::none;
        }
        if (arrival.kind != Kind::message) return Fault::none;
        if (!peer) return door_.receive(arrival.link, std::move(*arrival.message), arrival.size);
        return from_member(*peer, std::move(*arrival.message));
    }

    void deliver_early_messages() {
        // Each message may change the members, so the search starts afresh.
        const auto waiting = [](const auto& entry) { return entry.second.bound && !entry.second.early.empty(); };
        for (auto& links = match.links.all(); !match.failure;) {
            const auto found = std::find_if(links.begin(), links.end(), waiting);
            if (found == links.end()) return;
            const LinkId link = found->first;
            for (net::Message& message : std::exchange(found->second.early, {})) {
                if (net::Peer* peer = match.at_link(link)) match.count(from_member(*peer, std::move(message)));
            }
        }
    }

    Fault from_member(net::Peer& peer, net::Message message) {
        if (peer.dropped) return Fault::none;
        if (const auto* bond = std::get_if<net::Bond>(&message)) return membership_.receive(peer, *bond);
        if (!peer.bonded) {
            // These were on their way when the younger of us was let in.
            const bool stale =
                std::holds_alternative<net::Knock>(message) || std::holds_alternative<net::Referral>(message);
            return stale ? Fault::none : Fault::malformed;
        }
        if (auto* report = std::get_if<net::Report>(&message)) return membership_.receive(peer, std::move(*report));
        if (const auto* decision = std::get_if<net::Decision>(&message)) return membership_.receive(*decision);
        if (const auto* goodbye = std::get_if<net::Goodbye>(&message)) return membership_.receive(peer, *goodbye);
        if (const auto* dropped = std::get_if<net::Dropped>(&message)) return be_dropped(peer, *dropped);
        if (!match.started()) return Fault::malformed;
        if (const auto* hashes = std::get_if<net::Hashes>(&message)) return watch_.receive(peer, *hashes);
        if (auto* evidence = std::get_if<net::Evidence>(&message)) return watch_.receive(peer, std::move(*evidence));
        if (const auto* remedy = std::get_if<net::Remedy>(&message)) return watch_.receive(peer, *remedy);
        return Fault::replayed;
    }

    Fault be_dropped(const net::Peer& by, const net::Dropped& dropped) {
        if (!match.started()) {
            door_.start_over();
        } else {
            const char* why =
                dropped.reason == net::Farewell::too_far_behind ? "too far behind" : "silent for too long";
            match.fail(Code::timed_out, fmt::format("this peer was {}, and {} went on without it at frame {}", why,
                                                    by.name(), dropped.frame));
        }
        return Fault::none;
    }

    void say_goodbye() {
        if (std::exchange(said_goodbye_, true)) return;
        for (const net::Peer& peer : match.peers) {
            if (!peer.listened_to()) continue;
            match.links.send(peer.link, net::Goodbye{match.self().inputs.copy(), watch_.recent()});
        }
        match.links.flush();
        freeze();
    }

    /// Without the others, nothing more may become final.
    void freeze() {
        if (session_alive_ && match.started()) match.engine.hold_final(match.session.final_frame());
    }

    void linger() {
        while (match.links.receive()) continue;
        match.links.flush();
        const auto all_delivered = [&] {
            return std::all_of(match.peers.begin(), match.peers.end(), [&](const net::Peer& peer) {
                return !peer.listened_to() || match.links.backlog(peer.link) == 0;
            });
        };
        // Nobody listens to a peer after its goodbye, so evidence that is on its way gets some time first.
        const net::Time waited = match.links.awake() - leaving_since_;
        if (all_delivered() || waited > match.options.timeout / 2) say_goodbye();
        if (all_delivered() || waited > match.options.timeout) finish(MeshState::left, {});
    }

    void finish(MeshState state, Status why) {
        if (!why && session_alive_ && match.started()) {
            match.engine.note({match.session.final_frame(), "network", {}, "disconnected"});
        }
        ended_ = state;
        status = std::move(why);
        freeze();
        match.links.close_all();
    }

    net::Watch watch_{match};
    net::Exchange exchange_{match, watch_};
    net::Seating seating_{match, watch_};
    net::Membership membership_{match, watch_, seating_};
    net::Door door_{match, seating_};

    bool begun_ = false;
    /// `leaving`, `left` or `disconnected`.
    std::optional<MeshState> ended_;
    bool session_alive_ = true;
    bool polling_ = false;
    bool leave_wanted_ = false;
    bool said_goodbye_ = false;
    net::Time leaving_since_{0};
};

Mesh::Mesh(SessionBase& session, Transport& transport, const MeshOptions& options)
    : impl_(std::make_unique<Impl>(session, transport, options)) {
    on_start({});
}

Mesh::~Mesh() = default;

void Mesh::host() {
    if (net::Door* door = impl_->open_door()) door->host();
}

void Mesh::join(const std::string& address) {
    if (net::Door* door = impl_->open_door()) door->leads().add(address);
}

void Mesh::join(Rendezvous& rendezvous) {
    if (net::Door* door = impl_->open_door()) door->leads().use(rendezvous);
}

void Mesh::leave() {
    impl_->leave();
}

void Mesh::poll() {
    impl_->poll();
}

int Mesh::ticks_due() {
    return impl_->ticks_due();
}

MeshState Mesh::state() const {
    return impl_->state();
}

const Status& Mesh::status() const {
    return impl_->status;
}

const std::string& Mesh::name() const {
    return impl_->name;
}

std::vector<Player> Mesh::local_players() const {
    return state() == MeshState::playing ? net::players_of(impl_->match.self().seat) : std::vector<Player>();
}

std::vector<PeerInfo> Mesh::peers() const {
    std::vector<PeerInfo> peers;
    if (state() != MeshState::waiting && state() != MeshState::playing) return peers;
    for (const net::Peer& peer : impl_->match.peers) {
        if (peer.self) continue;
        const bool seated = impl_->match.started();
        peers.push_back({.name = seated ? peer.name() : std::string(),
                         .players = seated ? net::players_of(peer.seat) : std::vector<Player>(),
                         .ping = peer.pulse.ping(),
                         .loss = peer.pulse.loss(),
                         .frames_ahead = peer.pulse.frames_ahead(),
                         .verified_frame = peer.accord.agreed,
                         .in_sync = !peer.accord.diverged && !peer.accord.mending});
    }
    return peers;
}

Frame Mesh::verified_frame() const {
    return impl_->match.verified;
}

const MeshStats& Mesh::stats() const {
    return impl_->match.stats;
}

void Mesh::on_start(std::function<void()> callback) {
    impl_->match.on_start = [impl = impl_.get(), callback = std::move(callback)] {
        impl->name = impl->match.self().name();
        if (callback) callback();
    };
}

void Mesh::on_peer(std::function<void(const PeerEvent&)> callback) {
    impl_->on_peer = std::move(callback);
}

void Mesh::on_desync(std::function<void(const Desync&)> callback) {
    impl_->on_desync = std::move(callback);
}

}  // namespace forkpoint
