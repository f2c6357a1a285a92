#include "inspector/intake/sorting.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace forkpoint::analysis {
namespace {

using Indexes = std::vector<std::size_t>;

/// More tracks than this are not taken for one match on no more than their folder.
constexpr std::size_t most_peers_of_a_match = 64;
constexpr std::size_t most_namesakes_of_a_match = 8;

std::string_view folder_of(std::string_view shown) {
    const std::size_t slash = shown.rfind('/');
    return shown.substr(0, slash == std::string_view::npos ? 0 : slash);
}

/// A bug may give a peer another start, or one player's inputs wrong. If nothing at all is alike, they are two matches.
bool are_strangers(const PeerMark& a, const PeerMark& b) {
    const std::size_t differences = std::min(a.habits.size(), b.habits.size()) + (a.start != b.start ? 1 : 0);
    return differences >= 2 && std::ranges::find_first_of(a.habits, b.habits) == a.habits.end();
}

class Sorter {
public:
    explicit Sorter(const std::vector<Sighting>& sightings)
        : sightings_(sightings), leaders_(sightings.size()), members_(sightings.size()) {
        std::iota(leaders_.begin(), leaders_.end(), 0);
        for (std::size_t index = 0; index < sightings.size(); ++index) members_[index] = {index};
    }

    void unite_copies() {
        std::map<std::uint64_t, std::size_t> holders;
        for (std::size_t index = 0; index < sightings_.size(); ++index) {
            // Peers of different matches may write equal logs.
            if (sightings_[index].is_log) continue;
            for (const PeerMark& peer : sightings_[index].peers)
                unite(holders.try_emplace(peer.id, index).first->second, index);
        }
    }

    /// `key_of` gives nothing for a sighting that has no such place.
    template <class KeyOf>
    void unite_by(const KeyOf& key_of, bool is_proof) {
        std::map<std::pair<std::string_view, std::size_t>, Indexes> places;
        for (std::size_t index = 0; index < sightings_.size(); ++index) {
            if (const std::optional<std::string_view> key = key_of(sightings_[index]))
                places[{*key, sightings_[index].round}].push_back(index);
        }
        for (const auto& place : places) unite_place(leaders_of(place.second), is_proof);
    }

    /// A match's folder may have one for each peer. Then each log in it is alone so far, and they have states in
    /// common.
    void unite_folders_of_peers() {
        std::map<std::pair<std::string_view, std::size_t>, Indexes> places;
        for (std::size_t index = 0; index < sightings_.size(); ++index)
            places[{folder_of(folder_of(sightings_[index].shown)), sightings_[index].round}].push_back(index);
        for (const auto& [place, indexes] : places) {
            const auto samples_of = [&](std::size_t index) -> const auto& {
                return sightings_[index].peers.front().samples;
            };
            const auto belongs = [&, first = indexes.front()](std::size_t index) {
                const Sighting& each = sightings_[index];
                return each.match_id.empty() && members_[leaders_[index]].size() == 1 && each.peers.size() == 1 &&
                       std::ranges::find_first_of(samples_of(index), samples_of(first)) != samples_of(index).end();
            };
            if (!place.first.empty() && indexes.size() <= most_namesakes_of_a_match &&
                std::ranges::all_of(indexes, belongs))
                unite_place(leaders_of(indexes), false);
        }
    }

    std::vector<Indexes> take() {
        std::erase(members_, Indexes());
        for (Indexes& match : members_) std::ranges::sort(match);
        std::ranges::sort(members_);
        return std::move(members_);
    }

private:
    Indexes leaders_of(const Indexes& indexes) const {
        std::set<std::size_t> leaders;
        for (const std::size_t index : indexes) leaders.insert(leaders_[index]);
        return {leaders.begin(), leaders.end()};
    }

    void unite(std::size_t a, std::size_t b) {
        a = leaders_[a];
        b = leaders_[b];
        if (a == b) return;
        if (members_[a].size() < members_[b].size()) std::swap(a, b);
        for (const std::size_t member : members_[b]) leaders_[member] = a;
        members_[a].insert(members_[a].end(), members_[b].begin(), members_[b].end());
        members_[b] = {};
    }

    /// The distinct tracks that were played from the start. A peer that joins later may take any seat.
    std::vector<const PeerMark*> starters_in(const Indexes& leaders) const {
        std::map<std::uint64_t, const PeerMark*> by_id;
        for (const std::size_t leader : leaders) {
            for (const std::size_t member : members_[leader]) {
                for (const PeerMark& peer : sightings_[member].peers) {
                    if (peer.start != 0) by_id.emplace(peer.id, &peer);
                }
            }
        }
        std::vector<const PeerMark*> starters;
        starters.reserve(by_id.size());
        for (const auto& entry : by_id) starters.push_back(entry.second);
        return starters;
    }

    bool hold_several_matches(const Indexes& leaders) const {
        const std::vector<const PeerMark*> starters = starters_in(leaders);
        std::set<Player> seats;
        std::set<std::uint64_t> names;
        std::size_t seatless = 0;
        for (const PeerMark* peer : starters) {
            if (!std::ranges::all_of(peer->seat, [&](Player player) { return seats.insert(player).second; }))
                return true;
            if (!peer->seat.empty()) continue;
            names.insert(peer->name);
            ++seatless;
        }
        // One name for all is a game that does not name its peers.
        const bool names_repeat = names.size() == 1 ? seatless > most_namesakes_of_a_match : names.size() < seatless;
        return names_repeat || starters.size() > most_peers_of_a_match;
    }

    bool hold_namesakes(const Indexes& leaders) const {
        std::set<std::uint64_t> names;
        return !std::ranges::all_of(starters_in(leaders), [&](const PeerMark* peer) {
            return names.insert(peer->name).second && names.size() <= most_peers_of_a_match;
        });
    }

    bool hold_strangers(const Indexes& leaders) const {
        const std::vector<const PeerMark*> starters = starters_in(leaders);
        return std::ranges::any_of(starters,
                                   [&](const PeerMark* peer) { return are_strangers(*starters.front(), *peer); });
    }

    void unite_all(const Indexes& leaders) {
        for (const std::size_t leader : leaders) unite(leaders.front(), leader);
    }

    std::vector<std::uint64_t> closings_in(std::size_t leader) const {
        std::vector<std::uint64_t> closings;
        for (const std::size_t member : members_[leader]) {
            for (const PeerMark& peer : sightings_[member].peers)
                std::ranges::copy(peer.closing, std::back_inserter(closings));
        }
        return closings;
    }

    /// Gives each late joiner to the match that ended with the same inputs, if there is only one.
    void seat_joiners(const Indexes& leaders) {
        std::map<std::uint64_t, std::set<std::size_t>> ended_so;
        Indexes joiners;
        for (const std::size_t leader : leaders) {
            if (starters_in({leader}).empty()) {
                joiners.push_back(leader);
                continue;
            }
            for (const std::uint64_t closing : closings_in(leader)) ended_so[closing].insert(leader);
        }
        for (const std::size_t joiner : joiners) {
            std::set<std::size_t> matches;
            for (const std::uint64_t closing : closings_in(joiner)) {
                const auto found = ended_so.find(closing);
                if (found != ended_so.end() && found->second.size() == 1) matches.merge(std::set(found->second));
            }
            if (matches.size() == 1) unite(*matches.begin(), joiner);
        }
    }

    void unite_place(const Indexes& leaders, bool is_proof) {
        if (leaders.size() < 2) return;
        if (!hold_several_matches(leaders) && (is_proof || !hold_strangers(leaders))) return unite_all(leaders);
        // The second round is for a peer that was set up with another seed.
        for (const bool by_start : {true, false}) {
            std::map<std::pair<std::uint64_t, std::uint64_t>, Indexes> openings;
            for (const std::size_t leader : leaders_of(leaders)) {
                const std::vector<const PeerMark*> starters = starters_in({leader});
                if (starters.empty() || (!by_start && starters.front()->habits.empty())) continue;
                openings[{by_start ? starters.front()->start : 0, starters.front()->opening}].push_back(leader);
            }
            for (const auto& [opening, alike] : openings) {
                // A game may give every peer the same seat.
                if (!hold_several_matches(alike) || (by_start && !hold_namesakes(alike))) unite_all(alike);
            }
        }
        seat_joiners(leaders_of(leaders));
    }

    const std::vector<Sighting>& sightings_;
    /// For each sighting, the one that stands for its match; and for each of those, all of the match.
    Indexes leaders_;
    std::vector<Indexes> members_;
};

}  // namespace

std::vector<Indexes> sort_into_matches(const std::vector<Sighting>& sightings, bool are_one_bundle) {
    using Key = std::optional<std::string_view>;
    const auto without_id = [](auto place_of) {
        return [place_of](const Sighting& each) { return each.match_id.empty() ? Key(place_of(each)) : std::nullopt; };
    };
    const auto archive_of = [](const Sighting& each) {
        return each.archive == 0 ? Key() : std::string_view(each.shown).substr(0, each.archive);
    };
    Sorter sorter(sightings);
    sorter.unite_copies();
    sorter.unite_by([](const Sighting& each) { return each.match_id.empty() ? Key() : each.match_id; }, true);
    const auto place_of = [](const Sighting& each) {
        return folder_of(each.fills_folder ? folder_of(each.shown) : each.shown);
    };
    sorter.unite_by(without_id(place_of), false);
    sorter.unite_by(without_id(archive_of), false);
    // Each player may have packed their own file.
    sorter.unite_by(without_id([&](const Sighting& each) {
                        return each.archive == 0 ? place_of(each) : folder_of(*archive_of(each));
                    }),
                    false);
    sorter.unite_folders_of_peers();
    if (are_one_bundle) sorter.unite_by(without_id([](const Sighting&) { return std::string_view(); }), false);
    return sorter.take();
}

}  // namespace forkpoint::analysis
