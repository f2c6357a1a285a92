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

    /// Writes the role's script. The run keeps only hashes, unless the rules call for states.
    GameRun cast(const Playbook& playbook, const Role& role);
    /// Starts a run that will be asked for, as soon as a core is free.
    void expect(const GameRun& run, int repeat = 0) { pool_.expect(run, repeat); }
    /// Throws as run_game() does.
    Track result_of(GameRun run, int repeat = 0);
    /// Of two results, with no fallout.
    Comparison compare(const Track& good, const Track& bad) const;
    /// Notes whether the game has a list whose order means nothing. Equal states may then have other hashes.
    void learn_from(const Track& result);
    bool hashes_may_mislead() const { return hashes_may_mislead_; }

private:
    std::chrono::seconds time_limit_;
    const CompareOptions& options_;
    bool hashes_may_mislead_ = false;
    formats::TemporaryFolder folder_;
    Tracks scripts_;
    RunPool pool_;
};

/// The first state that shows a comparison's divergence, of whichever kind.
Frame parting_frame(const Comparison& comparison);

}  // namespace forkpoint::analysis
