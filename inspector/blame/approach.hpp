#pragma once

#include "inspector/blame/blame.hpp"
#include "inspector/tracer/probes.hpp"

namespace forkpoint::blame {

/// A traced game, with the folder of its job.
struct TracedRun {
    analysis::PreparedRun job;
    std::unique_ptr<Tracee> game;
};

/// A run on its way to the pass in question.
class Approach {
public:
    Approach(const Side& side, std::uint64_t heap_gap);

    /// Does not wait. Returns whether the game stands before the pass.
    bool advance(const Patience& patience, const OnHit& on_hit = {});

    TracedRun run;

private:
    int passes_left_;
};

}  // namespace forkpoint::blame
