#pragma once

#include "inspector/compare/matches.hpp"
#include "inspector/views/scene_reader.hpp"

namespace forkpoint::analysis {

enum class ReportFormat : std::uint8_t { text, coloured_text, html, markdown, markdown_verdict, json };

/// By the extension: .html, .md or .json. Throws formats::Error for any other.
ReportFormat report_format_of(const std::filesystem::path& file);

/// What a report knows besides the comparison.
struct ReportContext {
    /// What each match gave, where the files hold several, and which of them the report is about.
    std::vector<MatchResult> matches;
    std::size_t shown_match = 0;
    /// The files and the games' commands as the user gave them, so that their folders can be left out.
    std::vector<std::filesystem::path> files;
    std::vector<std::vector<std::string>> games;
    bool keep_folders = false;
    /// The root of the game's source, from which lines are shown. May be empty.
    std::filesystem::path source;
    /// The terminal's width, to which text is wrapped. 0 leaves lines whole.
    std::size_t columns = 0;
    SceneSettings scene{};
};

/// "This is match 2 of the 3 that the files hold." Empty if they hold one.
std::string match_remark(const ReportContext& context);

/// Where the match desyncs again, and the --from that looks at that. Empty if it does not.
std::string later_desync_remark(const Comparison& comparison);

/// Text is for the user's own terminal. The other formats get passed around, so they hold no folders.
std::string render_report(const Tracks& tracks, const Comparison& comparison, ReportFormat format,
                          const ReportContext& context = {});

/// Whether nothing of the user's is lost by replacing the file: it is missing, empty, or an earlier report.
bool is_free_for_report(const std::filesystem::path& file);

/// Writes the report whole or not at all, and never over a file that a track came from. A file that is not free for a
/// report is replaced only with `overwrite`.
void write_report(const Tracks& tracks, const Comparison& comparison, const std::filesystem::path& file, bool overwrite,
                  const ReportContext& context = {});

/// Writes a recording that is small enough to send and still gives the same frame, fields and line.
void pack_around_divergence(const Tracks& tracks, const Comparison& comparison, const std::filesystem::path& file,
                            bool overwrite, const Progress& progress = {});

/// Text from a file, made safe for a terminal or a label: control characters and bad UTF-8 become visible escapes.
std::string printable(std::string_view text);

}  // namespace forkpoint::analysis
