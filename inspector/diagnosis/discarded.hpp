#pragma once

#include "inspector/run/game_run.hpp"

namespace forkpoint::analysis {

/// The state that a pass made, counted from 0, which a rollback then threw away and no recording holds. The track is
/// replayed as played up to that moment. The state's schema is the result's. Throws formats::Error if there is no such
/// pass, or if the game does not give the track's own states on the way.
Track replay_to_discarded_pass(const Track& track, const Games& games, Frame tick, std::size_t pass,
                               const Progress& progress = {});

}  // namespace forkpoint::analysis
