#pragma once

// The ways in which a scene can be made smaller. Each keeps only what still shows the bug.

#include "inspector/staging/scene.hpp"

namespace forkpoint::analysis {

/// A scene whose two peers part, and where.
struct Specimen {
    Scene scene;
    Frame frame = 0;
};

struct Cutter {
    /// The state at which the scene's peers part, if it still shows the bug.
    std::function<std::optional<Frame>(const Scene&)> shows_the_bug;
    /// A state of the good peer's. Absent if it cannot be loaded into another process.
    std::function<std::optional<StoredState>(const Scene&, Frame)> state_at;

    // Each returns whether it has cut anything.
    bool cut_the_end(Specimen& best) const;
    bool cut_rollbacks(Specimen& best) const;
    bool cut_ticks(Specimen& best) const;
    /// Starts from a stored state, where what lies before it cannot be spared.
    bool cut_the_start(Specimen& best) const;
    bool cut_input_changes(Specimen& best) const;

private:
    bool take(Specimen& best, Scene scene) const;
    /// Delta debugging, over the `count` things that `without` can leave out of a scene, in no more runs than
    /// `most_runs` gives for that count.
    bool cut_runs_of(Specimen& best, const std::function<Frame(Frame)>& most_runs,
                     const std::function<Frame(const Scene&)>& count,
                     const std::function<Scene(const Scene&, Frame first, Frame end)>& without) const;
};

}  // namespace forkpoint::analysis
