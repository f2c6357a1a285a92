#pragma once

// A game that links nothing of ours and only writes JSON Lines. See docs/log-replay.md.

#include <forkpoint/detail/record.hpp>

namespace forkpoint::formats {

/// In the environment of a track that is no log, but stands for one: a replay, or a match that was staged.
inline constexpr const char* logging_game_key = "logging_game";
/// In that of a log that was read with another path than the default.
inline constexpr const char* frame_path_key = "log_frame_path";
inline constexpr const char* state_path_key = "log_state_path";
inline constexpr const char* line_prefix_key = "log_line_prefix";

inline bool is_of_a_logging_game(const detail::TrackInfo& track) {
    const detail::SchemaPtr& input = track.input_schema;
    return track.environment.contains(logging_game_key) ||
           (track.origin == detail::Origin::imported && !track.environment.contains("api") && input &&
            input->type(input->root()).kind == detail::Kind::json);
}

/// Many such games call their start frame 1.
inline bool counts_from_one(const detail::TrackInfo& track, Frame first) {
    return first == 1 && is_of_a_logging_game(track);
}

}  // namespace forkpoint::formats
