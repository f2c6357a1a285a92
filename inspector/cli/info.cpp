// The info command.

#include <fmt/format.h>

#include "formats/base/names.hpp"
#include "formats/base/path_text.hpp"
#include "formats/jsonl/json_text.hpp"
#include "inspector/cli/selection.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::cli {
namespace {

using formats::json_array;
using formats::JsonObject;
using TextMap = std::map<std::string, std::string>;

/// How many entries of a list the text shows. The JSON has them all.
constexpr std::size_t listed_entries = 20;

std::string text_map_json(const TextMap& map) {
    JsonObject json;
    for (const auto& [name, value] : map) json.text(name, value);
    return json.json();
}

std::string range_json(formats::FrameRange range) {
    return fmt::format("[{},{}]", range.first, range.last);
}

std::string gap_json(const formats::Gap& gap) {
    JsonObject json;
    json.raw("frames", range_json(gap.frames)).flag("states_only", gap.states_only);
    return json.text("reason", gap.reason).json();
}

std::string note_json(const detail::Note& note) {
    JsonObject json;
    json.number("frame", note.frame).text("kind", note.kind).number("player", note.player);
    return json.text("text", note.text).json();
}

std::string setup_json(const detail::TrackInfo& info) {
    JsonObject json;
    json.text("game", info.setup.game).text("match_id", info.setup.match_id);
    json.text("game_version", info.setup.game_version).text("build_id", info.setup.build_id);
    json.number("tick_rate", info.tick_rate).number("prediction_window", info.prediction_window);
    json.raw("local_players", json_array(info.local_players, [](Player player) { return std::to_string(player); }));
    json.raw("content", text_map_json(info.setup.content)).raw("options", text_map_json(info.setup.options));
    return json.raw("environment", text_map_json(info.environment)).json();
}

std::string track_info_json(const formats::Track& track) {
    const formats::TrackSummary& summary = track.summary();
    JsonObject json;
    json.text("name", track.name()).text("file", formats::path_text(track.source()));
    json.text("origin", formats::word_for(formats::origin_words, track.info().origin));
    json.text("mode", track.info().light ? "light" : "full");
    json.raw("first_frame", summary.frames ? std::to_string(summary.frames->first) : "null");
    json.raw("last_frame", summary.frames ? std::to_string(summary.frames->last) : "null");
    json.raw("last_recorded_frame", summary.last_recorded >= 0 ? std::to_string(summary.last_recorded) : "null");
    json.number("rollbacks", summary.rollbacks).number("longest_rollback", summary.longest_rollback);
    json.flag("complete", summary.complete).raw("setup", setup_json(track.info()));
    json.raw("state_ranges", json_array(track.state_ranges(), range_json));
    json.raw("gaps", json_array(track.gaps(), gap_json));
    return json.raw("notes", json_array(track.notes(), note_json)).json();
}

/// A labelled line; nothing if the value is empty.
std::string info_row(std::string_view label, std::string_view value) {
    return value.empty() ? "" : line(fmt::format("  {:<18} {}", label, value));
}

template <class Items, class Describe>
std::string info_rows(std::string_view label, const Items& items, Describe describe) {
    std::string text;
    std::size_t shown = 0;
    for (const auto& item : items) {
        if (shown == listed_entries) return text + info_row("", fmt::format("and {} more", items.size() - shown));
        text += info_row(shown++ == 0 ? label : "", describe(item));
    }
    return text;
}

std::string final_frames_text(const formats::Track& track) {
    const formats::TrackSummary& summary = track.summary();
    if (!summary.frames) return summary.last_recorded < 0 ? "none" : "none is final";
    std::string text = fmt::format("{} to {} final", summary.frames->first, summary.frames->last);
    if (const std::uint32_t rate = track.info().tick_rate; rate != 0) {
        const Frame seconds = (summary.frames->last - summary.frames->first) / rate;
        text += fmt::format(" ({}:{:02}:{:02} at {} Hz)", seconds / 3600, seconds / 60 % 60, seconds % 60, rate);
    }
    if (summary.last_recorded > summary.frames->last) {
        text += fmt::format(", still guessed up to {}", summary.last_recorded);
    }
    return text;
}

std::string stored_states_text(const std::vector<formats::FrameRange>& ranges) {
    if (ranges.empty()) return "none";
    if (ranges.size() == 1) return frames_text(ranges.front());
    return fmt::format("{} stretches within {}", ranges.size(),
                       frames_text({ranges.front().first, ranges.back().last}));
}

std::string setup_text(const detail::TrackInfo& info) {
    const auto entry = [](const auto& pair) { return pair.first + " = " + pair.second; };
    std::string players;
    for (const Player player : info.local_players) players += (players.empty() ? "" : ", ") + std::to_string(player);
    std::string text = info_row("game", info.setup.game);
    text += info_row("game version", info.setup.game_version);
    text += info_row("match", info.setup.match_id);
    text += info_row("build", info.setup.build_id);
    text += info_row("local players", players);
    text += info_row("prediction window",
                     info.prediction_window != 0 ? analysis::counted(info.prediction_window, "frame") : "");
    text += info_rows("content", info.setup.content, entry);
    text += info_rows("options", info.setup.options, entry);
    return text + info_rows("environment", info.environment, entry);
}

std::string track_info_text(const formats::Track& track, const Console& console) {
    const formats::TrackSummary& summary = track.summary();
    std::string text = console.heading(fmt::format("Track {} in {}", track.name(), formats::path_text(track.source())));
    text += info_row("recording",
                     fmt::format("{}, {}, {}", formats::word_for(formats::origin_words, track.info().origin),
                                 track.info().light ? "light" : "full", summary.complete ? "complete" : "unfinished"));
    text += info_row("frames", final_frames_text(track));
    text += info_row("states", stored_states_text(track.state_ranges()));
    text += info_row("rollbacks", summary.rollbacks == 0
                                      ? "none"
                                      : fmt::format("{}, the longest {}", summary.rollbacks,
                                                    analysis::counted(summary.longest_rollback, "frame")));
    text += info_rows("gaps", track.gaps(), [](const formats::Gap& gap) { return analysis::describe(gap); });
    text += info_rows("notes", track.notes(), [](const detail::Note& note) {
        const std::string player = note.player ? fmt::format(", player {}", *note.player) : "";
        return fmt::format("frame {}: {}{}{}{}", note.frame, note.kind, player, note.text.empty() ? "" : ": ",
                           note.text);
    });
    return text + setup_text(track.info());
}

}  // namespace

Outcome info_command(const Arguments& arguments, Console& console) {
    const formats::Tracks tracks = open_selected(arguments, console);
    const std::vector<std::string> warnings = warnings_of(tracks);
    console.warn(warnings);
    if (arguments.json) {
        JsonObject json;
        json.raw("tracks", json_array(tracks, track_info_json));
        return {json.raw("warnings", json_array(warnings, formats::json_string)).json() + '\n'};
    }
    std::string text;
    for (const formats::Track& track : tracks) text += (text.empty() ? "" : "\n") + track_info_text(track, console);
    return {text};
}

}  // namespace forkpoint::cli
