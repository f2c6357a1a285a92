#include "formats/text/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/state/words.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/import/line_reader.hpp"

namespace forkpoint::formats::text {
namespace {

constexpr std::size_t lines_that_show_a_table = 12;
constexpr std::size_t longest_header = std::size_t{1} << 16;
constexpr std::size_t longest_column_name = 64;

using Cells = std::vector<std::string>;

bool is_blank_row(const Cells& cells) {
    return std::ranges::all_of(cells, &std::string::empty);
}

bool is_column_name(const std::string& cell) {
    return cell.size() <= longest_column_name && (cell.empty() || !detail::decimal_of(detail::token_at(cell, 0)));
}

/// Where the file's name does not say that it is a table, the header must leave no doubt.
bool is_plain_column_name(const std::string& cell) {
    return !cell.empty() && is_column_name(cell) && cell.find_first_of(" :=") == std::string::npos;
}

/// A spreadsheet writes 1.50 as 1.5, and in some languages as 1,5. It then parts its cells with something else.
std::string as_plain_number(const std::string& cell, char delimiter) {
    const std::size_t point = cell.find_first_of(delimiter == ',' ? "." : ".,");
    const auto are_digits = [](std::string_view text) {
        return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
    };
    const std::size_t first = cell.starts_with('-') ? 1 : 0;
    if (point == std::string::npos || !are_digits(std::string_view(cell).substr(first, point - first)) ||
        !are_digits(std::string_view(cell).substr(point + 1)))
        return cell;
    const std::size_t last = cell.find_last_not_of('0');
    return cell.substr(0, point) + (last > point ? '.' + cell.substr(point + 1, last - point) : "");
}

}  // namespace

std::optional<Table> Table::find_in(const std::filesystem::path& file) {
    const bool is_named = content_extension(file) == ".csv" || content_extension(file) == ".tsv";
    std::vector<std::pair<std::int64_t, std::string>> start;
    for (LineReader lines(file); start.size() < lines_that_show_a_table && lines.next();)
        start.emplace_back(lines.number(), lines.text().substr(0, longest_header));
    std::optional<Table> best;
    const auto filled = [](const Cells& cells) { return cells.size() - std::ranges::count(cells, ""); };
    for (const char delimiter : {',', ';', '\t', '|'}) {
        Table table;
        table.delimiter_ = delimiter;
        std::vector<Cells> rows;
        for (const auto& line : start) rows.push_back(table.cells_of(line.second).value_or(Cells()));
        // A title has fewer cells than the header.
        const auto names_in = [&](const Cells& row) {
            return std::ranges::all_of(row, is_named ? is_column_name : is_plain_column_name) ? filled(row) : 0;
        };
        const auto header = is_named ? std::ranges::max_element(rows, {}, names_in) : rows.begin();
        if (header == rows.end() || names_in(*header) < (is_named ? 2 : 3)) continue;
        const auto is_as_wide = [&](const Cells& row) { return row.size() == header->size(); };
        if (!is_named && (rows.size() < 3 || !std::all_of(rows.begin(), rows.end() - 1, is_as_wide))) continue;
        table.header_line_ = start[header - rows.begin()].first;
        table.columns_ = *header;
        if (!best || filled(table.columns_) > filled(best->columns_)) best = std::move(table);
    }
    if (!best) return {};
    best->order_.resize(best->columns_.size());
    std::iota(best->order_.begin(), best->order_.end(), 0);
    std::ranges::stable_sort(best->order_, {}, [&](std::size_t column) { return best->columns_[column]; });
    for (const char* name : {"id", "entity", "entity_id", "uid"}) {
        if (!best->id_column_) best->id_column_ = best->column_named(name);
    }
    return best;
}

std::string Table::column_list() const {
    std::string list;
    for (const std::size_t column : order_) list += list.empty() ? columns_[column] : ", " + columns_[column];
    return list;
}

std::optional<std::size_t> Table::column_named(const std::string& name) const {
    const auto found = std::ranges::find(columns_, in_lower_case(name), in_lower_case);
    return found == columns_.end() ? std::nullopt : std::optional<std::size_t>(found - columns_.begin());
}

std::optional<Cells> Table::cells_of(std::string_view row) const {
    Cells cells(1);
    bool quoted = false;
    for (std::size_t at = 0; at < row.size(); ++at) {
        const char c = row[at];
        if (c == '"' && quoted && row.substr(at + 1).starts_with('"')) {
            cells.back() += row[++at];
        } else if (c == '"' && (quoted || cells.back().empty())) {
            quoted = !quoted;
        } else if (c == delimiter_ && !quoted) {
            cells.emplace_back();
        } else if (c != ' ' || !cells.back().empty()) {
            cells.back() += c;
        }
    }
    for (std::string& cell : cells) cell = as_plain_number(cell.erase(cell.find_last_not_of(' ') + 1), delimiter_);
    return quoted ? std::nullopt : std::optional(std::move(cells));
}

std::string Table::lines_of(const Cells& cells, std::optional<std::size_t> left_out) const {
    if (is_blank_row(cells)) return {};
    const bool has_id = id_column_ && id_column_ != left_out && *id_column_ < cells.size();
    std::string lines = has_id ? "- " + columns_[*id_column_] + ' ' + cells[*id_column_] + '\n' : "row\n";
    const auto add = [&](std::size_t column) {
        if (column >= cells.size() || cells[column].empty() || column == left_out || (has_id && column == id_column_))
            return;
        const bool is_named = column < columns_.size() && !columns_[column].empty();
        ((lines += "  ") += is_named ? columns_[column] : fmt::format("column{}", column + 1)) += ": ";
        (lines += cells[column]) += '\n';
    };
    for (const std::size_t column : order_) add(column);
    for (std::size_t column = columns_.size(); column < cells.size(); ++column) add(column);
    return lines;
}

}  // namespace forkpoint::formats::text
