#include "samples/maze/match/local_match.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace maze {
namespace {

/// The tools refuse to compare recordings of different matches. Bots with the same seed play the same one.
std::string match_id_of(const Settings& settings) {
    if (!settings.headless) return fmt::format("{:08x}", std::random_device()());
    return fmt::format("{} {} bots, seed {}", settings.players, settings.bot == BotKind::early ? "early" : "random",
                       settings.seed);
}

std::vector<Seat> seats_of(const Settings& settings) {
    Seat seat{.name = "A", .match_id = match_id_of(settings)};
    seat.players.resize(settings.players);
    std::iota(seat.players.begin(), seat.players.end(), 0);

    std::vector<Seat> seats;
    const int on_first_peer = settings.sync_test ? settings.players : settings.humans;
    for (int player = 0; player < settings.players; ++player) {
        if (player == 0 || player >= on_first_peer) {
            seats.push_back(seat);
            ++seat.name[0];
        }
        seats.back().local_players.push_back(player);
    }
    return seats;
}

}  // namespace

forkpoint::Result<std::unique_ptr<LocalMatch>> LocalMatch::open(const Settings& settings) {
    const std::vector<Seat> seats = seats_of(settings);
    if (settings.rules.stray_draw && seats.size() < 2) {
        return forkpoint::Status(forkpoint::Code::invalid_argument,
                                 "--stray-draw plants its bug on peer B, and this match has only one peer");
    }
    for (const Seat& seat : seats) {
        if (auto status = may_record(settings, seat.name); !status) return status;
    }
    std::unique_ptr<LocalMatch> match(new LocalMatch(settings));
    for (const Seat& seat : seats) {
        Settings own = settings;
        if (seat.name != "A") own.humans = 0;
        if (seat.name != "B") own.rules.stray_draw.reset();
        if (auto added = match->add_peer(own, seat); !added) return added;
    }
    return match;
}

LocalMatch::LocalMatch(const Settings& settings) : link_options_(settings.link), link_(settings.link) {}

forkpoint::Status LocalMatch::add_peer(const Settings& settings, const Seat& seat) {
    const std::size_t from = peers_.size();
    Peer& peer = *peers_.emplace_back(std::make_unique<Peer>(settings, seat));
    peer.session().on_local_input([this, from](forkpoint::Player player, forkpoint::Frame frame, const Input& input) {
        for (std::size_t to = 0; to < peers_.size(); ++to) {
            if (to != from) link_.send(from, to, {player, frame, input}, now_);
        }
    });
    peer.session().on_final([this](forkpoint::Frame frame, std::uint64_t hash) { check(frame, hash); });
    drivers_.emplace_back(peer.session(), [&peer](forkpoint::Player player) { return peer.sample(player); });
    return peer.record_as(seat.name);
}

forkpoint::Status LocalMatch::deliver(std::size_t peer) {
    while (const std::optional<Message> message = link_.receive(peer, now_)) {
        Session& session = peers_[peer]->session();
        if (auto status = session.confirm_input(message->player, message->frame, message->input); !status)
            return status;
    }
    return {};
}

/// Only final states may be compared: any other may rest on a wrong guess.
void LocalMatch::check(forkpoint::Frame frame, std::uint64_t hash) {
    if (desync_) return;
    Check& first = checks_.try_emplace(frame, Check{hash}).first->second;
    if (first.hash != hash) {
        desync_ = frame;
        for (const auto& peer : peers_) {
            if (peer->recorder()) peer->recorder()->alarm(frame);
        }
    } else if (++first.peers == peers_.size()) {
        verified_ = frame;
        checks_.erase(frame);
    }
}

forkpoint::Status LocalMatch::update(Seconds elapsed) {
    now_ += std::chrono::duration_cast<std::chrono::nanoseconds>(elapsed);
    for (std::size_t peer = 0; peer < peers_.size(); ++peer) {
        if (auto status = deliver(peer); !status) return status;
        if (auto status = unless_stalled(drivers_[peer].update(elapsed)); !status) return status;
    }
    return {};
}

forkpoint::Status LocalMatch::play_to(forkpoint::Frame last) {
    const auto behind = [&](const auto& peer) { return !peer->session().is_final(last); };
    while (std::ranges::any_of(peers_, behind)) {
        now_ += std::chrono::nanoseconds(std::chrono::seconds(1)) / tick_rate;
        for (std::size_t peer = 0; peer < peers_.size(); ++peer) {
            if (auto status = deliver(peer); !status) return status;
            Session& session = peers_[peer]->session();
            // A sync test has no inputs to wait for. Its states become final only as it plays on.
            const bool plays = session.frame() < last || peers_.size() == 1;
            auto status = plays ? peers_[peer]->step(session.local_players()) : session.settle();
            if (!unless_stalled(status)) return status;
        }
    }
    return {};
}

void LocalMatch::set_link(const forkpoint::LinkOptions& options) {
    link_options_ = options;
    link_.set_options(options);
}

Health LocalMatch::health() const {
    const auto round_trip = 2 * link_options_.latency + link_options_.jitter;
    return {{}, peers_.size() > 1 ? round_trip : std::chrono::milliseconds(0), verified_, desync_};
}

std::string LocalMatch::peer_of(forkpoint::Player player) const {
    std::string name = "A";
    for (const auto& peer : peers_) {
        if (std::ranges::count(peer->session().local_players(), player) > 0) return name;
        ++name[0];
    }
    return {};
}

}  // namespace maze
