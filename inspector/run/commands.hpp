#pragma once

#include "inspector/diagnosis/diagnosis.hpp"

namespace forkpoint::analysis {

/// As parse_seat() reads it.
std::string seat_text(const std::vector<Player>& seat);

/// As parse_games() reads it.
std::string command_text(const std::vector<std::string>& command);

/// The `forkpoint replay` line that makes the same run, quoted for a POSIX shell.
std::string replay_command_line(const Tracks& tracks, std::size_t track, const std::vector<std::string>& game,
                                std::chrono::seconds time_limit, const ReplayOptions& options);

}  // namespace forkpoint::analysis
