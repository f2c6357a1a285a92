#pragma once

// What a track of text says about itself. docs/format.md specifies it.

#include <array>
#include <forkpoint/detail/record.hpp>

namespace forkpoint::formats::text {

// Entries of its environment.
/// The options that it was read with, as for a shell.
inline constexpr const char* read_with_key = "read_with";
/// Where its frames come from: one of the next three. Absent if it is one state.
inline constexpr const char* frames_key = "log_frames";
inline constexpr std::string_view frames_by_line = "lines";
inline constexpr std::string_view frames_by_file = "files";
/// It has no frames, and is too long for one state.
inline constexpr std::string_view frames_by_size = "parts";
/// If its lines were made from the rows of a table: the columns.
inline constexpr const char* table_key = "log_table";
/// Present if its last line has no line end.
inline constexpr const char* open_end_key = "log_open_end";
/// Present if it surely breaks off.
inline constexpr const char* cut_key = "log_cut";
/// Present if its frame numbers were read as hex.
inline constexpr const char* hex_key = "log_hex";
/// Present if most of its lines were dropped as re-simulated.
inline constexpr const char* mostly_dropped_key = "log_mostly_dropped";
/// With an option's name after it: a value that seems to fit the log.
inline constexpr std::string_view try_key = "log_try_";
inline constexpr std::array own_keys{frames_key, table_key, open_end_key, cut_key, hex_key, mostly_dropped_key};

/// The kind of a note that tells of lines that were left out, and that may hide a difference.
inline constexpr const char* dropped_note = "dropped";
/// That of one whose text is a pattern to strip that matches no line.
inline constexpr const char* unused_note = "unused-pattern";

/// Where the lines of a state stood in the log. A frame's `unmapped` holds it.
struct Places {
    /// The frame's number as the log spells it.
    std::string spelling{};
    /// Set in a folder of files.
    std::string file{};
    /// For each line, from 1.
    std::vector<std::int64_t> numbers{};

    void write(Bytes& out) const;
    /// What cannot be read is left out.
    static Places read(ByteView bytes);
};

/// The state that holds these lines.
Bytes state_of_lines(std::string_view lines);

}  // namespace forkpoint::formats::text
