#include <fmt/format.h>

#include "inspector/report/blame_tables.hpp"

namespace forkpoint::analysis::report {
namespace {

bool is_alphanumeric(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Text that no Markdown dialect takes for markup, HTML or a link.
std::string markdown_text(std::string_view raw) {
    const std::string text = printable(raw);
    std::string out;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        const std::string_view before = std::string_view(text).substr(0, i);
        const bool begins_link = (c == ':' && text.compare(i, 3, "://") == 0) || (c == '.' && before.ends_with("www"));
        const bool begins_block = std::string_view("-+=.) ").find(c) != std::string_view::npos &&
                                  before.find_first_not_of("0123456789") == std::string_view::npos &&
                                  (i == 0 || c == '.' || c == ')');
        if (c == '<' || c == '>' || c == '&') {
            out += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
        } else if (c == '|' || c == '@' || begins_link || begins_block) {
            out += fmt::format("&#{};", static_cast<int>(c));
        } else {
            const bool inside_word = c == '_' && i > 0 && is_alphanumeric(text[i - 1]) && is_alphanumeric(text[i + 1]);
            if (std::string_view("\\`*_[]~#!$").find(c) != std::string_view::npos && !inside_word) out += '\\';
            out += c;
        }
    }
    return out;
}

std::string markdown_toned(std::string_view text, Tone tone) {
    // Dialects disagree about these characters inside a code span in a table.
    const bool spannable = !text.empty() && text.find_first_of("`|<>") == std::string_view::npos;
    return tone == Tone::code && spannable ? '`' + printable(text) + '`' : markdown_text(text);
}

std::string markdown_headline(const std::string& line, const Verdict& verdict) {
    std::string out;
    for (const Cell& span : spans_of(line, verdict)) {
        // The comma stands for what went before: text in the middle of a line begins no block.
        out += span.tone == Tone::code || out.empty() ? markdown_toned(span.text, span.tone)
                                                      : markdown_text(',' + span.text).substr(1);
    }
    return out;
}

/// No line of it can end the block, as each begins with a mark or a number and holds no line end.
void append_listing(std::string& out, const Table& table) {
    out += "\n```\n";
    for (const Row& row : table.rows) {
        const Cell& code = row.cells[1];
        out += fmt::format("{}{:>5} | {}{}\n", row.pivotal ? '>' : ' ', row.cells[0].text, printable(code.text),
                           code.aside.empty() ? "" : "  <- " + printable(code.aside));
    }
    out += "```\n";
}

void append_grid(std::string& out, const Table& table) {
    const bool signs = table.has_signs();
    out += signs ? "\n| |" : "\n|";
    for (const std::string& title : table.header) out += fmt::format(" {} |", markdown_text(title));
    out += signs ? "\n|---|" : "\n|";
    for (std::size_t i = 0; i < table.header.size(); ++i) out += "---|";
    out += '\n';
    for (const Row& row : table.rows) {
        out += signs ? fmt::format("| {}{} |", row.pivotal ? "▶" : "", row.differs ? "≠" : "") : "|";
        for (const Cell& cell : row.cells) {
            out += fmt::format(" {}{} |", markdown_toned(cell.text, cell.tone),
                               cell.aside.empty() ? "" : " (" + markdown_text(cell.aside) + ")");
        }
        out += '\n';
    }
}

void append_table(std::string& out, const Table& table) {
    if (table.empty()) return;
    out += fmt::format("\n## {}\n", markdown_text(table.title));
    if (!table.rows.empty()) table.is_listing ? append_listing(out, table) : append_grid(out, table);
    if (!table.note.empty()) out += fmt::format("\n{}\n", markdown_text(table.note));
}

void append_list(std::string& out, std::string_view title, const std::vector<std::string>& items) {
    if (!items.empty()) out += fmt::format("\n## {}\n\n", title);
    for (const std::string& item : items) out += fmt::format("- {}\n", markdown_text(item));
}

void append_advice(std::string& out, const Comparison& comparison) {
    for (const Fact& advice : advice_of(comparison))
        out += fmt::format("\n## {}\n\n{}\n", advice.label, markdown_text(advice.text));
}

std::string markdown_opening(const Tracks& tracks, const Comparison& comparison, const ReportContext& context,
                             std::span<const Table> listings, std::size_t most_rows) {
    const Verdict& verdict = comparison.verdict;
    constexpr std::string_view findings[] = {"diverged", "no difference found", "identical"};
    const std::vector<std::string> headline = headline_lines(comparison);
    std::string out =
        fmt::format("# Forkpoint report: {}\n\n**{}**\n", findings[static_cast<std::size_t>(standing_of(comparison))],
                    markdown_headline(headline.front(), verdict));
    if (headline.size() > 1) out += '\n' + markdown_headline(headline.back(), verdict) + '\n';
    for (const std::string& remark : remarks_of(tracks, comparison, context)) out += '\n' + remark + '\n';
    out += '\n';
    for (const Fact& fact : facts_of(tracks, comparison))
        out += fmt::format("- **{}:** {}\n", fact.label, markdown_toned(fact.text, fact.tone));
    for (const Table& table : blame_tables(comparison, listings, most_rows)) append_table(out, table);
    return out;
}

}  // namespace

std::string render_markdown_verdict(const Tracks& tracks, const Comparison& comparison, const ReportContext& context,
                                    std::span<const Table> listings) {
    constexpr std::size_t most_rows = 8;
    std::string out = markdown_opening(tracks, comparison, context, listings, most_rows);
    append_table(out, experiments_grid(comparison));
    append_table(out, fields_table(comparison, most_rows));
    append_advice(out, comparison);
    append_list(out, "Warnings", comparison.warnings);
    return out;
}

std::string render_markdown(const Tracks& tracks, const Comparison& comparison, const ReportContext& context,
                            std::span<const Table> listings, const Sharing& sharing) {
    const Verdict& verdict = comparison.verdict;
    std::string out = markdown_opening(tracks, comparison, context, listings, most_report_rows);
    append_table(out, fields_table(comparison, most_report_rows));
    append_list(out, "Evidence", evidence_of(verdict));
    append_advice(out, comparison);
    append_list(out, "Warnings", comparison.warnings);
    append_table(out, matches_table(context, most_report_rows));
    for (const Table& table : detail_tables(tracks, comparison, sharing)) append_table(out, table);
    return out;
}

}  // namespace forkpoint::analysis::report
