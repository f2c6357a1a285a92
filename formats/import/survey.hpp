#pragma once

#include "formats/import/line_parser.hpp"

namespace forkpoint::formats {

/// What a first reading of a match finds out, so that the second can write each frame at once and hold none back:
/// which entries are replaced by later ones, and which frames are still guesses at the end.
struct MatchSurvey {
    /// An entry whose frame had come before.
    struct Return {
        std::int64_t position = 0;
        Frame frame = 0;
    };

    /// A match that has none of its own shares that of the one before.
    std::shared_ptr<const LogHeader> header;
    /// Of the match's last entry that is whole. A game may have appended more since.
    std::int64_t last_position = 0;
    /// Ascending by position and by frame: a return that a later one undercuts decides nothing.
    std::vector<Return> returns;
    /// Ascending runs of positions, inclusive: frames after a counter wrapped, from which a rollback came back.
    std::vector<std::pair<std::int64_t, std::int64_t>> undone;
    /// Ascending: entries that only add the checksum to an earlier frame, as a game does once that is confirmed.
    std::vector<std::int64_t> late_checksums;
    Frame last_frame = -1;
    /// Negative if no frame is final.
    Frame last_final = -1;
    /// How many frames the game runs ahead of its final ones.
    Frame window = 0;
    bool has_states = false;
    bool has_records = false;

    /// Whether no later entry replaces or discards this one.
    bool stands(std::int64_t position, Frame frame) const;
    bool is_undone(std::int64_t position) const;
};

struct Survey {
    /// Each has a frame.
    std::vector<MatchSurvey> matches;
    bool cut_off = false;
    std::vector<std::string> warnings;
};

/// The first reading of a log. Throws Error, with the line, if an entry is malformed or none has a frame.
Survey survey_log(LineParser& parser, const Progress& progress);

}  // namespace forkpoint::formats
