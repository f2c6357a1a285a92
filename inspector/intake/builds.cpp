#include "inspector/intake/builds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/path_text.hpp"
#include "formats/base/windows_image.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/symbols/build_id.hpp"

namespace forkpoint::analysis {

std::string Builds::id_of(const std::filesystem::path& file) {
    const std::string id = formats::image_file_id(file);
    return id.empty() ? blame::build_id_of(file) : id;
}

Builds::Builds(const std::filesystem::path& folder) {
    namespace fs = std::filesystem;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
         !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        std::error_code ignored;
        const std::string id = entry->is_regular_file(ignored) ? id_of(entry->path()) : "";
        if (!id.empty()) files_.emplace(id, entry->path());
    }
    if (!files_.empty()) return;
    throw formats::Error(Code::not_found,
                         fmt::format("--builds {}: {}", formats::path_text(folder),
                                     error ? error.message() : "the folder holds no program with a build id"));
}

std::filesystem::path Builds::program_for(const detail::TrackInfo& track) const {
    // Of two that fit alike the larger is taken, since a stripped copy has the same id.
    std::tuple<int, std::uintmax_t, std::filesystem::path> best;
    const std::string& id = track.setup.build_id;
    for (auto [file, last] = files_.equal_range(id.substr(0, id.find('+'))); file != last; ++file) {
        std::error_code ignored;
        if (const std::optional<int> fit = fit_of_libraries(file->second.parent_path(), track))
            best = std::max(best, {*fit, std::filesystem::file_size(file->second, ignored), file->second});
    }
    return std::get<2>(best);
}

std::optional<int> Builds::fit_of_libraries(const std::filesystem::path& folder, const detail::TrackInfo& track) const {
    constexpr std::string_view prefix = "build_id.";
    int fit = 0;
    for (const auto& entry : track.environment) {
        if (!entry.first.starts_with(prefix)) continue;
        const auto copies = files_.equal_range(entry.second);
        const auto is_below = [&](const std::filesystem::path& place) {
            return std::any_of(copies.first, copies.second, [&](const auto& library) {
                return std::ranges::mismatch(place, library.second).in1 == place.end();
            });
        };
        const auto is_another_build = [&](const auto& file) {
            return file.second.parent_path() == folder &&
                   formats::path_text(file.second.filename()) == entry.first.substr(prefix.size());
        };
        if (!is_below(folder) && std::ranges::any_of(files_, is_another_build)) return {};
        fit += (is_below(folder) ? 1 : 0) + (is_below(folder.parent_path()) ? 1 : 0);
    }
    return fit;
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

Games GameChoice::games_for(Tracks& tracks, Strangers strangers, std::vector<std::string>& warnings,
                            const Progress& progress) const {
    if (!empty() && std::ranges::any_of(tracks, is_text)) {
        warnings.emplace_back("Text logs have no inputs, so no game can replay them.");
        return {};
    }
    Games games = parse_games(commands, tracks, strangers);
    games.time_limit = time_limit;
    if (builds) std::ranges::move(builds->assign(tracks, games), std::back_inserter(warnings));
    name_states(tracks, naming, games, warnings, progress);
    return games;
}

}  // namespace forkpoint::analysis
