#include "formats/base/folders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

namespace forkpoint::formats {
namespace {

constexpr std::string_view path_separators = "/\\";
/// What may stand before a path in a sentence or a command, and after one.
constexpr std::string_view path_openers = " \t\r\n\"'`(<[{=,;:";
constexpr std::string_view path_closers = " \t\r\n\"'`)>]},;:";

bool is_one_of(std::string_view set, std::string_view text, std::size_t at) {
    return at < text.size() && set.find(text[at]) != std::string_view::npos;
}

std::string_view last_part(std::string_view path) {
    return path.substr(path.find_last_of(path_separators) + 1);
}

bool starts_outside(std::string_view path) {
    const auto is_letter = [](char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); };
    if (path.size() > 2 && is_letter(path[0]) && path[1] == ':') return is_one_of(path_separators, path, 2);
    while (path.starts_with("./")) path.remove_prefix(2);
    return path.starts_with('/') || path.starts_with("\\\\") || path.starts_with("~/") ||
           (path.starts_with("..") && is_one_of(path_separators, path, 2));
}

/// Recordings of release 1 hold `../../home/alice/game/b.c` without its dots, so only the first folders give it away.
bool starts_at_homes(std::string_view path) {
    constexpr std::string_view homes[] = {"home/", "Users/", "root/", "var/home/", "usr/home/", "mnt/c/Users/"};
    return std::ranges::any_of(homes, [&](std::string_view home) {
        const std::string_view word = path.substr(0, path.find(' ', path.find(' ') + 1));
        return path.starts_with(home) && word.find('/', home.size()) != std::string_view::npos;
    });
}

std::size_t word_end(std::string_view text, std::size_t from) {
    return std::min(text.find_first_of(" \t\r\n\"", from), text.size());
}

/// The path that `text` starts with. It runs on over a space where the next word goes on with folders, as in
/// `/home/Ann Lee/game`.
std::string_view leading_path(std::string_view text) {
    std::size_t end = word_end(text, 0);
    while (is_one_of(" ", text, end) && last_part(text.substr(0, end)).find_first_of(".:,") == std::string_view::npos) {
        const std::string_view next = text.substr(end + 1, word_end(text, end + 1) - end - 1);
        if (next.find_first_of(path_separators) == std::string_view::npos || is_one_of("-.(", next, 0) ||
            is_one_of(path_openers, next, 0) || starts_outside(next)) {
            break;
        }
        end += 1 + next.size();
    }
    return text.substr(0, end);
}

/// The last part of a path, unless that is the name of a user.
std::string without_folders(std::string_view path) {
    const std::string_view name = last_part(path);
    const std::string_view parent = last_part(path.substr(0, path.size() - name.size() - 1));
    if (parent == "home" || parent == "Users") {
        return "~" + std::string(name.substr(std::min(name.find_first_of(path_closers), name.size())));
    }
    return (starts_outside(path) ? ".../" : "") + std::string(name);
}

}  // namespace

std::string shareable_source(std::string_view file) {
    return std::string(starts_outside(file) || starts_at_homes(file) ? last_part(file) : file);
}

std::string source_root_hash(std::string root) {
    std::replace(root.begin(), root.end(), '\\', '/');
    if (!root.ends_with('/')) root += '/';
    return fmt::format("{:04x}", detail::hash_bytes(std::as_bytes(std::span(root))) & 0xFFFF);
}

detail::SitePtr shareable_site(const detail::SitePtr& site) {
    if (!site || !(starts_outside(site->file) || starts_at_homes(site->file))) return site;
    return std::make_shared<const detail::Site>(detail::Site{shareable_source(site->file), site->line});
}

void make_sites_shareable(detail::Step& step) {
    step.site = shareable_site(step.site);
    for (detail::TickRecord& record : step.records) record.site = shareable_site(record.site);
}

void FolderCutter::replace(const std::string& path, const std::string& name) {
    if (path.empty() || path == name) return;
    const auto for_a_shell = [](const std::string& text) {
        std::string quoted;
        for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
        return quoted;
    };
    known_.emplace(path, name);
    known_.emplace(for_a_shell(path), for_a_shell(name));
}

std::string FolderCutter::cut(std::string_view text) const {
    constexpr std::size_t longest_path = 4096;
    std::string out;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view before = text.substr(0, at);
        const std::string_view rest = text.substr(at, longest_path);
        // After `["` comes the name of a field, and after `http:` no folder of this machine.
        const bool is_address = before.ends_with(':') && rest.starts_with("//") && !rest.starts_with("///");
        if (at == 0 || (is_one_of(path_openers, text, at - 1) && !before.ends_with("[\"") && !is_address)) {
            const auto known = std::ranges::find_if(known_, [&](const auto& entry) {
                return rest.starts_with(entry.first) && !is_one_of(path_separators, rest, entry.first.size());
            });
            if (known != known_.end()) {
                out += known->second;
                at += known->first.size();
                continue;
            }
            const std::string_view path = starts_outside(rest) || starts_at_homes(rest) ? leading_path(rest) : "";
            if (path.find_first_of(path_separators, path.find_first_not_of(path_separators)) !=
                std::string_view::npos) {
                out += without_folders(path);
                at += path.size();
                continue;
            }
        }
        out += text[at++];
    }
    return out;
}

}  // namespace forkpoint::formats
