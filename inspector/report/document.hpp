#pragma once

// What the reports say, apart from how each format writes it. Nothing here is escaped yet.

#include <variant>

#include "inspector/report/sharing.hpp"

namespace forkpoint::analysis::report {

enum class Tone : std::uint8_t { plain, code, faint };

/// A place among a verdict's experiments.
enum class ExperimentIndex : std::size_t {};

/// What a text stands for, so that a window can lead there: frames, a field's path, a line of the source or a run.
using Link = std::variant<std::monostate, FrameRange, std::string, Location, ExperimentIndex>;

/// None for code without debug information.
Link link_to(const Location& location);

struct Cell {
    std::string text;
    Tone tone = Tone::plain;
    /// Said in small print after the text.
    std::string aside;
    Link link;
    /// Whether it is the one in its row that is wrong or outvoted, or an experiment in which something differed.
    bool odd = false;
    bool operator==(const Cell&) const = default;
};

struct Row {
    std::vector<Cell> cells;
    bool differs = false;
    /// The row that the verdict points at.
    bool pivotal = false;
};

struct Table {
    std::string title;
    std::vector<std::string> header;
    std::vector<Row> rows;
    /// Said below the rows, or in their place.
    std::string note;
    /// Whether the rows are lines of source, each with its number and its text. A row with no number skips some.
    bool is_listing = false;
    /// Whether it is only for looking something up, so that a page may fold it.
    bool is_reference = false;

    bool empty() const { return rows.empty() && note.empty(); }
    /// Whether any row is marked as differing or pivotal.
    bool has_signs() const;
};

struct Fact {
    std::string label;
    std::string text;
    Tone tone = Tone::plain;
    Link link;
};

/// What is said beside a field's path: "reordered", "0.0004 apart". Often empty.
std::string change_remark(const FieldDiff& diff);

/// "Identical" would claim too much where there is one track only, or where frames could not be checked.
enum class Standing : std::uint8_t { diverged, inconclusive, identical };
Standing standing_of(const Comparison& comparison);

/// Symptom, cause, mechanism, suspects, outliers, location and signature, as far as there are any.
std::vector<Fact> verdict_facts(const Comparison& comparison);
/// The usual fix and the next step, as far as there are any.
std::vector<Fact> advice_of(const Comparison& comparison);
/// The verdict's facts, the frames and the rules.
std::vector<Fact> facts_of(const Tracks& tracks, const Comparison& comparison);
/// The options that text logs were read with and the rules that the comparison was made under, one fact for each kind.
std::vector<Fact> rule_facts(const detail::TrackInfo& first, const detail::DiffOptions& rules);
/// The sentences that follow the headline: on the checksum, a later desync and the other matches.
std::vector<std::string> remarks_of(const Tracks& tracks, const Comparison& comparison, const ReportContext& context);
/// The tick around which there is something to show.
std::optional<Frame> tick_of_interest(const Comparison& comparison);

/// Each frame of note, and the ranges, with a label in the first cell and a link in each other.
Table frames_table(const Comparison& comparison, std::size_t most_ranges);
Table fields_table(const Comparison& comparison, std::size_t most_rows);
Table schema_table(const Comparison& comparison, std::size_t most_rows);
/// A row's list of paths is cut at about `most_characters`.
Table fallout_table(const Comparison& comparison, std::size_t most_rows, std::size_t most_characters);
Table experiments_table(const Comparison& comparison);
/// A row for each kind of experiment and a column for each track, with the outcomes in brief.
Table experiments_grid(const Comparison& comparison);
Table setup_table(const std::vector<std::string>& track_names, const std::vector<SetupRow>& rows);
/// Those that diverge come first if there are too many. Empty if no other match than the one shown was compared.
Table matches_table(const ReportContext& context, std::size_t most_rows);
/// Whose file is whose: name, seat, date and system.
Table owners_table(const Tracks& tracks, bool with_folders);
/// Whether the row says only when a recording began, which is no part of the setup to compare.
bool is_start_time(const SetupRow& row);

inline constexpr std::size_t most_report_rows = 100;
/// Leaves out the rows beyond `most_rows`, and says so in the note.
void cut_to(Table& table, std::size_t most_rows);
/// The tables that follow the fields and the verdict in a full report, without the empty ones.
std::vector<Table> detail_tables(const Tracks& tracks, const Comparison& comparison, const Sharing& sharing);

std::string render_text(const Tracks& tracks, const Comparison& comparison, const ReportContext& context,
                        std::span<const Table> listings, bool coloured);
std::string render_markdown(const Tracks& tracks, const Comparison& comparison, const ReportContext& context,
                            std::span<const Table> listings, const Sharing& sharing);
/// The start of that, short enough for a ticket or a chat.
std::string render_markdown_verdict(const Tracks& tracks, const Comparison& comparison, const ReportContext& context,
                                    std::span<const Table> listings);
std::string render_json(const Tracks& tracks, const Comparison& comparison, const ReportContext& context);
std::string render_html(const Tracks& tracks, const Comparison& comparison, const ReportContext& context,
                        std::span<const Table> listings, const Sharing& sharing);

}  // namespace forkpoint::analysis::report
