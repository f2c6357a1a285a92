#include <fmt/core.h>

#include "inspector/analysis/report/document.hpp"
#include "inspector/analysis/report/report.hpp"

namespace forkpoint::analysis::report {
namespace {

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
            if (std::string_view("\\`*_[]~#!$").find(c) != std::string_view::npos) out += '\\';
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

void append_table(std::string& out, const Table& table) {
    out += fmt::format("\n## {}\n", markdown_text(table.title));
    if (!table.rows.empty()) {
        out += "\n| |";
        for (const std::string& title : table.header) out += fmt::format(" {} |", markdown_text(title));
        out += "\n|---|";
        for (std::size_t i = 0; i < table.header.size(); ++i) out += "---|";
        out += '\n';
    }
    for (const Row& row : table.rows) {
        out += fmt::format("| {}{} |", row.pivotal ? "▶" : "", row.differs ? "≠" : "");
        for (const Cell& cell : row.cells) {
            out += fmt::format(" {}{} |", markdown_toned(cell.text, cell.tone),
                               cell.aside.empty() ? "" : " (" + markdown_text(cell.aside) + ")");
        }
        out += '\n';
    }
    if (!table.note.empty()) out += fmt::format("\n{}\n", markdown_text(table.note));
}

void append_list(std::string& out, std::string_view title, const std::vector<std::string>& items) {
    if (!items.empty()) out += fmt::format("\n## {}\n\n", title);
    for (const std::string& item : items) out += fmt::format("- {}\n", markdown_text(item));
}

}  // namespace

std::string render_markdown(const Tracks& tracks, const Comparison& comparison) {
    const Verdict& verdict = comparison.verdict;
    std::string out = fmt::format("# Forkpoint report: {}\n\n**{}**\n", comparison.diverged ? "diverged" : "identical",
                                  markdown_text(comparison.headline));
    if (const std::string remark = checksum_remark(tracks, comparison); !remark.empty()) out += '\n' + remark + '\n';
    out += '\n';
    for (const Fact& fact : facts_of(comparison))
        out += fmt::format("- **{}:** {}\n", fact.label, markdown_toned(fact.text, fact.tone));
    append_list(out, "Evidence", verdict.evidence);
    if (const std::string_view fix = usual_fix(verdict.cause); !fix.empty())
        out += fmt::format("\n## Usual fix\n\n{}\n", markdown_text(fix));
    if (!verdict.next_step.empty()) out += fmt::format("\n## Next step\n\n{}\n", markdown_text(verdict.next_step));
    append_list(out, "Warnings", comparison.warnings);
    for (const Table& table : all_tables(tracks, comparison)) append_table(out, table);
    return out;
}

}  // namespace forkpoint::analysis::report
