#include "inspector/report/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "formats/base/folders.hpp"
#include "formats/base/path_text.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

using Instant = std::chrono::system_clock::time_point;

bool leads_out(const std::filesystem::path& relative) {
    return relative.empty() || relative.has_root_path() || *relative.begin() == "..";
}

/// A recording may name any file, and what `.env` or `.git/config` holds must not end up in a report.
bool is_hidden(const std::filesystem::path& relative) {
    return std::ranges::any_of(relative, [](const auto& part) { return formats::path_text(part).starts_with('.'); });
}

bool holds_source(const std::filesystem::path& root, const std::filesystem::path& relative) {
    // Checked before the disk is touched, as merely looking up a network path has effects.
    if (leads_out(relative) || is_hidden(relative)) return false;
    std::error_code error;
    const std::filesystem::path real = std::filesystem::canonical(root / relative, error);
    const std::filesystem::path inside = real.lexically_relative(root);
    return !error && !leads_out(inside) && !is_hidden(inside) && std::filesystem::is_regular_file(real, error);
}

/// The path within the folder, if the absolute path lies there as it is written or as its links resolve.
std::optional<std::filesystem::path> in_place(const std::filesystem::path& folder, const std::filesystem::path& path) {
    std::error_code error;
    for (const auto& root : {std::filesystem::absolute(folder, error), std::filesystem::canonical(folder, error)}) {
        std::filesystem::path relative = path.lexically_relative(root.lexically_normal());
        if (!leads_out(relative)) return relative;
    }
    return {};
}

std::optional<Instant> time_of_file(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::file_time_type time = std::filesystem::last_write_time(file, error);
    if (error) return {};
    return std::chrono::time_point_cast<Instant::duration>(std::chrono::file_clock::to_sys(time));
}

/// When the recording began, or was written if it does not say.
std::optional<Instant> time_of_track(const Track& track) {
    const auto started = track.info().environment.find("started");
    std::istringstream text(started == track.info().environment.end() ? "" : started->second);
    std::tm time{};
    // The clock's range ends a few centuries from now.
    if (!(text >> std::get_time(&time, "%Y-%m-%dT%H:%M:%SZ")) || time.tm_year < 70 || time.tm_year > 300)
        return time_of_file(track.source());
    const std::chrono::sys_days day(std::chrono::year(time.tm_year + 1900) / (time.tm_mon + 1) / time.tm_mday);
    // It is given in whole seconds.
    return day + std::chrono::seconds((time.tm_hour * 60 + time.tm_min) * 60 + time.tm_sec + 1);
}

std::optional<Instant> time_of_recording(const Tracks& tracks) {
    std::optional<Instant> latest;
    for (const Track& track : tracks) {
        if (track.info().origin != detail::Origin::replay) latest = std::max(latest, time_of_track(track));
    }
    return latest;
}

/// Behind `env` or a launcher, the program is any word of the command.
std::optional<Instant> time_of_build(std::span<const std::vector<std::string>> games) {
    std::optional<Instant> latest;
    for (const std::vector<std::string>& command : games) {
        for (const std::string& word : command) latest = std::max(latest, time_of_file(formats::path_from_text(word)));
    }
    return latest;
}

std::optional<detail::TickRecord> record_at(const detail::Site& site, const SourceWitnesses& witnesses) {
    const TickAlignment* guilty = telling_tick(witnesses.comparison);
    for (const Frame tick : {witnesses.tick.value_or(-1), guilty ? guilty->tick : -1}) {
        for (const Track& track : witnesses.tracks) {
            const auto read = tick < 0 ? std::nullopt : track.read(tick, {.state = false});
            if (!read) continue;
            for (const detail::Step& step : read->steps) {
                for (const detail::TickRecord& record : step.records) {
                    if (record.site && *record.site == site) return record;
                }
            }
        }
    }
    return {};
}

/// The library's own calls, and what games tend to name the functions and macros that they wrap around them.
std::vector<std::string> words_of_call(const detail::TickRecord& record) {
    const std::string name = '"' + record.name + '"';
    switch (record.kind) {
        case detail::RecordKind::draw: return {"below", "next", "draw", "rand", "rng", "roll"};
        case detail::RecordKind::query: return {"query", "input"};
        case detail::RecordKind::checkpoint: return {"trace", "checkpoint", name};
        case detail::RecordKind::event: return {"emit", "event", name};
        default: return {"hint", "trail", name};
    }
}

/// The code of the statement that the site lies in: compilers differ in which line of a long call they name.
std::string statement_in(const SourceExcerpt& excerpt) {
    constexpr std::ptrdiff_t reach = 4;
    const auto code = [&](std::ptrdiff_t row) {
        std::string text = excerpt.lines[row].substr(0, excerpt.lines[row].find("//"));
        return text.erase(text.find_last_not_of(' ') + 1);
    };
    const auto ends = [&](std::ptrdiff_t row) {
        return code(row).empty() || std::string_view(";{}").find(code(row).back()) != std::string_view::npos;
    };
    const std::ptrdiff_t focus = excerpt.site.line - excerpt.first_line;
    std::string text = code(focus);
    if (text.empty()) return text;
    for (std::ptrdiff_t row = focus - 1; row >= 0 && row >= focus - reach && !ends(row); --row)
        text.insert(0, code(row));
    for (std::ptrdiff_t row = focus + 1; row < std::ssize(excerpt.lines) && row <= focus + reach && !ends(row - 1);
         ++row)
        text += code(row);
    return text;
}

bool looks_like(const SourceExcerpt& excerpt, const detail::TickRecord& record) {
    const std::string statement = statement_in(excerpt);
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::ranges::any_of(words_of_call(record), [&](const std::string& word) {
        return !std::ranges::search(statement, word, {}, lower, lower).empty();
    });
}

std::string as_shown(std::string_view line) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    std::string text;
    for (const char c : line) text.append(c == '\t' ? 4 : 1, c == '\t' ? ' ' : c);
    return text;
}

}  // namespace

std::optional<std::filesystem::path> find_source(const std::filesystem::path& folder, const std::string& file) {
    std::error_code error;
    const std::filesystem::path root = std::filesystem::canonical(folder, error);
    if (error || file.find('\0') != std::string::npos) return {};
    const std::filesystem::path path = formats::path_from_text(file).lexically_normal();
    const std::optional<std::filesystem::path> certain = path.has_root_path() ? in_place(folder, path) : path;
    if (certain) return holds_source(root, *certain) ? certain : std::nullopt;
    for (std::filesystem::path end = path.relative_path(); !end.empty() && end != ".";
         end = end.lexically_relative(*end.begin())) {
        if (holds_source(root, end)) return end;
    }
    return {};
}

SourceExcerpt read_source_excerpt(const std::filesystem::path& folder, const detail::Site& site, std::uint32_t reach) {
    const std::optional<std::filesystem::path> found = find_source(folder, site.file);
    if (!found) {
        throw formats::Error(Code::not_found, formats::shareable_source(site.file) +
                                                  " is not in the source folder, and nothing outside it is opened.");
    }
    const std::filesystem::path meant = formats::path_from_text(site.file).lexically_normal();
    SourceExcerpt excerpt{
        .file = formats::generic_text(*found),
        .site = site,
        .first_line = site.line > reach ? site.line - reach : 1,
        .modified = time_of_file(folder / *found).value_or(Instant()),
        .by_name_alone = meant.has_root_path() && !found->has_parent_path() && !in_place(folder, meant)};
    std::ifstream stream(folder / *found, std::ios::binary);
    if (!stream) throw formats::Error(Code::io, excerpt.file + ": " + std::generic_category().message(errno));
    std::string line;
    for (std::uint64_t number = 1; number <= std::uint64_t{site.line} + reach && std::getline(stream, line); ++number) {
        if (number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
        if (number >= excerpt.first_line) excerpt.lines.push_back(as_shown(line));
    }
    if (site.line == 0 || site.line - excerpt.first_line >= excerpt.lines.size()) {
        throw formats::Error(Code::not_found,
                             fmt::format("{} has no line {}. The folder may hold another version of the game.",
                                         excerpt.file, site.line));
    }
    return excerpt;
}

std::string source_doubt(const SourceExcerpt& excerpt, const SourceWitnesses& witnesses) {
    const std::optional<Instant> recorded = time_of_recording(witnesses.tracks);
    const bool is_newer = recorded && excerpt.modified > *recorded;
    const std::optional<detail::TickRecord> record = record_at(excerpt.site, witnesses);
    if (record && !looks_like(excerpt, *record)) {
        return fmt::format("Line {} does not look like the {} that was recorded there. {}", excerpt.site.line,
                           name_of(record->kind),
                           is_newer ? "The file was saved after the recording was made."
                                    : "The folder may hold another version of the game.");
    }
    // A line that was not recorded comes from the program that was traced, which may be younger than the recording.
    const std::optional<Instant> built = record ? std::nullopt : time_of_build(witnesses.games);
    if (is_newer && excerpt.modified > built) {
        return fmt::format("This file was saved after the {}, so its lines may have moved.",
                           built > recorded ? "game was built" : "recording was made");
    }
    return excerpt.by_name_alone ? "The game was built in another folder, so this file was found by its name alone."
                                 : "";
}

}  // namespace forkpoint::analysis
