#pragma once

#include <forkpoint/session.hpp>
#include <forkpoint/simulated_link.hpp>

#include "samples/common/stick.hpp"

namespace samples {

/// Peer A plays player 0 and peer B player 1.
inline forkpoint::SessionOptions duel_options(forkpoint::Setup setup, forkpoint::Player seat) {
    setup.peer = seat == 0 ? "A" : "B";
    return {.setup = std::move(setup), .players = {0, 1}, .local_players = {seat}, .prediction_window = 64};
}

inline forkpoint::Player duel_seat(const std::vector<forkpoint::Player>& local_players) {
    return local_players == std::vector<forkpoint::Player>{1} ? 1 : 0;
}

/// 50 to 90 ms each way.
inline forkpoint::LinkOptions duel_link(std::uint64_t seed = 11) {
    return {.latency = std::chrono::milliseconds(50), .jitter = std::chrono::milliseconds(40), .seed = seed};
}

/// Two sessions in one process that play the scripted sticks over a simulated link.
template <class World>
class Duel {
public:
    using Session = forkpoint::Session<World, Stick>;

    Duel(Session& a, Session& b, const forkpoint::LinkOptions& link) : peers_{&a, &b}, link_(link) {
        for (Session* peer : peers_) {
            peer->on_local_input([this](forkpoint::Player player, forkpoint::Frame frame, const Stick& stick) {
                link_.send(player, 1 - player, {frame, stick}, now_);
            });
        }
    }
    Duel(const Duel&) = delete;
    Duel& operator=(const Duel&) = delete;

    /// 16 ms: both queue and send their input, then each confirms what has arrived and advances.
    forkpoint::Status step() {
        for (const forkpoint::Player player : {0, 1}) {
            Session& peer = *peers_[player];
            if (auto status = peer.queue_input(player, scripted_stick(player, peer.frame())); !status) return status;
        }
        for (const forkpoint::Player player : {0, 1}) {
            if (auto status = deliver(player, now_); !status) return status;
            if (auto status = peers_[player]->advance(); !status) return status;
        }
        now_ += std::chrono::milliseconds(16);
        return {};
    }

    /// Lets everything in flight arrive, which makes the last frame final.
    forkpoint::Status finish() {
        for (const forkpoint::Player player : {0, 1}) {
            if (auto status = deliver(player, std::chrono::nanoseconds::max()); !status) return status;
            if (auto status = peers_[player]->settle(); !status) return status;
        }
        return {};
    }

private:
    struct Message {
        forkpoint::Frame frame;
        Stick stick;
    };

    forkpoint::Status deliver(forkpoint::Player to, std::chrono::nanoseconds now) {
        while (const auto message = link_.receive(to, now)) {
            if (auto status = peers_[to]->confirm_input(1 - to, message->frame, message->stick); !status) return status;
        }
        return {};
    }

    std::array<Session*, 2> peers_;
    forkpoint::SimulatedLink<Message> link_;
    std::chrono::nanoseconds now_{0};
};

}  // namespace samples
