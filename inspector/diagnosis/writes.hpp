#pragma once

#include "inspector/blame/blame.hpp"
#include "inspector/compare/compare.hpp"

namespace forkpoint::analysis {

using blame::Write;

struct FieldWrites {
    /// In order. Empty if the tick did not write the field.
    std::vector<Write> writes;
    /// The field in the state before the tick, if it was there, and in the state after it.
    std::optional<std::string> before;
    std::string after;
    /// The mode of replay that was watched: the first that gives the track's own state.
    std::string mode;
    std::vector<std::string> warnings;
};

/// Who wrote the field in the tick that made state `frame` of a track. The others lend inputs. Throws formats::Error,
/// with the reason, if there is no such frame or field, or if the game cannot be replayed or traced.
FieldWrites find_writes(const Tracks& tracks, std::size_t track, const Games& games, Frame frame,
                        const std::string& path, const CompareOptions& options = {});

/// For CompareOptions::from, so that a replay need not have kept to the track through an earlier desync. 0 if there is
/// none.
Frame last_resync_before(const Tracks& tracks, Frame frame);

/// "On A, tick 40 takes hp from 9 to 8. It is written once, at game.c:31 in hit."
std::string describe(const FieldWrites& found, const std::string& track, Frame frame, const std::string& path);

}  // namespace forkpoint::analysis
