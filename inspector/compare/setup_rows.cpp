#include <algorithm>
#include <set>

#include "formats/base/hex_word.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/compare/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

using detail::TrackInfo;
using Cell = std::optional<std::string>;
using TextMap = std::map<std::string, std::string>;

Cell unless_empty(const std::string& text) {
    return text.empty() ? Cell() : text;
}

Cell unless_zero(std::uint64_t number) {
    return number == 0 ? Cell() : std::to_string(number);
}

Cell seat_of(const TrackInfo& info) {
    std::vector<std::string> players;
    for (const Player player : info.local_players) players.push_back(std::to_string(player));
    return unless_empty(listed(players));
}

Cell switch_of(const TrackInfo& info, bool on) {
    return info.origin == detail::Origin::imported ? Cell() : on ? "on" : "off";
}

class SetupTable {
public:
    explicit SetupTable(const Tracks& tracks) : tracks_(tracks) {}

    /// A value that a track does not state is unknown, and no difference.
    void add(SetupPart part, std::string name, const std::function<Cell(const TrackInfo&)>& cell_of) {
        SetupRow row{part, std::move(name)};
        std::set<std::string> distinct;
        for (const Track& track : tracks_) {
            if (const Cell& cell = row.values.emplace_back(cell_of(track.info()))) distinct.insert(*cell);
        }
        row.differs = distinct.size() > 1;
        if (!distinct.empty()) rows.push_back(std::move(row));
    }

    /// An entry that a track lacks is a difference, unless the track is a log that states no such entries at all.
    void add_each(SetupPart part, const std::string& prefix, TextMap (*map_of)(const TrackInfo&)) {
        std::set<std::string> names;
        std::map<const TrackInfo*, TextMap> maps;
        for (const Track& track : tracks_) {
            for (const auto& entry : maps[&track.info()] = map_of(track.info())) names.insert(entry.first);
        }
        for (const std::string& name : names) {
            bool lacking = false;
            add(part, prefix + name, [&](const TrackInfo& info) -> Cell {
                const TextMap& map = maps.at(&info);
                if (const auto entry = map.find(name); entry != map.end()) return entry->second;
                lacking = lacking || !map.empty() || info.origin != detail::Origin::imported;
                return std::nullopt;
            });
            rows.back().differs = rows.back().differs || lacking;
        }
    }

    std::vector<SetupRow> rows;

private:
    const Tracks& tracks_;
};

}  // namespace

std::vector<SetupRow> setup_rows(const Tracks& tracks) {
    SetupTable table(tracks);
    SetupPart part = SetupPart::must_match;
    table.add(part, "game", [](const TrackInfo& info) { return unless_empty(info.setup.game); });
    table.add(part, "tick rate", [](const TrackInfo& info) { return unless_zero(info.tick_rate); });
    table.add_each(part, "content ", [](const TrackInfo& info) { return info.setup.content; });

    part = SetupPart::option;
    const std::size_t seat_row = table.rows.size();
    table.add(part, "local players", seat_of);
    if (table.rows.size() > seat_row) table.rows[seat_row].per_peer = true;
    table.add(part, "session seed", [](const TrackInfo& info) { return unless_zero(info.seed); });
    table.add(part, "prediction window", [](const TrackInfo& info) { return unless_zero(info.prediction_window); });
    table.add(part, "rollback", [](const TrackInfo& info) { return switch_of(info, info.rollback); });
    table.add(part, "guard", [](const TrackInfo& info) { return switch_of(info, info.guard); });
    table.add_each(part, "", [](const TrackInfo& info) { return info.setup.options; });

    part = SetupPart::environment;
    table.add(part, "match id", [](const TrackInfo& info) { return unless_empty(info.setup.match_id); });
    table.add(part, "game version", [](const TrackInfo& info) { return unless_empty(info.setup.game_version); });
    table.add(part, "build id", [](const TrackInfo& info) { return unless_empty(info.setup.build_id); });
    table.add(part, "schema", [](const TrackInfo& info) {
        return info.state_schema ? formats::hex_word(info.state_schema->id()) : Cell();
    });
    table.add_each(part, "", shown_environment);
    return std::move(table.rows);
}

std::vector<std::string> setup_mismatches(const Comparison& comparison) {
    std::vector<std::string> names;
    for (const SetupRow& row : comparison.setup) {
        if (row.part == SetupPart::must_match && row.differs) names.push_back(row.name);
    }
    return names;
}

}  // namespace forkpoint::analysis
