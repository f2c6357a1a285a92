#include "inspector/run/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "formats/base/path_text.hpp"
#include "inspector/run/launcher.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

std::string with_each_replaced(const std::string& text, char old, std::string_view replacement) {
    std::string result;
    for (const char& c : text) result += c == old ? replacement : std::string_view(&c, 1);
    return result;
}

std::string shell_word(const std::string& text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    if (!text.empty() && text.find_first_not_of(plain) == std::string::npos) return text;
    return "'" + with_each_replaced(text, '\'', "'\\''") + "'";
}

bool names_a_file(const std::string& text) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(formats::path_from_text(text), ignored);
}

/// The track that a `TRACK=COMMAND` argument names, or null if it is a command alone.
const Track* track_before_equals(const std::string& argument, const Tracks& tracks) {
    const Track* named = nullptr;
    std::vector<std::string> names;
    for (const Track& track : tracks) {
        names.push_back(track.name());
        const bool longer = !named || track.name().size() > named->name().size();
        if (longer && argument.starts_with(track.name() + "=")) named = &track;
    }
    const std::size_t mark = argument.find_first_of("= /\\\"");
    if (named || mark == std::string::npos || argument[mark] != '=' || names_a_file(argument)) return named;
    throw formats::Error(Code::invalid_argument,
                         fmt::format("--game {}: there is no track \"{}\", only {}; to set a variable, start with env",
                                     argument, argument.substr(0, mark), listed(names)));
}

}  // namespace

const std::vector<std::string>& Games::command_for(const Track& track) const {
    const auto own = by_track.find(track.name());
    return own == by_track.end() ? command : own->second;
}

Games parse_games(const std::vector<std::string>& arguments, const Tracks& tracks) {
    Games games;
    for (const std::string& argument : arguments) {
        const Track* track = track_before_equals(argument, tracks);
        const std::string text = track ? argument.substr(track->name().size() + 1) : argument;
        const auto refuse = [&](const std::string& why) {
            throw formats::Error(Code::invalid_argument, fmt::format("--game {}: {}", argument, why));
        };
        std::vector<std::string>& command = track ? games.by_track[track->name()] : games.command;
        if (!command.empty()) {
            refuse(track ? "that track has a game already"
                         : "a game is named already; give each its track, as A=./game");
        }
        command = names_a_file(text) ? std::vector{text} : split_command(text);
        if (command.empty()) refuse("no program is named");
    }
    return games;
}

std::vector<Player> parse_seat(const std::string& text) {
    std::vector<Player> seat;
    if (text == "none") return seat;
    for (const char *at = text.data(), *end = at + text.size();; ++at) {
        const auto [stop, error] = std::from_chars(at, end, seat.emplace_back());
        at = stop;
        if (error != std::errc{} || (at != end && *at != ',')) {
            throw formats::Error(Code::invalid_argument, "--seat " + text + ": give players as in 1, 0,2 or none");
        }
        if (at == end) break;
    }
    std::ranges::sort(seat);
    seat.erase(std::unique(seat.begin(), seat.end()), seat.end());
    return seat;
}

std::string seat_text(const std::vector<Player>& seat) {
    std::string text;
    for (const Player player : seat) text += (text.empty() ? "" : ",") + std::to_string(player);
    return text.empty() ? "none" : text;
}

std::string command_text(const std::vector<std::string>& command) {
    if (command.size() == 1 && names_a_file(command.front())) return command.front();
    std::string text;
    for (const std::string& word : command) {
        const std::string escaped = with_each_replaced(word, '"', R"(""")");
        text += text.empty() ? "" : " ";
        text += word.find_first_of(" \t\n") == std::string::npos ? escaped : '"' + escaped + '"';
    }
    return text;
}

std::string replay_command_line(const Tracks& tracks, std::size_t track, const std::vector<std::string>& game,
                                std::chrono::seconds time_limit, const ReplayOptions& options) {
    std::string line = "forkpoint replay";
    std::vector<std::filesystem::path> files;
    for (const Track& each : tracks) {
        if (each.info().origin == detail::Origin::replay || std::ranges::count(files, each.source()) != 0) continue;
        files.push_back(each.source());
        const std::string file = formats::path_text(each.source());
        line += " " + shell_word(file.starts_with('-') ? "./" + file : file);
    }
    const auto add = [&line](std::string_view flag, const std::string& value) {
        line += fmt::format(" {}{}{}", flag, value.starts_with('-') ? '=' : ' ', shell_word(value));
    };
    if (tracks.size() > 1) add("--track", tracks[track].name());
    add("--game", command_text(game));
    if (options.mode != ReplayMode::straight) add("--mode", std::string(mode_name(options.mode)));
    if (options.until) add("--until", std::to_string(*options.until));
    if (options.seat) add("--seat", seat_text(*options.seat));
    if (!options.options_of.empty()) add("--options-of", options.options_of);
    if (options.shuffle != 0) add("--shuffle", std::to_string(options.shuffle));
    if (options.pause_at) add("--pause-at", std::to_string(*options.pause_at));
    if (options.pause_ms != ReplayOptions{}.pause_ms) add("--pause-ms", std::to_string(options.pause_ms));
    if (options.break_at) add("--break-at", std::to_string(*options.break_at));
    for (const std::string& path : options.diff.ignore) add("--ignore", path);
    for (const std::string& path : options.diff.unordered) add("--unordered", path);
    for (const std::string& key : options.diff.keys) add("--key", key);
    if (time_limit != Games{}.time_limit) add("--time-limit", std::to_string(time_limit.count()));
    return line;
}

}  // namespace forkpoint::analysis
