#pragma once

// What a match leaves when its states are taken away. Any build of the game can play it again.

#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

/// What one pass is given.
struct Turn {
    detail::Inputs inputs;
    Bytes context;
};

/// A state for a fresh process to load.
struct StoredState {
    detail::SchemaPtr schema;
    Bytes state;
    Bytes unmapped;
};

struct Playbook {
    /// Of the peer whose match it is.
    detail::TrackInfo info;
    /// The first state. It is the game's own start unless there is a `start`.
    Frame first = 0;
    std::optional<StoredState> start;
    /// The confirmed inputs of each tick from `first` on.
    std::vector<Turn> turns;

    Frame last() const { return first + std::ssize(turns); }
    const Turn& turn(Frame tick) const { return turns.at(static_cast<std::size_t>(tick - first)); }
    /// The match up to a state.
    Playbook until(Frame frame) const;
    /// The match from a state on, for a process that loads it.
    Playbook joined_at(Frame frame, StoredState state) const;
};

/// A rollback, seen from the state that it loads: passes run from there, and are thrown away.
struct Detour {
    Frame frame = 0;
    std::vector<Turn> turns;
};

/// Whether the track is what a player's game did, and no replay of it.
bool is_played(const Track& track);

/// The track's match, for as long as it or another peer has every input. It starts at frame 0 if it can, and otherwise
/// at the first stored state; with `from`, at that state. Throws formats::Error if there is not one tick to play.
Playbook playbook_of(const Tracks& tracks, std::size_t track, Frame from = 0);

/// The track's rollbacks to the states in the range, ascending.
std::vector<Detour> detours_of(const Track& track, FrameRange range);

/// Absent if the track does not hold it.
std::optional<StoredState> stored_state(const Track& track, Frame frame);

/// The ticks in which some player's input is not that of the tick before, each with that player.
std::vector<std::pair<Frame, Player>> input_changes_of(const Playbook& playbook);

}  // namespace forkpoint::analysis
