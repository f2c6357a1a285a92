#pragma once

// From the files and --track names on the command line to tracks.

#include "inspector/cli/command.hpp"
#include "inspector/cli/input_options.hpp"
#include "inspector/report/report.hpp"

namespace forkpoint::cli {

/// What a command is to read.
struct Inputs {
    std::vector<std::string> files;
    std::vector<std::string> tracks;
    /// Which of the matches in the files, counted from 1.
    std::optional<std::size_t> match;
    formats::OpenOptions open;
};

enum class Files : std::uint8_t { one, several };

/// FILE and how to read it, then --track if it has a help text.
Options input_options(Inputs& inputs, Files files, const std::string& track_help = {});

/// Every file that the command reads.
std::vector<std::filesystem::path> input_paths(const Inputs& inputs);

/// The tracks of each match in the input files. Throws if --match names one that they do not hold.
std::vector<formats::Tracks> open_each_match(const Inputs& inputs, Console& console);

/// The tracks of the only match, or of the one that --match names. Throws if that leaves a choice.
formats::Tracks open_one_match(const Inputs& inputs, Console& console);

/// All tracks of the input files, or of the match that --match names.
formats::Tracks open_inputs(const Inputs& inputs, Console& console);

/// The tracks that --track names, in that order; all of them if it names none.
formats::Tracks selected(formats::Tracks tracks, const Inputs& inputs);
formats::Tracks open_selected(const Inputs& inputs, Console& console);

/// For a command that runs no game.
formats::Tracks named(formats::Tracks tracks, const analysis::Naming& naming, Console& console);

/// The match that a comparing command is about, and what the others gave.
struct ChosenMatch {
    formats::Tracks tracks;
    analysis::ReportContext context;
};

/// The selected tracks of the match that --match names, else of the one most in need of a look.
ChosenMatch choose_match(const Inputs& inputs, analysis::CompareOptions options, Console& console);

/// For a command that works on one track: the one that --track names, else the first file's only track, else its only
/// track that is no relayed copy or replay.
std::size_t single_track(const formats::Tracks& tracks, const Inputs& inputs);

std::vector<std::string> names_in(const formats::Tracks& tracks);

/// What the tracks have to say about their files, each once.
std::vector<std::string> warnings_of(const formats::Tracks& tracks);

/// As in "frames 0 to 128" or "frame 7".
std::string frames_text(formats::FrameRange range);

}  // namespace forkpoint::cli
