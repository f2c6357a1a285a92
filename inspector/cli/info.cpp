// The info command.

#include <fmt/format.h>

#include "formats/base/names.hpp"
#include "formats/base/path_text.hpp"
#include "formats/json/layout_text.hpp"
#include "inspector/cli/json.hpp"
#include "inspector/cli/selection.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::cli {
namespace {

/// A layout would fill pages.
std::map<std::string, std::string> environment_of(const detail::TrackInfo& info) {
    std::map<std::string, std::string> environment = info.environment;
    environment.erase(formats::layout_key);
    return environment;
}

/// How many entries of a list the text shows. The JSON has them all.
constexpr std::size_t listed_entries = 20;

Json gap_json(const formats::Gap& gap) {
    return {{"frames", range_json(gap.frames)}, {"states_only", gap.states_only}, {"reason", gap.reason}};
}

Json note_json(const detail::Note& note) {
    return {{"frame", note.frame}, {"kind", note.kind}, {"player", or_null(note.player)}, {"text", note.text}};
}

Json setup_json(const detail::TrackInfo& info) {
    return {{"game", info.setup.game},
            {"match_id", info.setup.match_id},
            {"game_version", info.setup.game_version},
            {"build_id", info.setup.build_id},
            {"tick_rate", info.tick_rate},
            {"prediction_window", info.prediction_window},
            {"local_players", info.local_players},
            {"content", info.setup.content},
            {"options", info.setup.options},
            {"environment", environment_of(info)}};
}

Json track_info_json(const formats::Track& track) {
    const formats::TrackSummary& summary = track.summary();
    return {{"name", track.name()},
            {"file", formats::path_text(track.source())},
            {"origin", analysis::name_of(track.info().origin)},
            {"mode", track.info().light ? "light" : "full"},
            {"first_frame", summary.frames ? Json(summary.frames->first) : Json()},
            {"last_frame", summary.frames ? Json(summary.frames->last) : Json()},
            {"last_recorded_frame", summary.last_recorded >= 0 ? Json(summary.last_recorded) : Json()},
            {"rollbacks", summary.rollbacks},
            {"longest_rollback", summary.longest_rollback},
            {"complete", summary.complete},
            {"setup", setup_json(track.info())},
            {"state_ranges", array_of(track.state_ranges(), range_json)},
            {"gaps", array_of(track.gaps(), gap_json)},
            {"notes", array_of(track.notes(), note_json)}};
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
    return text + info_rows("environment", analysis::shown_environment(info), entry);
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

Options declare_info(Inputs& inputs) {
    return input_options(inputs, Files::several, "Only this track; may be repeated");
}

Outcome run_info(const Inputs& inputs, Console& console) {
    const formats::Tracks tracks = open_selected(inputs, console);
    const std::vector<std::string> warnings = warnings_of(tracks);
    console.warn(warnings);
    if (console.wants_json())
        return {json_line({{"tracks", array_of(tracks, track_info_json)}, {"warnings", warnings}})};
    std::string text;
    for (const formats::Track& track : tracks) text += (text.empty() ? "" : "\n") + track_info_text(track, console);
    return {text};
}

}  // namespace

Command info_command() {
    return make_command("info", "List tracks, setup, ranges and gaps", "A.fprec", declare_info, run_info);
}

}  // namespace forkpoint::cli
