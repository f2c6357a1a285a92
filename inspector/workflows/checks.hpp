#pragma once

// The checks of `verify`. Each has the build play a match in two ways, which must come out alike.

#include <set>

#include "inspector/staging/scene.hpp"

namespace forkpoint::analysis {

/// `trouble` is a check that should have run and could not.
enum class CheckOutcome : std::uint8_t { passed, failed, skipped, trouble };
std::string_view name_of(CheckOutcome outcome);

/// In the order in which they are reported, and in which a failure is chosen to be diagnosed.
inline constexpr std::array<std::string_view, 11> check_names{"uninitialised-memory",
                                                              "address-dependent",
                                                              "clock-dependent",
                                                              "thread-dependent",
                                                              "repeat",
                                                              "rollbacks",
                                                              "seats",
                                                              "rejoin",
                                                              "rollback-every-frame",
                                                              "guesses",
                                                              "float-mode"};

struct Check {
    std::string_view name;
    CheckOutcome outcome = CheckOutcome::skipped;
    /// What was tried, what went wrong or why it was skipped.
    std::string text;
};

/// Two runs that did not come out alike.
struct Breach {
    std::string_view check;
    Scene scene;
    /// The first state that differs, and the two results. Absent, and empty, if the game did not survive the bad run.
    std::optional<Frame> frame;
    Tracks results;
};

struct CheckedMatch {
    std::vector<Check> checks;
    /// That of the first check that failed.
    std::optional<Breach> breach;
    /// The states that were computed, and the build that did so.
    FrameRange frames;
    detail::TrackInfo build;
    /// For each track whose own schedule was played, by its name: the result.
    std::map<std::string, Track> as_played;
    std::vector<std::string> warnings;
};

/// Throws formats::Error if the game cannot play the match at all.
CheckedMatch run_checks(const Tracks& tracks, const Games& games, Stage& stage, const std::set<std::string>& skipped);

}  // namespace forkpoint::analysis
