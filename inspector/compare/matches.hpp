#pragma once

// Files may hold several matches, one after the other. Each is compared, and one is shown.

#include "inspector/compare/compare.hpp"

namespace forkpoint::analysis {

enum class MatchStatus : std::uint8_t { skipped, identical, alone, trouble, diverged };

/// As in reports: "skipped", "identical", "one-track", "trouble" or "diverged".
std::string_view name_of(MatchStatus status);

struct MatchResult {
    MatchStatus status = MatchStatus::skipped;
    /// The comparison's, or why there is none.
    std::string headline;
};

MatchResult result_of(const Comparison& comparison);

/// A match that cannot be compared is `trouble`; only cancelling throws.
MatchResult compare_match(const Tracks& tracks, CompareOptions options);

/// The first that diverges, else the first that could not be compared, else the first that agrees.
std::size_t match_to_show(const std::vector<MatchResult>& results);

}  // namespace forkpoint::analysis
