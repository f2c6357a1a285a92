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

Options program_options(GameArguments& game) {
    Option limit = number_option("--time-limit", game.time_limit,
                                 fmt::format("For each run of the game (default {})", game.time_limit), 1, 1'000'000);
    limit.value_name = "SECONDS";
    return joined(
        {{list_option("--game", game.commands, "[TRACK=]COMMAND",
                      "The game's program with its arguments, for every track or for one"),
          text_option("--builds", game.builds, "DIR", "Find each track's program below this folder, by its build id"),
          limit},
         naming_options(game.naming)});
}

Options game_options(GameArguments& game) {
    return joined({program_options(game),
                   {source_option(game.source),
                    flag_option("--keep-folders", game.keep_folders, "Leave folders in JSON and in a report's file")}});
}

analysis::GameChoice game_choice(const GameArguments& game, bool optional) {
    analysis::GameChoice choice{game.commands, {}, std::chrono::seconds(game.time_limit), game.naming};
    if (!game.builds.empty()) choice.builds.emplace(formats::path_from_text(game.builds));
    if (choice.empty() && !optional)
        throw formats::Error(Code::invalid_argument, "--game is required, or else --builds");
    return choice;
}

analysis::Games required_games(const analysis::GameChoice& choice, formats::Tracks& tracks, Console& console) {
    std::vector<std::string> warnings;
    analysis::Games games = choice.games_for(tracks, analysis::Strangers::refused, warnings, console.progress());
    if (games.command.empty() && games.by_track.empty() && !warnings.empty())
        throw formats::Error(Code::not_found, warnings.front());
    console.warn(warnings);
    return games;
}

void describe_games(const GameArguments& game, const analysis::Games& games, analysis::ReportContext& context) {
    context.keep_folders = game.keep_folders;
    context.source = game.source;
    context.columns = Console::columns();
    context.games.push_back(games.command);
    for (const auto& own : games.by_track) context.games.push_back(own.second);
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
         game_options(arguments.game)});
}

analysis::Comparison analyse(ChosenMatch& match, const ComparisonArguments& arguments, Console& console) {
    analysis::CompareOptions options = arguments.compare;
    options.progress = console.progress();
    std::vector<std::string> warnings;
    const analysis::Games games =
        game_choice(arguments.game, true)
            .games_for(match.tracks, analysis::Strangers::refused, warnings, console.progress());
    describe_games(arguments.game, games, match.context);
    try {
        analysis::Comparison comparison = analysis::diagnose(match.tracks, games, options);
        comparison.warnings.insert(comparison.warnings.end(), warnings.begin(), warnings.end());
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
