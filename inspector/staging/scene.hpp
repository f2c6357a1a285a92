#pragma once

// Two peers that play one playbook, and should agree.

#include "inspector/diagnosis/diagnosis.hpp"
#include "inspector/staging/stage.hpp"

namespace forkpoint::analysis {

struct Scene {
    Playbook playbook;
    /// It never rolls back or joins.
    Role good;
    Role bad;
};

/// The peer in its own seat, with its own options and its own build, and with no rollbacks.
Role plain_role(const Track& track, const Games& games);

/// The two runs of a proof, which must have a bad one. Throws formats::Error if its match cannot be played again.
Scene scene_of(const Proof& proof, const Tracks& tracks);

/// The good peer's result and the bad one's, with states at least in that range. Throws as
/// run_game() does.
Tracks perform(const Scene& scene, Stage& stage, FrameRange detail);

/// Writes two results as the new recording of a match that was played so.
void write_match(const Scene& scene, const Tracks& results, const std::filesystem::path& file);

/// Whether the id is that of such a match.
bool is_staged(std::string_view match_id);

/// The games that replay that recording's tracks. The limits are those of `given`.
Games games_of(const Scene& scene, const Games& given);

}  // namespace forkpoint::analysis
