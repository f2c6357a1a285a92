#pragma once

#include <filesystem>
#include <forkpoint/simulated_link.hpp>

#include "samples/maze/game/bot.hpp"
#include "samples/maze/game/rules.hpp"

namespace maze {

/// How many can play in one process.
inline constexpr int max_local_players = 4;

// How bad the simulated link can be made.
inline constexpr int worst_latency_ms = 400;
inline constexpr int worst_jitter_ms = 200;
inline constexpr int worst_loss_percent = 50;

struct NetworkSettings {
    std::string listen;  ///< Empty for any free port on every interface.
    std::string join;
    std::string room;
    std::vector<std::string> trackers;
    std::string stun;
    std::vector<std::string> turn;
    std::string key;
    bool resync = false;
    std::chrono::milliseconds timeout{5000};

    bool wanted() const { return !listen.empty() || !join.empty() || !room.empty(); }
    bool joins() const { return !join.empty() || !room.empty(); }
    bool over_webrtc() const {
        return !trackers.empty() && (trackers[0].starts_with("ws://") || trackers[0].starts_with("wss://"));
    }
};

/// What the command line asks for.
struct Settings {
    /// Over the network, how many players frame 0 waits for.
    int players = 2;
    /// How many of this process's players sit at the keyboard. The others are bots.
    int humans = 0;
    BotKind bot = BotKind::early;
    std::uint64_t seed = 1;
    Rules rules;
    bool sync_test = false;

    bool headless = false;
    /// The state at which to stop.
    std::optional<forkpoint::Frame> frames;

    /// The folder for recordings, or empty for none.
    std::filesystem::path record;
    bool light = false;
    /// Whether existing recordings may be replaced.
    bool force = false;

    /// Between the peers of one process. At 60 Hz, 66 ms is four frames.
    forkpoint::LinkOptions link{.latency = std::chrono::milliseconds(66), .resend = true};
    NetworkSettings network;
};

}  // namespace maze
