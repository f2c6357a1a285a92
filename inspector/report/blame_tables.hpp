#pragma once

// What blame found, as tables: variables, stacks and lines of source. Nothing here is escaped yet.

#include "inspector/report/document.hpp"
#include "inspector/report/source.hpp"

namespace forkpoint::analysis::report {

/// The proven variables, or the candidates. Columns of which nothing is known are left out.
Table variables_table(const Comparison& comparison, bool proven, std::size_t most_rows);

/// Frames that are not the game's own are folded. Empty if the stack says no more than the location does.
Table stack_table(const Location& location, std::size_t most_rows);

/// A line of source to show, and a few words on what happens there.
struct SourceMark {
    Location location;
    std::string remark;
};

/// The verdict's line, and where the first proven variables are declared, read and last written.
std::vector<SourceMark> marks_of(const Verdict& verdict);

/// For each file, the lines around its marks, or why there are none. Empty if `folder` is.
std::vector<Table> source_listings(const std::filesystem::path& folder, std::span<const SourceMark> marks,
                                   const SourceWitnesses& witnesses);

/// Proven variables, source, stack and candidates, without the empty ones.
std::vector<Table> blame_tables(const Comparison& comparison, std::span<const Table> listings, std::size_t most_rows);

/// The headline, and apart from it what blame adds, if it adds anything.
std::vector<std::string> headline_lines(const Comparison& comparison);

/// The text, with the names of the verdict's variables as code in place of their backticks.
std::vector<Cell> spans_of(std::string_view text, const Verdict& verdict);

}  // namespace forkpoint::analysis::report
