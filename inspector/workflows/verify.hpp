#pragma once

// Holds a build against itself, in a match of which it takes only the inputs, the seats and the rollbacks.

#include "inspector/workflows/checks.hpp"

namespace forkpoint::analysis {

struct VerifyOptions {
    /// Its rules and its progress count.
    CompareOptions compare;
    /// Names of checks.
    std::set<std::string> skipped{};
    /// Is asked for a new file in which to keep the runs that failed a check. Without it they are not kept.
    std::function<std::filesystem::path(std::string_view check)> place_for{};
};

/// The first check that failed.
struct Failure {
    std::string_view check;
    Scene scene;
    /// The two runs, as the peers of a match. Empty if the game did not survive the bad one.
    Tracks tracks;
    Diagnosis diagnosis;
    /// Where they are kept, if they are.
    std::filesystem::path file{};
};

struct Verification {
    std::vector<Check> checks;
    FrameRange frames;
    /// Whether the build gives the recorded states, in the fields that both have. Absent if that cannot be told.
    std::optional<bool> reproduces;
    std::string reproduction;
    std::optional<Failure> failure;
    std::vector<std::string> warnings;

    /// The worst of the checks', or `trouble` if none ran.
    CheckOutcome outcome() const;
    /// "The build disagrees with itself, in rollbacks."
    std::string sentence() const;
};

/// Throws formats::Error if the game cannot play the match at all.
Verification verify(const Tracks& tracks, const Games& games, const VerifyOptions& options = {});

}  // namespace forkpoint::analysis
