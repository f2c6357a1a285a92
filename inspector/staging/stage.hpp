#pragma once

#include "inspector/compare/compare.hpp"
#include "inspector/run/run_pool.hpp"
#include "inspector/staging/script.hpp"

namespace forkpoint::analysis {

/// Has games play roles, side by side. For one thread.
class Stage {
public:
    /// It refers to the options, for their rules and their progress.
    Stage(const Games& games, const CompareOptions& options);

    /// Writes the role's script. The run keeps only hashes, unless the rules or an earlier run call for states.
    GameRun cast(const Playbook& playbook, const Role& role);
    /// Starts a run that will be asked for, as soon as a core is free.
    void expect(const GameRun& run, int repeat = 0) { pool_.expect(run, repeat); }
    /// Throws as run_game() does.
    Track result_of(GameRun run, int repeat = 0);
    /// Of two results, with no fallout.
    Comparison compare(const Track& good, const Track& bad) const;
    /// Makes all later runs keep their states if hashes cannot tell whether this game's are equal.
    void learn_from(const Track& result);
    bool judges_by_hash() const { return judges_by_hash_; }

private:
    std::chrono::seconds time_limit_;
    const CompareOptions& options_;
    bool judges_by_hash_;
    formats::TemporaryFolder folder_;
    Tracks scripts_;
    RunPool pool_;
};

/// The first state that shows a comparison's divergence, of whichever kind.
Frame parting_frame(const Comparison& comparison);

}  // namespace forkpoint::analysis
