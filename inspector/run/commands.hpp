#pragma once

// Commands as users write them, and as we write them for users.

#include <chrono>

#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

/// Splits at spaces, except inside double quotes; three of them stand for one. No shell is involved.
std::vector<std::string> split_command(const std::string& text);
/// The inverse of split_command().
std::string join_command(const std::vector<std::string>& words);
/// As parse_games() reads it: the name of a file needs no quotes there.
std::string command_text(const std::vector<std::string>& command);

/// The programs that the user named. A recording never chooses what is executed.
struct Games {
    /// A program and its arguments, for every track that has none of its own. May be empty.
    std::vector<std::string> command;
    std::map<std::string, std::vector<std::string>> by_track;
    /// For each run of the game.
    std::chrono::seconds time_limit{60};
    /// How many runs may go on at once. 0 for as many as there are cores.
    unsigned side_by_side = 0;

    /// Empty if no game was named for the track.
    const std::vector<std::string>& command_for(const Track& track) const;
};

/// What becomes of a `TRACK=COMMAND` whose track is not there, as it need not be in each of many matches.
enum class Strangers : std::uint8_t { refused, passed_over };

/// Reads `[TRACK=]COMMAND` arguments. A command is the name of a file, or words that double quotes may hold together.
/// Throws formats::Error if one is malformed.
Games parse_games(const std::vector<std::string>& arguments, const Tracks& tracks,
                  Strangers strangers = Strangers::refused);

}  // namespace forkpoint::analysis
