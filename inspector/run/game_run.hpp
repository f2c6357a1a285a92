#pragma once

#include "inspector/diagnosis/diagnosis.hpp"

namespace forkpoint::analysis {

/// One run of a game on one track.
struct GameRun {
    std::size_t track = 0;
    std::vector<std::string> command;
    std::chrono::seconds time_limit{};
    ReplayOptions options;
    /// Where states and in-tick records are wanted, if not everywhere.
    std::optional<FrameRange> detail;
    /// As ReplayJob has it.
    std::optional<Frame> schedule_until;
};

/// The replay, in a temporary file that lives as long as the track. Throws formats::Error: Code::not_found if the
/// recordings lack what the mode needs, Code::timed_out if the game hangs, and others if it fails or does not fit.
Track run_game(const Tracks& tracks, const GameRun& run);

}  // namespace forkpoint::analysis
