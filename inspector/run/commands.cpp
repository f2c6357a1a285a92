#include "inspector/run/commands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/path_text.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

std::string with_each_replaced(const std::string& text, char old, std::string_view replacement) {
    std::string result;
    for (const char& c : text) result += c == old ? replacement : std::string_view(&c, 1);
    return result;
}

bool names_a_file(const std::string& text) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(formats::path_from_text(text), ignored);
}

/// The track that a `TRACK=COMMAND` argument names, or null.
const Track* track_before_equals(const std::string& argument, const Tracks& tracks) {
    const Track* named = nullptr;
    for (const Track& track : tracks) {
        const bool longer = !named || track.name().size() > named->name().size();
        if (longer && argument.starts_with(track.name() + "=")) named = &track;
    }
    return named;
}

bool names_a_stranger(const std::string& argument) {
    const std::size_t mark = argument.find_first_of("= /\\\"");
    return mark != std::string::npos && argument[mark] == '=' && !names_a_file(argument);
}

[[noreturn]] void refuse_stranger(const std::string& argument, const Tracks& tracks) {
    std::vector<std::string> names;
    for (const Track& track : tracks) names.push_back(track.name());
    throw formats::Error(Code::invalid_argument,
                         fmt::format("--game {}: there is no track \"{}\", only {}; to set a variable, start with env",
                                     argument, argument.substr(0, argument.find('=')), listed(names)));
}

}  // namespace

const std::vector<std::string>& Games::command_for(const Track& track) const {
    const auto own = by_track.find(track.name());
    return own == by_track.end() ? command : own->second;
}

Games parse_games(const std::vector<std::string>& arguments, const Tracks& tracks, Strangers strangers) {
    Games games;
    for (const std::string& argument : arguments) {
        const Track* track = track_before_equals(argument, tracks);
        if (!track && names_a_stranger(argument)) {
            if (strangers == Strangers::passed_over) continue;
            refuse_stranger(argument, tracks);
        }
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

std::vector<std::string> split_command(const std::string& text) {
    constexpr std::string_view literal_quote = R"(""")";
    constexpr std::string_view spaces = " \t\n\v\f\r";
    std::vector<std::string> words(1);
    bool quoted = false;
    for (std::string_view rest = text; !rest.empty();) {
        const bool literal = rest.starts_with(literal_quote);
        const char next = rest.front();
        rest.remove_prefix(literal ? literal_quote.size() : 1);
        if (next == '"' && !literal) {
            quoted = !quoted;
        } else if (!quoted && spaces.find(next) != std::string_view::npos) {
            words.emplace_back();
        } else {
            words.back() += next;
        }
    }
    std::erase(words, "");
    return words;
}

std::string command_text(const std::vector<std::string>& command) {
    return command.size() == 1 && names_a_file(command.front()) ? command.front() : join_command(command);
}

std::string join_command(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) {
        const std::string escaped = with_each_replaced(word, '"', R"(""")");
        text += text.empty() ? "" : " ";
        text += word.find_first_of(" \t\n") == std::string::npos ? escaped : '"' + escaped + '"';
    }
    return text;
}

}  // namespace forkpoint::analysis
