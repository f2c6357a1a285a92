#pragma once

#include "samples/coin_chase/game.hpp"
#include "samples/common/support.hpp"

namespace coin_chase {

/// What one peer saw of a match.
struct Outcome {
    struct Rollback {
        forkpoint::Frame frame = 0;
        forkpoint::Frame depth = 0;
        bool operator==(const Rollback&) const = default;
    };
    static constexpr forkpoint::Frame milestone_frames = 30;

    std::vector<Rollback> rollbacks;
    /// The final state of every 30th frame.
    std::map<forkpoint::Frame, World> milestones;
};

/// Two sessions over a link. With no latency nothing is guessed, and the match runs straight.
std::array<Outcome, 2> play_peers(const Rules& rules, forkpoint::Frame steps, const forkpoint::LinkOptions& link,
                                  const samples::Output& output = {});

/// A rollback loop with no session. On each peer the other player's input arrives 4 frames late.
std::array<Outcome, 2> play_by_hand(const Rules& rules, forkpoint::Frame steps, const samples::Output& output = {});

/// Does the replay that the arguments ask for, if there is one and its match was played by hand.
bool replay_by_hand(int argc, const char* const* argv);

}  // namespace coin_chase
