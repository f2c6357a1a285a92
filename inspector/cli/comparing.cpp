#include "inspector/cli/comparing.hpp"

#include <fmt/format.h>

#include "formats/base/path_text.hpp"

namespace forkpoint::cli {
namespace {

/// Trouble with the match that is shown, which says which that is where there are several.
formats::Error trouble_with(const analysis::ReportContext& context, Code code, const std::string& message) {
    if (context.matches.size() < 2 || code == Code::cancelled) return {code, message};
    return {code, fmt::format("match {} of {} (--match N picks another): {}", context.shown_match + 1,
                              context.matches.size(), message)};
}

Option source_option(std::filesystem::path& folder) {
    return {"--source", "DIR", "The root of the game's source, to show the lines that are named",
            [&folder](const std::string& text) {
                folder = formats::path_from_text(text);
                std::error_code ignored;
                if (!std::filesystem::is_directory(folder, ignored))
                    throw formats::Error(Code::invalid_argument, "--source needs a folder, and " + text + " is none");
            }};
}

}  // namespace

Options game_options(GameArguments& game, bool optional) {
    Option commands = list_option("--game", game.commands, "[TRACK=]COMMAND",
                                  "The game's program with its arguments, for every track or for one");
    commands.required = !optional;
    Option limit = number_option("--time-limit", game.time_limit,
                                 fmt::format("For each run of the game (default {})", game.time_limit), 1, 1'000'000);
    limit.value_name = "SECONDS";
    return {commands, source_option(game.source),
            flag_option("--keep-folders", game.keep_folders, "Leave folders in JSON and in a report's file"), limit};
}

analysis::Games games_of(const GameArguments& game, const formats::Tracks& tracks, analysis::ReportContext& context) {
    analysis::Games games = analysis::parse_games(game.commands, tracks);
    games.time_limit = std::chrono::seconds(game.time_limit);
    context.keep_folders = game.keep_folders;
    context.source = game.source;
    context.columns = Console::columns();
    context.games.push_back(games.command);
    for (const auto& own : games.by_track) context.games.push_back(own.second);
    return games;
}

Options comparison_options(ComparisonArguments& arguments) {
    analysis::CompareOptions& compare = arguments.compare;
    return joined(
        {input_options(arguments.inputs, Files::several, "Compare only these tracks; may be repeated"),
         {number_option("--frame", compare.frame, "List the fields of this frame, not of the first to diverge"),
          from_option(compare.from)},
         rule_options(compare.diff),
         {number_option("--fallout", compare.fallout_frames,
                        fmt::format("Follow the fallout for N frames (default {})", compare.fallout_frames))},
         game_options(arguments.game, true)});
}

analysis::Comparison analyse(ChosenMatch& match, const ComparisonArguments& arguments, Console& console) {
    analysis::CompareOptions options = arguments.compare;
    options.progress = console.progress();
    const analysis::Games games = games_of(arguments.game, match.tracks, match.context);
    try {
        analysis::Comparison comparison = arguments.game.commands.empty()
                                              ? analysis::compare(match.tracks, options)
                                              : analysis::diagnose(match.tracks, games, options);
        match.context.matches[match.context.shown_match] = analysis::result_of(comparison);
        return comparison;
    } catch (const formats::Error& error) {
        throw trouble_with(match.context, error.code(), error.what());
    }
}

Outcome comparison_outcome(const formats::Tracks& tracks, const analysis::Comparison& comparison,
                           const analysis::ReportContext& context, Console& console) {
    // A desync may hide in frames that could not be checked, so a script must not take this for a pass.
    if (!comparison.diverged && comparison.unchecked_frames > 0) {
        console.warn(comparison.warnings);
        throw trouble_with(context, Code::not_found, comparison.headline);
    }
    using Format = analysis::ReportFormat;
    const Format text = console.coloured() ? Format::coloured_text : Format::text;
    // The text shows its warnings itself. JSON goes to a script, so the person who runs it gets them too.
    if (console.wants_json()) console.warn(comparison.warnings);
    return {analysis::render_report(tracks, comparison, console.wants_json() ? Format::json : text, context),
            comparison.diverged ? exit_diverged : exit_same};
}

}  // namespace forkpoint::cli
