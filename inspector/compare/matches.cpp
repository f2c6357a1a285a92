#include "inspector/compare/matches.hpp"

#include <algorithm>

namespace forkpoint::analysis {

std::string_view name_of(MatchStatus status) {
    constexpr std::string_view names[] = {"skipped", "identical", "one-track", "trouble", "diverged"};
    return names[static_cast<std::size_t>(status)];
}

MatchResult result_of(const Comparison& comparison) {
    return {comparison.diverged               ? MatchStatus::diverged
            : comparison.unchecked_frames > 0 ? MatchStatus::trouble
            : comparison.sides.size() == 1    ? MatchStatus::alone
                                              : MatchStatus::identical,
            comparison.headline};
}

MatchResult compare_match(const Tracks& tracks, CompareOptions options) {
    options.frame.reset();
    options.fallout_frames = 0;
    try {
        return result_of(compare(tracks, options));
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled) throw;
        return {MatchStatus::trouble, error.what()};
    }
}

std::size_t match_to_show(const std::vector<MatchResult>& results) {
    for (const MatchStatus status : {MatchStatus::diverged, MatchStatus::trouble, MatchStatus::identical}) {
        const auto found = std::ranges::find(results, status, &MatchResult::status);
        if (found != results.end()) return static_cast<std::size_t>(found - results.begin());
    }
    return 0;
}

}  // namespace forkpoint::analysis
