#pragma once

// What the commands that compare tracks or run the game share: diff, report, replay and blame.

#include "inspector/cli/selection.hpp"
#include "inspector/diagnosis/diagnosis.hpp"

namespace forkpoint::cli {

struct GameArguments {
    std::vector<std::string> commands;
    std::int64_t time_limit = analysis::Games{}.time_limit.count();
    bool keep_folders = false;
    std::filesystem::path source;
};

/// --game, which is required unless `optional`, and what goes with it.
Options game_options(GameArguments& game, bool optional = false);

/// Also tells the report's context of them, of the source folder and of the terminal.
analysis::Games games_of(const GameArguments& game, const formats::Tracks& tracks, analysis::ReportContext& context);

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
