#pragma once

#include "samples/maze/match/local_match.hpp"

namespace maze {

/// Plays as fast as it can, then prints how each peer ended.
forkpoint::Status run_headless(LocalMatch& match, const Settings& settings);

}  // namespace maze
