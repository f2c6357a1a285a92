#pragma once

// Which program replays a track.

#include "inspector/intake/naming.hpp"

namespace forkpoint::analysis {

/// The programs below a folder that the user named, by their build ids.
class Builds {
public:
    /// The build id of a program or a library for Linux or Windows. Empty for any other file.
    static std::string id_of(const std::filesystem::path& file);

    /// Throws formats::Error if the folder holds none.
    explicit Builds(const std::filesystem::path& folder);

    /// The program that has the track's build id, and the track's libraries nearest to it. Empty if there is none.
    std::filesystem::path program_for(const detail::TrackInfo& track) const;
    /// Gives each track that has no command of its own its program, and returns a warning for each that has none.
    std::vector<std::string> assign(const Tracks& tracks, Games& games) const;

private:
    /// More for each of them that lies nearer to the folder. Absent if another build of one lies in it.
    std::optional<int> fit_of_libraries(const std::filesystem::path& folder, const detail::TrackInfo& track) const;

    std::multimap<std::string, std::filesystem::path> files_;
};

/// What the user said of games, for any number of matches.
struct GameChoice {
    /// As parse_games() takes them.
    std::vector<std::string> commands{};
    std::optional<Builds> builds{};
    std::chrono::seconds time_limit = Games{}.time_limit;
    Naming naming{};

    bool empty() const { return commands.empty() && !builds; }
    /// A track's own command comes first, then its build, then the command for all. Raw states are named on the way.
    Games games_for(Tracks& tracks, Strangers strangers, std::vector<std::string>& warnings,
                    const Progress& progress = {}) const;
};

}  // namespace forkpoint::analysis
