#pragma once

#include <map>
#include <string>

namespace forkpoint {

/// What a recording says about the game that made it. Never put a user name, host name or address here.
/// Later versions add members at the end.
struct Setup {
    /// The game's name. Must match between peers.
    std::string game;
    /// This peer's name, such as "A". It names the track.
    std::string peer;
    /// Shared by the peers of one match, if known. Recordings of different matches are not compared.
    std::string match_id;
    /// Evidence only.
    std::string game_version;
    /// Identifies the game's code. Left empty, the recorder takes the linker's build ids where there are any.
    std::string build_id;
    /// Hashes or versions of content, by name. Must match between peers.
    std::map<std::string, std::string> content;
    /// Whatever the game needs back to rebuild its start for a replay: level, seed, rules.
    std::map<std::string, std::string> options;
};

}  // namespace forkpoint
