#pragma once

#include "samples/maze/match/local_match.hpp"
#include "samples/maze/match/network_match.hpp"

namespace maze {

/// Plays as fast as it can, then prints how each peer ended.
forkpoint::Status run_headless(LocalMatch& match, const Settings& settings);

/// Plays in real time, with a status line each second, until the match is over or the user interrupts it.
forkpoint::Status run_headless(NetworkMatch& match, const Settings& settings);

}  // namespace maze
