#pragma once

// The window as the rest of the program sees it: without Qt.

#include "samples/maze/match/match.hpp"

namespace maze {

/// Fails in a build without the window, and where there is no display.
forkpoint::Status can_open_window();

/// Plays until the window is closed. Returns the failure that stopped the match, if one did.
forkpoint::Status run_window(Match& match, const Settings& settings);

}  // namespace maze
