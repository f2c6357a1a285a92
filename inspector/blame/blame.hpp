#pragma once

// From two runs of a game that part in one tick, to the line and the variable. docs/blame.md has the method. This is
// all that the rest of the tools see of the tracer.

#include "inspector/run/game_run.hpp"

namespace forkpoint::blame {

using analysis::Location;

/// One run of the game.
struct Side {
    /// Makes a job that stops before each pass of the tick. It may be called many times.
    std::function<analysis::PreparedRun()> prepare;
    /// How often the run comes to the tick. The last time is the one that counts.
    int passes = 1;
    /// Of the state after the tick, if the run gives the same each time.
    std::optional<std::uint64_t> hash;
    /// Whether its other threads have a part in the result, although the tick may not wait for them.
    bool races = false;
    /// Set if its heap is the preloaded library's.
    std::optional<std::uint32_t> placement;
};

struct Case {
    Frame tick = 0;
    Side good;
    /// Absent if no run shows the fault.
    std::optional<Side> bad;
    analysis::Cause cause = analysis::Cause::undetermined;
    analysis::Mechanism mechanism = analysis::Mechanism::none;

    detail::SchemaPtr schema;
    detail::DiffOptions rules;
    /// The fields in which the desync shows after this tick, as far as they are known.
    std::vector<std::string> fields;
    /// The state before the tick; and the state after it of a peer that no run reproduces.
    std::optional<Bytes> before;
    std::optional<Bytes> peer;
    /// Whether the peers' builds are known to compute differently.
    bool wants_operations = false;

    /// For each run up to the tick, and once more for all the work on the tick.
    std::chrono::seconds time_limit{60};
    formats::Progress progress;
};

struct Answer {
    /// Its location, variables and findings.
    analysis::Verdict verdict;
    /// Whether the fields depend on what lay on the stack. The location then rests on two fills of it.
    bool reads_dead_stack = false;
    /// If its operations were wanted, and could be seen.
    std::optional<analysis::TracedTick> tick;
};

/// Climbs as far as it can. What keeps it from a rung becomes a finding. Throws formats::Error only to cancel.
Answer climb(const Case& question);

/// One store to a field.
struct Write {
    Location location;
    std::string before;
    std::string after;
};

/// The good run's stores to one value of the state, in order. Throws formats::Error.
std::vector<Write> writes_to(const Case& question, const std::string& path);

}  // namespace forkpoint::blame
