#pragma once

// How the command line, the reports and the inspector put things into words. Text from a file passes through as it
// is: make the result printable() before it reaches a terminal.

#include <forkpoint/field_diff.hpp>

#include "formats/recording/track.hpp"
#include "inspector/model/verdict.hpp"

namespace forkpoint::analysis {

/// "samples/coin_chase/game.cpp:57"; empty for a null site.
std::string describe(const detail::Site& site);
std::string describe(const detail::SitePtr& site);
/// "ai.c:93", with no folder from outside the source root; "game+0x1a2b" for code without debug information.
std::string describe(const Location& location);
/// "ai.c:93 in pick_goal".
std::string describe_with_function(const Location& location);
/// "41" or "41-128".
std::string describe(formats::FrameRange range);
/// "41-128, 300 and 2 more".
std::string describe(std::span<const formats::FrameRange> ranges, std::size_t most = 6);
/// "frame 41" or "frames 41-128 and 300".
std::string describe_frames(std::span<const formats::FrameRange> ranges);
/// "player 1", or "shared" for shared_input.
std::string describe_player(Player player);
/// One player's input under the track's input schema: "{x: 1, y: 0}".
std::string describe(const detail::TrackInfo& track, const detail::PlayerInput& input);
/// "player 0: {x: 1, y: 0}; player 1: {x: 0, y: 0}".
std::string describe(const detail::TrackInfo& track, const detail::Inputs& inputs);
/// Why a rollback happened, with the query's line: "the query at game.cpp:31 changed its answer for player 1".
std::string describe_trigger(const formats::Rollback& rollback);
/// "rolled back 4 frames, from 44 to 40", and the trigger if it is known.
std::string describe(const formats::Rollback& rollback);
/// "frames 10-20 are missing (the queue was full)".
std::string describe(const formats::Gap& gap);

/// "confirmed", "cancelled" or "pending".
std::string_view name_of(formats::Fate fate);
/// "query", "draw", "checkpoint", "event" or "hint".
std::string_view name_of(detail::RecordKind kind);
/// "own", "relayed", "replay" or "imported".
std::string_view name_of(detail::Origin origin);
/// "unknown", "query", "roster", "adoption" or "sync-test".
std::string_view name_of(detail::LoadCause cause);
/// "value", "presence", "order" or "type".
std::string_view name_of(Change change);

/// The text, or if it is longer than `most` bytes its start and "...".
std::string abridged(std::string_view text, std::size_t most);
/// With its first letter in upper case.
std::string capitalised(std::string_view text);
/// "A", "A and B", "A, B and C".
std::string listed(std::span<const std::string> items);
/// "1 frame", "2 frames".
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace forkpoint::analysis
