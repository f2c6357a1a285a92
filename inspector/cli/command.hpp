#pragma once

#include "formats/export/export.hpp"
#include "formats/open/open.hpp"
#include "inspector/cli/console.hpp"
#include "inspector/diagnosis/diagnosis.hpp"

namespace forkpoint::cli {

/// Everything that the command line can say. Each command reads its own part.
struct Arguments {
    std::vector<std::string> files;
    std::vector<std::string> tracks;
    /// Which of the matches in the files, counted from 1.
    std::optional<std::size_t> match;
    std::string out;
    bool force = false;
    bool json = false;
    formats::OpenOptions open;

    analysis::CompareOptions compare;
    std::vector<std::string> games;
    std::int64_t time_limit = analysis::Games{}.time_limit.count();
    /// The arguments of the flags that vary a replay.
    std::map<std::string, std::optional<std::string>> variation;
    bool keep_folders = false;

    /// Show: the part of the state to list, and whether to list it however long it is.
    std::string path;
    bool all = false;
    formats::FrameRange range = formats::all_frames;
    bool around_divergence = false;
};

enum ExitCode : int { exit_same = 0, exit_diverged = 1, exit_trouble = 2 };

/// What a command prints on stdout. It is printed once the command has removed its temporary files, which a closed
/// pipe would otherwise leave behind.
struct Outcome {
    std::string out;
    ExitCode code = exit_same;
};

// The commands. Each throws formats::Error for trouble.
Outcome info_command(const Arguments& arguments, Console& console);
Outcome show_command(const Arguments& arguments, Console& console);
Outcome diff_command(const Arguments& arguments, Console& console);
Outcome report_command(const Arguments& arguments, Console& console);
Outcome replay_command(const Arguments& arguments, Console& console);
Outcome import_command(const Arguments& arguments, Console& console);
Outcome export_command(const Arguments& arguments, Console& console);
Outcome pack_command(const Arguments& arguments, Console& console);
Outcome check_command(const Arguments& arguments, Console& console);
Outcome recover_command(const Arguments& arguments, Console& console);

}  // namespace forkpoint::cli
