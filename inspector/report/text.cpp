// The report for a terminal: the answer first, and short enough to take in at once.

#include <fmt/format.h>

#include <algorithm>

#include "inspector/report/blame_tables.hpp"
#include "inspector/report/text_page.hpp"

namespace forkpoint::analysis::report {
namespace {

constexpr std::size_t terminal_rows = 10;
constexpr std::size_t terminal_fallout = 4;
constexpr std::size_t terminal_fallout_row = 88;
constexpr std::ptrdiff_t screen_lines = 40;

/// Whether two files have the same name, which then does not tell whose each is.
bool has_namesakes(const Tracks& tracks) {
    std::map<std::filesystem::path, std::filesystem::path> files;
    return std::ranges::any_of(tracks, [&](const Track& track) {
        return files.try_emplace(track.source().filename(), track.source()).first->second != track.source();
    });
}

void write_headline(TextPage& page, const Comparison& comparison) {
    constexpr std::string_view styles[] = {bad_style, bold_style, good_style};
    const std::vector<std::string> lines = headline_lines(comparison);
    page.prose("", lines.front(), styles[static_cast<std::size_t>(standing_of(comparison))]);
    if (lines.size() > 1) page.prose("", lines.back(), bold_style);
}

}  // namespace

std::string render_text(const Tracks& tracks, const Comparison& comparison, const ReportContext& context,
                        std::span<const Table> listings, bool coloured) {
    const Verdict& verdict = comparison.verdict;
    TextPage page(coloured, context.columns);
    write_headline(page, comparison);
    for (const std::string& remark : remarks_of(tracks, comparison, context)) page.prose("", remark);
    page.table(fields_table(comparison, terminal_rows));
    page.facts(comparison.diverged ? facts_of(tracks, comparison)
                                   : rule_facts(tracks.front().info(), comparison.rules));
    for (const Table& table : blame_tables(comparison, listings, terminal_rows)) page.table(table);
    if (comparison.diverged && has_namesakes(tracks)) page.table(owners_table(tracks, true));
    page.table(matches_table(context, terminal_rows));
    if (!verdict.findings.empty()) page.heading("Evidence");
    for (const std::string& evidence : evidence_of(verdict)) page.prose("  - ", evidence);
    // On a screen, the commands would push a traced line's source and stack far out of sight.
    const bool with_commands = context.columns == 0 || !verdict.location || verdict.location->how == How::record;
    if (!verdict.experiments.empty())
        page.heading(with_commands ? "Experiments" : "Experiments (--json and `forkpoint report` have their commands)");
    for (const Experiment& run : verdict.experiments) {
        page.prose("  - ", fmt::format("{}, {}: {}", run.track, run.name, run.outcome));
        if (with_commands && !run.command.empty()) page.line("      " + run.command, faint_style);
    }
    if (!comparison.fallout.empty()) page.table(fallout_table(comparison, terminal_fallout, terminal_fallout_row));
    page.table(schema_table(comparison, terminal_rows));
    for (const Fact& advice : advice_of(comparison)) {
        page.heading(advice.label);
        // After experiments, the next step tends to end in a command, and for text logs in options.
        const bool suggests = comparison.text && !comparison.text->suggestions.empty();
        const bool stays_whole = advice.text == verdict.next_step && (!verdict.experiments.empty() || suggests);
        stays_whole ? page.line("  " + advice.text) : page.prose("  ", advice.text);
    }
    if (!comparison.warnings.empty()) page.heading("Warnings");
    for (const std::string& warning : comparison.warnings) page.prose("  - ", warning, warning_style);
    // The answer must not have scrolled out of sight.
    if (page.lines() > screen_lines) {
        page.line("");
        write_headline(page, comparison);
    }
    return page.take();
}

}  // namespace forkpoint::analysis::report
