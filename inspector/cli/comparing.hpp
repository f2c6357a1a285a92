#pragma once

// What the commands that compare tracks or run the game share.

#include "inspector/cli/selection.hpp"
#include "inspector/diagnosis/diagnosis.hpp"
#include "inspector/intake/builds.hpp"

namespace forkpoint::cli {

struct GameArguments {
    std::vector<std::string> commands;
    std::string builds;
    std::int64_t time_limit = analysis::Games{}.time_limit.count();
    bool keep_folders = false;
    std::filesystem::path source;
    analysis::Naming naming;
};

/// --game, --builds, --time-limit, and what names raw states.
Options program_options(GameArguments& game);
/// Those, and what goes with them in a command that reports.
Options game_options(GameArguments& game);

/// Throws if no game is named, unless that is `optional`.
analysis::GameChoice game_choice(const GameArguments& game, bool optional = false);
/// For one match. Throws if that leaves no track a game.
analysis::Games required_games(const analysis::GameChoice& choice, formats::Tracks& tracks, Console& console);

/// Tells the report's context of the games, of the source folder and of the terminal.
void describe_games(const GameArguments& game, const analysis::Games& games, analysis::ReportContext& context);

struct ComparisonArguments {
    Inputs inputs;
    analysis::CompareOptions compare;
    GameArguments game;
};

Options comparison_options(ComparisonArguments& arguments);

/// Compares the match, with experiments if a game is named, and enters the result in its context.
analysis::Comparison analyse(ChosenMatch& match, const ComparisonArguments& arguments, Console& console);

/// The report for stdout, and the exit code.
Outcome comparison_outcome(const formats::Tracks& tracks, const analysis::Comparison& comparison,
                           const analysis::ReportContext& context, Console& console);

}  // namespace forkpoint::cli
