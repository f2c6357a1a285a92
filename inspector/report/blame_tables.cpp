#include "inspector/report/blame_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/folders.hpp"
#include "formats/base/path_text.hpp"
#include "inspector/model/blame_words.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis::report {
namespace {

constexpr std::size_t most_variables_marked = 3;
constexpr std::size_t longest_cell_text = 200;
constexpr std::uint32_t lines_around = 2;
/// Enough for the longest statement that source_doubt() looks at.
constexpr std::uint32_t lines_read_around = 4;

Cell place_cell(const std::optional<Location>& location, bool with_function) {
    if (!location) return {};
    return {describe(*location), Tone::code, with_function ? abridged(location->function, longest_cell_text / 2) : "",
            link_to(*location)};
}

Cell value_cell(const Variable& variable, std::size_t run) {
    return run < variable.values.size() ? Cell{abridged(variable.values[run], longest_cell_text), Tone::code} : Cell{};
}

bool is_same_place(const Location& a, const Location& b) {
    return a.file == b.file && a.line == b.line && a.function == b.function &&
           (!a.file.empty() || a.offset == b.offset);
}

/// Where the game called them on its way to the location, the outermost is named.
Row folded_frames(std::span<const Location> frames, bool called_by_game) {
    const std::string& called = frames.back().function;
    return {{{"...", Tone::faint},
             {counted(std::ssize(frames), "library frame"), Tone::faint,
              called_by_game ? abridged(called, longest_cell_text / 4) : ""}}};
}

std::string remark_for(How how) {
    constexpr const char* remarks[] = {"the tracks part here", "read here", "the runs part here", "written here"};
    return remarks[static_cast<std::size_t>(how)];
}

/// The lines of one file, by their numbers.
struct Listing {
    std::string file;
    std::map<std::uint32_t, std::string> lines;
    std::map<std::uint32_t, std::vector<std::string>> remarks;
    std::string doubt;
};

void add_mark(Listing& listing, const std::filesystem::path& folder, const SourceMark& mark,
              const SourceWitnesses& witnesses) {
    const SourceExcerpt excerpt = read_source_excerpt(folder, site_of(mark.location), lines_read_around);
    const std::uint32_t marked = mark.location.line;
    std::uint32_t number = excerpt.first_line;
    for (const std::string& line : excerpt.lines) {
        if (std::max(number, marked) - std::min(number, marked) <= lines_around) listing.lines[number] = line;
        ++number;
    }
    std::vector<std::string>& remarks = listing.remarks[marked];
    if (std::ranges::count(remarks, mark.remark) == 0) remarks.push_back(mark.remark);
    if (listing.doubt.empty()) listing.doubt = source_doubt(excerpt, witnesses);
}

Table table_of(const Listing& listing) {
    Table table{
        .title = "Source: " + listing.file, .header = {"Line", "Text"}, .note = listing.doubt, .is_listing = true};
    std::uint32_t next = 0;
    for (const auto& [number, text] : listing.lines) {
        if (next != 0 && number != next) table.rows.push_back({{{"", Tone::faint}, {"...", Tone::faint}}});
        next = number + 1;
        const auto marked = listing.remarks.find(number);
        const bool is_marked = marked != listing.remarks.end();
        table.rows.push_back(
            {{{std::to_string(number), Tone::faint},
              {abridged(text, longest_cell_text), Tone::code, is_marked ? listed(marked->second) : ""}},
             false,
             is_marked});
    }
    return table;
}

}  // namespace

Table variables_table(const Comparison& comparison, bool proven, std::size_t most_rows) {
    std::vector<Variable> variables = comparison.verdict.variables;
    std::erase_if(variables, [&](const Variable& variable) { return variable.proven != proven; });
    if (variables.empty()) return {};
    const Contrast runs = contrast_in(comparison);
    Table table{proven ? "Variables that are proven to cause it" : "Candidates, not proven", {"Variable"}};
    for (const Variable& variable : variables)
        table.rows.push_back({{{abridged(variable.name, longest_cell_text), Tone::code}}});
    const auto add_column = [&](std::string title, const std::function<Cell(const Variable&)>& cell_of) {
        if (std::ranges::all_of(variables, [&](const Variable& each) { return cell_of(each).text.empty(); })) return;
        table.header.push_back(std::move(title));
        for (std::size_t i = 0; i < variables.size(); ++i) {
            const Cell cell = cell_of(variables[i]);
            table.rows[i].cells.push_back(cell.text.empty() ? Cell{"-", Tone::faint} : cell);
        }
    };
    add_column(capitalised(runs.good), [](const Variable& variable) { return value_cell(variable, 0); });
    add_column(capitalised(runs.bad), [](const Variable& variable) { return value_cell(variable, 1); });
    add_column("Declared at", [](const Variable& variable) { return place_cell(variable.declared, false); });
    add_column("Read at", [](const Variable& variable) { return place_cell(variable.read_at, true); });
    add_column("Last written at", [](const Variable& variable) { return place_cell(variable.written_at, true); });
    if (table.header.size() == 1) {
        // Of these, nothing is known but their names.
        std::vector<std::string> names;
        for (const Row& row : std::span(table.rows).first(std::min(most_rows, table.rows.size())))
            names.push_back(row.cells[0].text);
        if (names.size() < table.rows.size()) names.push_back(fmt::format("{} more", table.rows.size() - names.size()));
        return {.title = table.title, .note = listed(names)};
    }
    cut_to(table, most_rows);
    return table;
}

Table stack_table(const Location& location, std::size_t most_rows) {
    const std::vector<Location>& stack = location.stack;
    if (stack.size() < 2) return {};
    Table table{"Stack at " + describe(location), {"Place", "Function"}};
    const auto own = std::ranges::find_if(stack, [&](const Location& each) { return is_same_place(each, location); });
    for (auto frame = stack.begin(); frame != stack.end();) {
        // The location itself is never folded away.
        const auto end = std::find_if(frame, stack.end(), [&](const Location& each) {
            return !each.foreign || (own != stack.end() && &each == &*own);
        });
        if (end != frame) {
            table.rows.push_back(folded_frames({frame, end}, frame == stack.begin() && end != stack.end()));
            frame = end;
            continue;
        }
        const Cell function = frame->function.empty() ? Cell{"-", Tone::faint}
                                                      : Cell{abridged(frame->function, longest_cell_text), Tone::code};
        table.rows.push_back({{place_cell(*frame, false), function}, false, frame == own});
        ++frame;
    }
    cut_to(table, most_rows);
    return table;
}

std::vector<SourceMark> marks_of(const Verdict& verdict) {
    std::vector<SourceMark> marks;
    const bool several = std::ranges::count(verdict.variables, true, &Variable::proven) > 1;
    std::size_t marked = 0;
    for (const Variable& variable : verdict.variables) {
        if (!variable.proven || ++marked > most_variables_marked) continue;
        const std::string name = several ? abridged(formats::FolderCutter().cut(variable.name), 40) + ' ' : "";
        if (variable.read_at) marks.push_back({*variable.read_at, name + "read"});
        if (variable.written_at) marks.push_back({*variable.written_at, name + "last written"});
        if (variable.declared) marks.push_back({*variable.declared, name + "declared"});
    }
    const auto is_the_location = [&](const SourceMark& mark) {
        return site_of(mark.location) == site_of(*verdict.location);
    };
    if (verdict.location && std::ranges::none_of(marks, is_the_location))
        marks.insert(marks.begin(), {*verdict.location, remark_for(verdict.location->how)});
    return marks;
}

std::vector<Table> source_listings(const std::filesystem::path& folder, std::span<const SourceMark> marks,
                                   const SourceWitnesses& witnesses) {
    std::vector<Listing> listings;
    for (const SourceMark& mark : marks) {
        if (folder.empty() || mark.location.file.empty()) continue;
        const std::optional<std::filesystem::path> found = find_source(folder, mark.location.file);
        const std::string file = formats::shareable_source(found ? formats::generic_text(*found) : mark.location.file);
        auto listing = std::ranges::find(listings, file, &Listing::file);
        if (listing == listings.end()) listing = listings.insert(listing, {.file = file});
        try {
            add_mark(*listing, folder, mark, witnesses);
        } catch (const formats::Error& error) {
            listing->doubt = formats::FolderCutter().cut(error.what());
        }
    }
    std::vector<Table> tables(listings.size());
    std::ranges::transform(listings, tables.begin(), table_of);
    return tables;
}

std::vector<Table> blame_tables(const Comparison& comparison, std::span<const Table> listings, std::size_t most_rows) {
    std::vector<Table> tables{variables_table(comparison, true, most_rows)};
    tables.insert(tables.end(), listings.begin(), listings.end());
    if (comparison.verdict.location) tables.push_back(stack_table(*comparison.verdict.location, most_rows));
    tables.push_back(variables_table(comparison, false, most_rows));
    std::erase_if(tables, [](const Table& table) { return table.empty(); });
    return tables;
}

std::vector<std::string> headline_lines(const Comparison& comparison) {
    const std::string& headline = comparison.headline;
    const std::string details = blame_details(comparison);
    if (details.empty() || !headline.ends_with(' ' + details)) return {headline};
    return {headline.substr(0, headline.size() - details.size() - 1), details};
}

std::vector<Cell> spans_of(std::string_view text, const Verdict& verdict) {
    std::vector<Cell> spans(1);
    while (!text.empty()) {
        const auto is_named = [&](const Variable& variable) { return text.starts_with(quoted_name(variable)); };
        const auto named =
            text.front() == '`' ? std::ranges::find_if(verdict.variables, is_named) : verdict.variables.end();
        const std::size_t length = named == verdict.variables.end() ? 1 : quoted_name(*named).size();
        if (length == 1) {
            spans.back().text += text.front();
        } else {
            spans.push_back({std::string(text.substr(1, length - 2)), Tone::code});
            spans.emplace_back();
        }
        text.remove_prefix(length);
    }
    return spans;
}

}  // namespace forkpoint::analysis::report
