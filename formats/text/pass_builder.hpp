#pragma once

// Sorts the lines of a log into passes.

#include "formats/import/log_files.hpp"
#include "formats/text/spool.hpp"

namespace forkpoint::formats::text {

class PassBuilder {
public:
    PassBuilder(Spool& spool, bool has_rollbacks) : spool_(spool), has_rollbacks_(has_rollbacks) {}

    /// The lines that follow are of another file, and of no frame yet.
    void begin_file(std::string name);
    /// They are of no frame.
    void leave_frames();
    /// They are of this frame, and begin a pass.
    void begin_pass(FrameNumber number, std::string_view spelling);
    /// They have no frames, and go into parts of a bounded size.
    void begin_parts();

    /// `lines` is what a line of the log has become: several for a row of a table, and none if it was stripped away.
    void add(std::string_view lines, std::int64_t number);
    /// The same for one that has a frame number. Throws Error if that is none.
    void add_marked(std::string_view spelling, std::string_view raw, std::string_view lines, std::int64_t number);
    /// The log's header has come again.
    void note_header() { saw_header_ = true; }
    /// Whether a line without a line end is what a crash left of one with a frame number.
    bool is_cut_marker(std::string_view raw, std::optional<std::string_view> spelling) const;
    void finish();

    bool is_hex() const { return is_hex_; }
    bool has_frames() const { return first_digits_.has_value(); }
    /// How many lines of later matches' headers were left out.
    std::int64_t header_lines() const { return header_lines_; }

private:
    struct Marker {
        FrameNumber number;
        std::string spelling;
    };

    void append(std::string_view lines, std::int64_t number);
    void end_pass();
    /// Takes a later match's header off the end of the pass.
    bool drop_header();
    void settle_bare_marker();

    Spool& spool_;
    bool has_rollbacks_;
    bool is_open_ = false;
    bool in_parts_ = false;
    bool is_hex_ = false;
    Pass pass_;
    Places places_;
    std::string lines_;
    /// Those of the pass before, in a log with a header.
    std::string earlier_lines_;
    /// The first of the pass that had a frame number.
    std::string opener_;
    /// The line that last began a pass, as the log has it.
    std::string last_marker_;
    /// One that was stripped away. It heads the lines that follow, unless they have numbers of their own.
    std::optional<Marker> bare_marker_;
    bool markers_have_content_ = false;
    std::optional<std::uint64_t> first_digits_;
    /// The name of the log's first line, if that is of no frame.
    std::string header_name_;
    bool saw_header_ = false;
    std::int64_t header_lines_ = 0;
};

}  // namespace forkpoint::formats::text
