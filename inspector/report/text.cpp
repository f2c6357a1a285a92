// The report for a terminal: the answer first, and short enough to take in at once.

#include <fmt/format.h>

#include <algorithm>

#include "inspector/report/document.hpp"
#include "inspector/report/report.hpp"

namespace forkpoint::analysis::report {
namespace {

constexpr std::size_t terminal_fields = 10;
constexpr std::size_t terminal_fallout = 4;
constexpr std::size_t terminal_fallout_row = 88;
/// A wider table is written with a line for each cell.
constexpr std::size_t terminal_width = 118;
constexpr std::ptrdiff_t screen_lines = 40;

constexpr std::string_view bold_style = "1";
constexpr std::string_view faint_style = "2";
constexpr std::string_view bad_style = "1;31";
constexpr std::string_view good_style = "1;32";
constexpr std::string_view warning_style = "33";
constexpr std::string_view code_style = "36";

/// Close enough for lining up columns: one for each code point.
std::size_t columns_of(std::string_view utf8) {
    return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string text_of_cell(const Cell& cell) {
    return printable(cell.aside.empty() ? cell.text : fmt::format("{} ({})", cell.text, cell.aside));
}

/// Whether two files have the same name, which then does not tell whose each is.
bool has_namesakes(const Tracks& tracks) {
    std::map<std::filesystem::path, std::filesystem::path> files;
    return std::ranges::any_of(tracks, [&](const Track& track) {
        return files.try_emplace(track.source().filename(), track.source()).first->second != track.source();
    });
}

class TextPage {
public:
    explicit TextPage(bool coloured) : coloured_(coloured) {}

    std::ptrdiff_t lines() const { return std::count(out_.begin(), out_.end(), '\n'); }
    std::string take() { return std::move(out_); }

    void line(std::string_view text, std::string_view style = {}) { out_ += styled(printable(text), style) + '\n'; }

    void heading(std::string_view title) {
        out_ += '\n';
        line(title, bold_style);
    }

    void facts(const std::vector<Fact>& facts) {
        if (facts.empty()) return;
        std::size_t width = 0;
        for (const Fact& fact : facts) width = std::max(width, fact.label.size());
        out_ += '\n';
        for (const Fact& fact : facts) {
            out_ += styled(fmt::format("{:{}}  ", fact.label, width), bold_style);
            line(fact.text, fact.tone == Tone::code ? code_style : "");
        }
    }

    void table(const Table& table) {
        if (table.empty()) return;
        heading(table.title);
        std::vector<std::vector<std::string>> lines(1);
        for (const std::string& title : table.header) lines[0].push_back(printable(title));
        for (const Row& row : table.rows) {
            std::transform(row.cells.begin(), row.cells.end(), std::back_inserter(lines.emplace_back()), text_of_cell);
        }
        if (!table.rows.empty()) grid(lines);
        if (!table.note.empty()) line("  " + table.note, faint_style);
    }

private:
    std::string styled(const std::string& text, std::string_view style) const {
        return coloured_ && !style.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
    }

    static std::string padded(const std::string& text, std::size_t width) {
        return text + std::string(width - std::min(width, columns_of(text)), ' ');
    }

    /// The first line is the header.
    void grid(const std::vector<std::vector<std::string>>& lines) {
        std::vector<std::size_t> widths(lines[0].size());
        std::size_t total = 0;
        for (std::size_t column = 0; column < widths.size(); ++column) {
            for (const auto& cells : lines) widths[column] = std::max(widths[column], columns_of(cells[column]));
            total += 2 + widths[column];
        }
        if (total > terminal_width && widths.size() > 2) return stack(lines);
        widths.back() = 0;
        for (std::size_t row = 0; row < lines.size(); ++row) {
            for (std::size_t column = 0; column < widths.size(); ++column) {
                out_ += "  " + styled(padded(lines[row][column], widths[column]), row == 0      ? faint_style
                                                                                  : column == 0 ? code_style
                                                                                                : "");
            }
            out_ += '\n';
        }
    }

    void stack(const std::vector<std::vector<std::string>>& lines) {
        const std::vector<std::string>& header = lines[0];
        std::size_t width = 0;
        for (std::size_t column = 1; column < header.size(); ++column)
            width = std::max(width, columns_of(header[column]));
        for (const auto& cells : std::span(lines).subspan(1)) {
            out_ += "  " + styled(cells[0], code_style) + '\n';
            for (std::size_t column = 1; column < header.size(); ++column) {
                out_ += fmt::format("    {}  {}\n", styled(padded(header[column], width), faint_style), cells[column]);
            }
        }
    }

    bool coloured_;
    std::string out_;
};

}  // namespace

std::string render_text(const Tracks& tracks, const Comparison& comparison, const ReportContext& context,
                        bool coloured) {
    const Verdict& verdict = comparison.verdict;
    TextPage page(coloured);
    constexpr std::string_view styles[] = {bad_style, bold_style, good_style};
    const std::string_view headline_style = styles[static_cast<std::size_t>(standing_of(comparison))];
    page.line(comparison.headline, headline_style);
    if (const std::string remark = checksum_remark(tracks, comparison); !remark.empty()) page.line(remark);
    if (const std::string remark = match_remark(context); !remark.empty()) page.line(remark);
    page.table(fields_table(comparison, terminal_fields));
    page.facts(comparison.diverged ? facts_of(tracks, comparison) : rule_facts(comparison.rules));
    if (comparison.diverged && has_namesakes(tracks)) page.table(owners_table(tracks, true));
    page.table(matches_table(context, terminal_fields));
    if (!verdict.findings.empty()) page.heading("Evidence");
    for (const std::string& evidence : evidence_of(verdict)) page.line("  - " + evidence);
    if (!verdict.experiments.empty()) page.heading("Experiments");
    for (const Experiment& run : verdict.experiments) {
        page.line(fmt::format("  - {}, {}: {}", run.track, run.name, run.outcome));
        if (!run.command.empty()) page.line("      " + run.command, faint_style);
    }
    if (!comparison.fallout.empty()) page.table(fallout_table(comparison, terminal_fallout, terminal_fallout_row));
    page.table(schema_table(comparison, terminal_fields));
    for (const Fact& advice : advice_of(comparison)) {
        page.heading(advice.label);
        page.line("  " + advice.text);
    }
    if (!comparison.warnings.empty()) page.heading("Warnings");
    for (const std::string& warning : comparison.warnings) page.line("  - " + warning, warning_style);
    // The answer must not have scrolled out of sight.
    if (page.lines() > screen_lines) {
        page.line("");
        page.line(comparison.headline, headline_style);
    }
    return page.take();
}

}  // namespace forkpoint::analysis::report
