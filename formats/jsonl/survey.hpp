#pragma once

#include "formats/jsonl/header.hpp"

namespace forkpoint::formats::jsonl {

/// What a first reading of a log finds out, so that the second can write each frame at once and hold none back:
/// which lines are replaced by later ones, and which frames are still guesses at the end.
struct Survey {
    /// A line whose frame had come before.
    struct Return {
        std::int64_t line = 0;
        Frame frame = 0;
    };

    Header header;
    /// The last line that is whole. A game may have appended more since.
    std::int64_t last_line = 0;
    /// Ascending by line and by frame: a return that a later one undercuts decides nothing.
    std::vector<Return> returns;
    Frame last_frame = -1;
    /// Negative if no frame is final.
    Frame last_final = -1;
    /// How many frames the game runs ahead of its final ones.
    Frame window = 0;
    bool has_states = false;
    bool has_events = false;
    bool cut_off = false;
    std::vector<std::string> warnings;

    /// Whether no later line replaces or discards this one.
    bool stands(std::int64_t line, Frame frame) const;
};

/// Throws Error, with the line, if the file is not JSON Lines with frame numbers.
Survey survey_log(const std::filesystem::path& file, const MemberPath& frame_path, const MemberPath& state_path,
                  const Progress& progress);

}  // namespace forkpoint::formats::jsonl
