#pragma once

// Names states that were recorded as raw bytes, from the debug information of the build that made them.

#include "inspector/run/commands.hpp"

namespace forkpoint::analysis {

struct Naming {
    /// Each is `[TRACK=]PROGRAM`. Without them, the games are looked into.
    std::vector<std::string> symbols{};
    /// Empty for the one that the recordings state.
    std::string type{};
    /// For a job that needs only the inputs: if the game is another build, the recorded states are dropped.
    bool may_drop_states = false;
};

/// Replaces every such track by a named one, or none of them. Where the user has asked for that, a failure throws
/// formats::Error; otherwise it is a warning.
void name_states(Tracks& tracks, const Naming& naming, const Games& games, std::vector<std::string>& warnings,
                 const Progress& progress);

}  // namespace forkpoint::analysis
