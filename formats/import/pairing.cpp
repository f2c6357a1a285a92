#include "formats/import/pairing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "formats/import/imported.hpp"

namespace forkpoint::formats {
namespace {

/// An id, and how many matches had it before: the rounds after one header share its id.
using MatchKey = std::pair<std::string, std::size_t>;

/// One match of one file.
struct FileMatch {
    MatchKey key;
    std::vector<Track*> tracks;
    /// Among the matches of all files.
    std::optional<std::size_t> place;
};
using FileMatches = std::vector<FileMatch>;

const std::string* number_in_log(const Track& track) {
    const auto& environment = track.info().environment;
    const auto number = environment.find(match_in_log_key);
    return number != environment.end() ? &number->second : nullptr;
}

/// A packed recording may hold only a later match, and the tracks of several logs, which each had their own numbers.
FileMatches matches_of(Tracks& tracks) {
    FileMatches matches;
    std::map<std::string, std::size_t> by_number;
    std::map<MatchKey, std::size_t> by_key;
    std::map<std::pair<std::string, std::string>, std::map<std::string, std::size_t>> rounds;
    std::map<const Track*, std::size_t> homes;
    for (Track& track : tracks) {
        const std::string* number = number_in_log(track);
        if (number == nullptr) continue;
        const Setup& setup = track.info().setup;
        auto& own_rounds = rounds[{setup.match_id, setup.peer}];
        const MatchKey key{setup.match_id, own_rounds.try_emplace(*number, own_rounds.size()).first->second};
        const auto same_number = by_number.find(*number);
        std::size_t home = same_number != by_number.end() ? same_number->second : matches.size();
        if (!key.first.empty()) {
            const bool has_id = home < matches.size() && !matches[home].key.first.empty();
            home = by_key.try_emplace(key, has_id ? matches.size() : home).first->second;
        }
        by_number.try_emplace(*number, home);
        if (home == matches.size()) matches.emplace_back();
        if (!key.first.empty()) matches[home].key = key;
        homes[&track] = home;
        // The matches of one log share a name, which their recording had to number.
        track.rename(setup.peer);
    }
    if (matches.empty()) matches.emplace_back();
    for (Track& track : tracks) {
        const MatchKey key{track.info().setup.match_id, 0};
        const auto same_id = by_key.find(key);
        FileMatch& match =
            matches[homes.try_emplace(&track, same_id != by_key.end() ? same_id->second : 0).first->second];
        if (match.key.first.empty()) match.key = key;
        match.tracks.push_back(&track);
    }
    return matches;
}

/// A file that shares no id with another is left to its order, so that the comparison refuses it by name.
void place_by_id(std::vector<FileMatches>& files) {
    std::map<std::string, std::set<const FileMatches*>> holders;
    for (const FileMatches& file : files) {
        for (const FileMatch& match : file) holders[match.key.first].insert(&file);
    }
    const auto shared = [&](const FileMatch& match) {
        return !match.key.first.empty() && holders.at(match.key.first).size() > 1;
    };
    // The file with the most matches knows their order best.
    std::multimap<std::size_t, FileMatches*, std::greater<>> longest_first;
    for (FileMatches& file : files) {
        if (std::ranges::any_of(file, shared)) longest_first.emplace(file.size(), &file);
    }
    std::map<MatchKey, std::size_t> places;
    std::size_t count = 0;
    for (const auto& [size, file] : longest_first) {
        const bool leads = count == 0;
        for (FileMatch& match : *file) {
            if (!match.key.first.empty()) {
                match.place = places.try_emplace(match.key, count).first->second;
            } else if (leads) {
                match.place = count;
            }
            if (match.place == count) ++count;
        }
    }
}

/// Each match without a place follows the one before it in its file.
void place_by_order(FileMatches& file) {
    std::set<std::size_t> taken;
    for (const FileMatch& match : file) {
        if (match.place) taken.insert(*match.place);
    }
    std::size_t next = 0;
    for (FileMatch& match : file) {
        if (!match.place) {
            while (!taken.insert(next).second) ++next;
            match.place = next;
        }
        next = *match.place + 1;
    }
}

}  // namespace

std::vector<Tracks> pair_matches(std::vector<Tracks> files) {
    std::vector<FileMatches> split;
    for (Tracks& tracks : files) split.push_back(matches_of(tracks));
    // Files of one match each are meant to be of the same one, whatever their ids say.
    if (std::ranges::any_of(split, [](const FileMatches& file) { return file.size() > 1; })) place_by_id(split);
    std::vector<Tracks> matches(1);
    for (FileMatches& file : split) {
        place_by_order(file);
        for (const FileMatch& match : file) {
            if (*match.place >= matches.size()) matches.resize(*match.place + 1);
            for (Track* track : match.tracks) matches[*match.place].push_back(std::move(*track));
        }
    }
    return matches;
}

}  // namespace forkpoint::formats
