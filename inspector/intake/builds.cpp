#include "inspector/intake/builds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/path_text.hpp"
#include "inspector/symbols/build_id.hpp"

namespace forkpoint::analysis {

Builds::Builds(const std::filesystem::path& folder) {
    namespace fs = std::filesystem;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
         !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        std::error_code ignored;
        const std::string id = entry->is_regular_file(ignored) ? blame::build_id_of(entry->path()) : "";
        if (!id.empty()) files_.emplace(id, entry->path());
    }
    if (!files_.empty()) return;
    throw formats::Error(Code::not_found,
                         fmt::format("--builds {}: {}", formats::path_text(folder),
                                     error ? error.message() : "the folder holds no program with a build id"));
}

std::filesystem::path Builds::program_for(const detail::TrackInfo& track) const {
    const auto has_its_libraries = [&](const std::filesystem::path& program) {
        const std::filesystem::path folder = program.parent_path();
        const auto lies_there = [&](const auto& library) {
            return std::ranges::mismatch(folder, library.second).in1 == folder.end();
        };
        return std::ranges::all_of(track.environment, [&](const auto& entry) {
            const auto [first, last] = files_.equal_range(entry.second);
            return !entry.first.starts_with("build_id.") || std::any_of(first, last, lies_there);
        });
    };
    // The largest, since a stripped copy has the same id.
    std::pair<std::uintmax_t, std::filesystem::path> best;
    const std::string& id = track.setup.build_id;
    for (auto [file, last] = files_.equal_range(id.substr(0, id.find('+'))); file != last; ++file) {
        std::error_code ignored;
        if (has_its_libraries(file->second))
            best = std::max(best, {std::filesystem::file_size(file->second, ignored), file->second});
    }
    return best.second;
}

std::vector<std::string> Builds::assign(const Tracks& tracks, Games& games) const {
    std::vector<std::string> warnings;
    for (const Track& track : tracks) {
        if (games.by_track.contains(track.name()) || track.info().origin == detail::Origin::replay) continue;
        const std::string& id = track.info().setup.build_id;
        if (const std::filesystem::path program = program_for(track.info()); !program.empty()) {
            games.by_track[track.name()] = {formats::path_text(program)};
        } else if (games.command.empty()) {
            warnings.push_back(
                id.empty() ? fmt::format("{} has no build id, so --builds cannot find its program.", track.name())
                           : fmt::format("No program under --builds is {}'s build, {}.", track.name(), id));
        }
    }
    return warnings;
}

Games GameChoice::games_for(const Tracks& tracks, Strangers strangers, std::vector<std::string>& warnings) const {
    Games games = parse_games(commands, tracks, strangers);
    games.time_limit = time_limit;
    if (builds) std::ranges::move(builds->assign(tracks, games), std::back_inserter(warnings));
    return games;
}

}  // namespace forkpoint::analysis
