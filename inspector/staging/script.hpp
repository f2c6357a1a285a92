#pragma once

// A script is a recording with inputs and a schedule, and no states. A game replays it like any other, so a game of
// any release can be put through a match that was never played.

#include "formats/job/variation.hpp"
#include "inspector/staging/playbook.hpp"

namespace forkpoint::analysis {

/// How one peer plays a playbook.
struct Role {
    std::string name;
    std::vector<std::string> command;
    std::vector<Player> seat;
    std::map<std::string, std::string> options;
    /// Its surroundings. The mode is not taken from here.
    formats::Variation variation{};

    // At most one of the rest is set.

    /// A track that has_whole_schedule(), whose saves, loads and passes it makes.
    std::optional<Track> schedule{};
    /// Ascending.
    std::vector<Detour> detours{};
    /// If not 0, it rolls back to every state, over at most so many ticks.
    Frame deepest_rollback = 0;
    /// Each tick runs on a guess first, which stands unless a query objects.
    bool guesses = false;
    /// It loads this state of the other peer's into a fresh process.
    std::optional<Frame> joins_at{};
};

/// Whether the track has its every step, from the game's own start to the end of the playbook, and adopts no state.
bool has_whole_schedule(const Track& track, const Playbook& playbook);

/// The rollbacks that the role makes, whichever way it names them.
std::vector<Detour> detours_of(const Role& role, const Playbook& playbook);

/// Returns the mode in which the script is to be replayed. For a role that joins, the playbook must begin there.
formats::ReplayMode write_script(const Playbook& playbook, const Role& role, detail::Origin origin,
                                 const std::filesystem::path& file);

}  // namespace forkpoint::analysis
