#include "inspector/report/text_page.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace forkpoint::analysis::report {
namespace {

/// A table that is wider than the terminal, or than this where there is none, is written with a line for each cell.
constexpr std::size_t usual_width = 118;

/// Close enough for lining up columns: one for each code point.
std::size_t columns_of(std::string_view utf8) {
    return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string padded(const std::string& text, std::size_t width) {
    return text + std::string(width - std::min(width, columns_of(text)), ' ');
}

std::string text_of_cell(const Cell& cell) {
    return printable(cell.aside.empty() ? cell.text : fmt::format("{} ({})", cell.text, cell.aside));
}

}  // namespace

std::ptrdiff_t TextPage::lines() const {
    return std::ranges::count(out_, '\n');
}

void TextPage::line(std::string_view text, std::string_view style) {
    out_ += styled(printable(text), style) + '\n';
}

void TextPage::prose(std::string_view lead, std::string_view text, std::string_view style) {
    const std::string whole = printable(text);
    std::string row(lead);
    for (std::size_t at = 0; at < whole.size();) {
        const std::size_t end = std::min(whole.find(' ', at + 1), whole.size());
        const std::string_view word = std::string_view(whole).substr(at, end - at);
        if (at > 0 && columns_ > 0 && columns_of(row) + columns_of(word) > columns_) {
            out_ += styled(row, style) + '\n';
            row.assign(lead.size(), ' ').append(word.substr(1));
        } else {
            row += word;
        }
        at = end;
    }
    out_ += styled(row, style) + '\n';
}

void TextPage::heading(std::string_view title) {
    out_ += '\n';
    line(title, bold_style);
}

void TextPage::facts(const std::vector<Fact>& facts) {
    if (facts.empty()) return;
    std::size_t width = 0;
    for (const Fact& fact : facts) width = std::max(width, fact.label.size());
    out_ += '\n';
    for (const Fact& fact : facts) {
        out_ += styled(fmt::format("{:{}}  ", fact.label, width), bold_style);
        line(fact.text, fact.tone == Tone::code ? code_style : "");
    }
}

void TextPage::table(const Table& table) {
    if (table.empty()) return;
    heading(table.title);
    if (table.is_listing) {
        listing(table);
    } else if (!table.rows.empty()) {
        Lines lines(1);
        for (const std::string& title : table.header) lines[0].push_back(printable(title));
        for (const Row& row : table.rows)
            std::ranges::transform(row.cells, std::back_inserter(lines.emplace_back()), text_of_cell);
        grid(lines);
    }
    if (!table.note.empty()) prose("  ", table.note, table.is_listing ? warning_style : faint_style);
}

std::string TextPage::styled(const std::string& text, std::string_view style) const {
    return coloured_ && !style.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
}

void TextPage::grid(const Lines& lines) {
    std::vector<std::size_t> widths(lines[0].size());
    std::size_t total = 0;
    for (std::size_t column = 0; column < widths.size(); ++column) {
        for (const auto& cells : lines) widths[column] = std::max(widths[column], columns_of(cells[column]));
        total += 2 + widths[column];
    }
    if (total > (columns_ > 0 ? columns_ : usual_width) && widths.size() > 2) return stack(lines);
    widths.back() = 0;
    for (std::size_t row = 0; row < lines.size(); ++row) {
        for (std::size_t column = 0; column < widths.size(); ++column) {
            const std::string_view style = row == 0 ? faint_style : column == 0 ? code_style : "";
            out_ += "  " + styled(padded(lines[row][column], widths[column]), style);
        }
        out_ += '\n';
    }
}

void TextPage::stack(const Lines& lines) {
    const std::vector<std::string>& header = lines[0];
    std::size_t width = 0;
    for (std::size_t column = 1; column < header.size(); ++column) width = std::max(width, columns_of(header[column]));
    for (const auto& cells : std::span(lines).subspan(1)) {
        out_ += "  " + styled(cells[0], code_style) + '\n';
        for (std::size_t column = 1; column < header.size(); ++column)
            out_ += fmt::format("    {}  {}\n", styled(padded(header[column], width), faint_style), cells[column]);
    }
}

void TextPage::listing(const Table& table) {
    const std::size_t width = table.rows.empty() ? 0 : table.rows.back().cells[0].text.size();
    for (const Row& row : table.rows) {
        const Cell& code = row.cells[1];
        const std::string margin = fmt::format("  {} {:>{}} |", row.pivotal ? '>' : ' ', row.cells[0].text, width);
        out_ += styled(margin, row.pivotal ? bold_style : faint_style);
        if (!code.text.empty()) out_ += ' ' + styled(printable(code.text), row.pivotal ? bold_style : "");
        if (!code.aside.empty()) out_ += styled("  <- " + printable(code.aside), code_style);
        out_ += '\n';
    }
}

}  // namespace forkpoint::analysis::report
