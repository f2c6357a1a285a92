#pragma once

// Cuts a failing match down to what its bug needs.

#include "inspector/compare/compare.hpp"
#include "inspector/run/commands.hpp"

namespace forkpoint::analysis {

struct MatchSize {
    /// The ticks of the longest track.
    std::int64_t frames = 0;
    /// Of all peers together.
    std::int64_t rollbacks = 0;
    /// In the longest track, how often a player's confirmed input is not that of the tick before.
    std::int64_t input_changes = 0;
};

MatchSize size_of(const Tracks& tracks);

struct ShrinkOptions {
    /// Cancelling through its progress ends the search, and is no error once there is a result.
    CompareOptions compare;
    /// Is called with each recording that is smaller than the last and has the same signature. The file lasts for the
    /// call.
    std::function<void(const std::filesystem::path&)> keep;
};

struct Shrunk {
    std::string signature;
    /// Of the result.
    std::string headline;
    MatchSize before;
    MatchSize after;
    /// Whether the search was cancelled before it had tried all.
    bool stopped = false;
    std::vector<std::string> warnings;
};

/// The bug is the one that a diagnosis shows in the match, or else the first that verify() finds. Throws
/// formats::Error if there is none.
Shrunk shrink(const Tracks& tracks, const Games& games, const ShrinkOptions& options);

}  // namespace forkpoint::analysis
