// The blame command.

#include <fmt/format.h>

#include <algorithm>

#include "inspector/cli/comparing.hpp"
#include "inspector/cli/json.hpp"
#include "inspector/diagnosis/writes.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/report/blame_tables.hpp"
#include "inspector/report/text_page.hpp"
#include "inspector/report/verdict_json.hpp"

namespace forkpoint::cli {
namespace {

namespace report = analysis::report;

constexpr std::size_t most_writes_listed = 20;
constexpr std::size_t most_stacks_shown = 4;
constexpr std::size_t most_frames_shown = 12;
constexpr std::size_t longest_value_shown = 60;

struct BlameArguments {
    Inputs inputs;
    GameArguments game;
    Frame frame = 0;
    std::string path;
};

Options declare_blame(BlameArguments& arguments) {
    return joined(
        {input_options(arguments.inputs, Files::several,
                       "The track to look at, if not the first file's; the others lend inputs"),
         {required(number_option("--frame", arguments.frame, "The state that has the value; tick N-1 made it")),
          required(text_option("--path", arguments.path, "PATH", "The field, as diff and show name it"))},
         game_options(arguments.game)});
}

/// What was asked, and the answer.
struct Blamed {
    const formats::Track& track;
    const BlameArguments& asked;
    analysis::FieldWrites found;
};

std::string blame_headline(const Blamed& blamed) {
    return analysis::describe(blamed.found, blamed.track.name(), blamed.asked.frame, blamed.asked.path);
}

/// Of very many, the first and the last say most.
report::Table writes_table(const std::vector<analysis::Write>& writes) {
    report::Table table{"Writes", {"#", "Before", "After", "At"}};
    const std::size_t half = most_writes_listed / 2;
    for (std::size_t i = 0; i < writes.size(); ++i) {
        if (i >= half && i + half < writes.size()) continue;
        table.rows.push_back({{{std::to_string(i + 1)},
                               {analysis::abridged(writes[i].before, longest_value_shown)},
                               {analysis::abridged(writes[i].after, longest_value_shown)},
                               {analysis::describe_with_function(writes[i].location)}}});
    }
    if (table.rows.size() < writes.size()) {
        table.note = fmt::format("Writes {} to {} are left out. --json lists all.", half + 1, writes.size() - half);
    }
    return table;
}

/// The places from which the field was written, each once. Of many, the last ones.
std::vector<report::SourceMark> marks_of_writes(const std::vector<analysis::Write>& writes) {
    std::vector<report::SourceMark> marks;
    for (std::size_t i = writes.size(); i-- > 0 && marks.size() < most_stacks_shown;) {
        if (std::ranges::count(marks, writes[i].location, &report::SourceMark::location) > 0) continue;
        marks.insert(marks.begin(), {writes[i].location, fmt::format("write {}", i + 1)});
    }
    if (marks.size() == 1) marks.front().remark = "written";
    return marks;
}

void shorten_paths(Blamed& blamed, const report::ShortPaths& paths) {
    for (analysis::Write& write : blamed.found.writes) paths.shorten(write.location);
}

std::string blame_text(Blamed blamed, const formats::Tracks& tracks, const analysis::ReportContext& context,
                       bool coloured) {
    const std::vector<analysis::Write>& writes = blamed.found.writes;
    const std::vector<report::Table> listings =
        report::source_listings(context.source, marks_of_writes(writes), {tracks, {}, context.games, {}});
    shorten_paths(blamed, {tracks, context, report::Audience::terminal});
    report::TextPage page(coloured, context.columns);
    page.prose("", blame_headline(blamed), report::bold_style);
    if (writes.size() > 1) page.table(writes_table(writes));
    for (const report::Table& listing : listings) page.table(listing);
    const std::vector<report::SourceMark> marks = marks_of_writes(writes);
    for (const report::SourceMark& mark : marks) {
        report::Table stack = report::stack_table(mark.location, most_frames_shown);
        if (marks.size() > 1) stack.title = "Stack of " + mark.remark;
        page.table(stack);
    }
    return page.take();
}

std::string blame_json(Blamed blamed, const formats::Tracks& tracks, const analysis::ReportContext& context) {
    shorten_paths(blamed, {tracks, context, report::Audience::shared});
    const report::Sharing sharing(tracks, {}, context);
    const analysis::FieldWrites& found = blamed.found;
    const auto write_json = [](const analysis::Write& write) {
        return Json{
            {"location", report::location_json(write.location)}, {"before", write.before}, {"after", write.after}};
    };
    return json_line(
        {{"headline", blame_headline(blamed)},
         {"track", blamed.track.name()},
         {"frame", blamed.asked.frame},
         {"path", blamed.asked.path},
         {"before", or_null(found.before)},
         {"after", found.after},
         {"mode", found.mode},
         {"writes", array_of(found.writes, write_json)},
         {"warnings", array_of(found.warnings, [&](const std::string& text) { return sharing.cut(text); })}});
}

Outcome run_blame(const BlameArguments& arguments, Console& console) {
    formats::Tracks tracks = open_one_match(arguments.inputs, console);
    const std::size_t index = single_track(tracks, arguments.inputs);
    analysis::ReportContext context{.files = input_paths(arguments.inputs)};
    const analysis::Games games = required_games(game_choice(arguments.game), tracks, console);
    describe_games(arguments.game, games, context);
    Blamed blamed{tracks[index], arguments,
                  analysis::find_writes(
                      tracks, index, games, arguments.frame, arguments.path,
                      {.progress = console.progress(), .from = analysis::last_resync_before(tracks, arguments.frame)})};
    console.warn(blamed.found.warnings);
    return {console.wants_json() ? blame_json(std::move(blamed), tracks, context)
                                 : blame_text(std::move(blamed), tracks, context, console.coloured())};
}

}  // namespace

Command blame_command() {
    return make_command("blame", "Show the lines that wrote a field in one tick",
                        "A.fprec --game ./my-game --frame 212 --path 'units[id=4].goal.x'", declare_blame, run_blame);
}

}  // namespace forkpoint::cli
