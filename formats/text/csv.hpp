#pragma once

// A table with a header. Each row becomes a heading with a line for each column, so that it is compared as text is.

#include <filesystem>
#include <optional>
#include <vector>

namespace forkpoint::formats::text {

class Table {
public:
    /// Absent unless the file begins with a header, perhaps after a title.
    static std::optional<Table> find_in(const std::filesystem::path& file);

    std::int64_t header_line() const { return header_line_; }
    const std::vector<std::string>& columns() const { return columns_; }
    /// Their names in the order of the alphabet, with commas between them.
    std::string column_list() const;
    /// Whatever its case.
    std::optional<std::size_t> column_named(const std::string& name) const;

    /// Absent while a quoted cell is still open, so that the row goes on in the next line.
    std::optional<std::vector<std::string>> cells_of(std::string_view row) const;
    /// The lines of a row, each with its line feed, but for the column `left_out`. Empty if it has no value.
    std::string lines_of(const std::vector<std::string>& cells, std::optional<std::size_t> left_out) const;

private:
    char delimiter_ = ',';
    std::int64_t header_line_ = 0;
    std::vector<std::string> columns_;
    /// The columns by name, so that their order in the file means nothing.
    std::vector<std::size_t> order_;
    std::optional<std::size_t> id_column_;
};

}  // namespace forkpoint::formats::text
