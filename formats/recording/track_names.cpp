#include "formats/recording/track_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <set>

#include "formats/base/path_text.hpp"

namespace forkpoint::formats {
namespace {

std::string seat_label(const Track& track) {
    const std::vector<Player>& seat = track.info().local_players;
    return seat.empty() ? "" : fmt::format("player{} {}", seat.size() == 1 ? "" : "s", fmt::join(seat, ", "));
}

bool is_home_folder(const std::filesystem::path& folder) {
    const std::filesystem::path above = folder.parent_path().filename();
    const char* home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): nothing here changes the environment.
    std::error_code ignored;
    return above == "home" || above == "Users" || (home && std::filesystem::equivalent(folder, home, ignored));
}

/// The file's stem, then its folders from the nearest outwards, as far as a home folder; then its extension.
std::vector<std::string> place_labels(const Track& track) {
    std::error_code ignored;
    const std::filesystem::path file = std::filesystem::absolute(track.source(), ignored).lexically_normal();
    std::vector<std::string> labels{path_text(file.stem())};
    for (auto folder = file.parent_path(); folder.has_filename() && !is_home_folder(folder);
         folder = folder.parent_path()) {
        labels.push_back(path_text(folder.filename()));
    }
    labels.push_back(path_text(file.extension()).erase(0, 1));
    return labels;
}

/// Renames them all, or none if the labels do not tell them apart.
bool try_labels(const std::vector<Track*>& namesakes, const std::vector<std::string>& labels,
                std::set<std::string>& taken) {
    const std::string name = namesakes.front()->name();
    const auto labelled = [&](const std::string& label) { return fmt::format("{} ({})", name, label); };
    std::set<std::string> names;
    for (const std::string& label : labels) {
        if (label.empty() || taken.contains(labelled(label)) || !names.insert(labelled(label)).second) return false;
    }
    for (std::size_t i = 0; i < labels.size(); ++i) namesakes[i]->rename(labelled(labels[i]));
    taken.merge(names);
    return true;
}

bool try_seats(const std::vector<Track*>& namesakes, std::set<std::string>& taken) {
    std::vector<std::string> seats;
    seats.reserve(namesakes.size());
    for (const Track* track : namesakes) seats.push_back(seat_label(*track));
    return try_labels(namesakes, seats, taken);
}

bool try_places(const std::vector<Track*>& namesakes, std::set<std::string>& taken) {
    std::vector<std::vector<std::string>> places;
    places.reserve(namesakes.size());
    for (const Track* track : namesakes) places.push_back(place_labels(*track));
    for (std::size_t level = 0;; ++level) {
        std::vector<std::string> labels;
        for (const std::vector<std::string>& place : places) {
            if (level >= place.size()) return false;
            labels.push_back(place[level]);
        }
        if (try_labels(namesakes, labels, taken)) return true;
    }
}

}  // namespace

void name_apart(Tracks& tracks) {
    std::map<std::string, std::vector<Track*>> by_name;
    std::set<std::string> taken;
    for (Track& track : tracks) {
        by_name[track.name()].push_back(&track);
        taken.insert(track.name());
    }
    for (const auto& [name, namesakes] : by_name) {
        if (namesakes.size() == 1 || try_seats(namesakes, taken) || try_places(namesakes, taken)) continue;
        int number = 1;
        for (Track* track : std::span(namesakes).subspan(1)) {
            std::string numbered;
            do {
                numbered = fmt::format("{} ({})", track->name(), ++number);
            } while (!taken.insert(numbered).second);
            track->rename(numbered);
        }
    }
}

}  // namespace forkpoint::formats
