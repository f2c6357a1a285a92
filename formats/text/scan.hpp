#pragma once

// The one reading of a text log: from its files to passes.

#include "formats/import/log_files.hpp"
#include "formats/import/open_options.hpp"
#include "formats/text/hints.hpp"
#include "formats/text/spool.hpp"

namespace forkpoint::formats::text {

struct Scan {
    /// As for frames_key; empty for one state.
    std::string_view frames;
    bool is_hex = false;
    /// Empty unless it is a table.
    std::string columns;
    /// Whether its last line has no line end.
    bool has_open_end = false;
    /// The number of a last line that a crash cut off, and that was left out.
    std::int64_t cut_line = 0;
    /// Whether it surely breaks off: in such a line, in an indentation, or with an empty file.
    bool is_cut = false;
    std::int64_t header_lines = 0;
    /// How many lines have a frame number below 0.
    std::int64_t negative_lines = 0;
    /// The patterns to strip that match no line.
    std::vector<std::string> unused_patterns;
    Hints hints;
};

/// Throws Error for a bad pattern, for a file that is no text, and with Code::not_found if no frame is found.
Scan scan_log(const LogFiles& log, const OpenOptions& options, Spool& spool);

/// Whether a file begins with many zero bytes or other control characters.
bool is_binary(const std::filesystem::path& file);

}  // namespace forkpoint::formats::text
