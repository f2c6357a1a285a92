#pragma once

#include "samples/maze/match/local_match.hpp"

namespace maze {

/// Prints a line at once, also into a pipe.
void say(const std::string& line);

/// Plays as fast as it can, then prints how each peer ended.
forkpoint::Status run_headless(LocalMatch& match, const Settings& settings);

}  // namespace maze
