#include "formats/open/frame_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "formats/base/path_text.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/open/archive.hpp"
#include "formats/text/pattern.hpp"
#include "formats/text/scan.hpp"

namespace forkpoint::formats {
namespace {

/// More numbered files than this are not one for each peer.
constexpr std::size_t most_numbered_peers = 4;
constexpr Frame highest_peer_number = 8;

/// A file's name: text, number, text, and so on, with text at the end.
struct SplitName {
    LogFile* file = nullptr;
    std::vector<std::string> texts;
    std::vector<std::string> numbers;
};
using Namesakes = std::vector<SplitName>;

SplitName split_name(LogFile& file) {
    static const text::Pattern number(
        R"((?:^|[^0-9A-Za-z])([0-9][0-9a-fA-F]{3,}|[0-9a-fA-F]{6,})(?:$|[^0-9A-Za-z])|(\d+))", "");
    const std::string whole = path_text(content_name(file.shown));
    SplitName name{&file};
    std::string_view rest = std::string_view(whole).substr(0, whole.size() - content_extension(file.shown).size());
    while (const std::optional<std::string_view> digits = number.group_in(rest)) {
        name.texts.emplace_back(rest.data(), digits->data());
        name.numbers.emplace_back(*digits);
        rest.remove_prefix(name.texts.back().size() + digits->size());
    }
    name.texts.push_back(std::string(rest) + content_extension(file.shown));
    return name;
}

bool names_a_frame(const std::string& text) {
    static const text::Pattern word(R"((?i)(?:frame|tick|step|turn|tic|(?:^|[^a-z])f)[-_ .#]*$)", "");
    return word.find(text).has_value();
}

bool names_a_peer(const std::string& text) {
    static const text::Pattern word(
        R"((?i)(?:peer|player|client|server|guest|seat|node|host|user|machine|instance|(?:^|[^a-z])(?:p|pc|pid))[-_ .#]*$)",
        "");
    return word.find(text).has_value();
}

std::size_t distinct_numbers(const Namesakes& names, std::size_t position) {
    std::set<std::string_view> numbers;
    for (const SplitName& name : names) numbers.insert(name.numbers[position]);
    return numbers.size();
}

/// A date, a time of day, seconds since 1970, or a hash.
bool is_a_stamp(const Namesakes& names, std::size_t position) {
    static const text::Pattern stamp(R"(^(?:20\d{6}|(?:0[1-9]|1\d|2[0-3])[0-5]\d[0-5]\d|[1-9a-fA-F]\w{7,}|\w{16,})$)",
                                     "");
    return 2 * std::ranges::count_if(
                   names, [&](const SplitName& name) { return stamp.find(name.numbers[position]).has_value(); }) >
           std::ssize(names);
}

/// Which of the numbers in the names is the frame.
std::optional<std::size_t> frame_position(const Namesakes& names) {
    std::optional<std::size_t> best;
    std::pair<bool, std::size_t> best_rank;
    const std::vector<std::string>& texts = names.front().texts;
    for (std::size_t position = 0; position + 1 < texts.size(); ++position) {
        if (names_a_frame(texts[position])) return position;
        const std::size_t values = distinct_numbers(names, position);
        const std::pair rank(values > 1 && !is_a_stamp(names, position), values);
        if (names_a_peer(texts[position]) || rank < best_rank) continue;
        best = position;
        best_rank = rank;
    }
    return best;
}

/// The names with `*` for the frame, and for any other number that changes along with it, as a time of day does.
std::map<std::string, std::vector<LogFile>> sort_by_peer(const Namesakes& names, std::size_t frame) {
    const std::size_t frames = distinct_numbers(names, frame);
    std::vector<bool> tells_peers_apart;
    for (std::size_t position = 0; position < names.front().numbers.size(); ++position) {
        const std::size_t values = distinct_numbers(names, position);
        tells_peers_apart.push_back(position != frame && (names_a_peer(names.front().texts[position]) || values == 1 ||
                                                          (values - 1) * frames < names.size()));
    }
    std::map<std::string, std::vector<LogFile>> peers;
    for (const SplitName& name : names) {
        const std::optional<FrameNumber> number = FrameNumber::read(name.numbers[frame]);
        if (!number) return {};
        std::string pattern;
        for (std::size_t i = 0; i < name.numbers.size(); ++i)
            pattern += name.texts[i] + (tells_peers_apart[i] ? name.numbers[i] : "*");
        peers[pattern + name.texts.back()].push_back({name.file->path, name.file->shown, *number, name.numbers[frame]});
    }
    for (auto& [pattern, files] : peers)
        std::ranges::sort(files, {}, [](const LogFile& file) { return file.number.digits; });
    return peers;
}

bool count_as_frames(const std::vector<LogFile>& files) {
    if (files.size() > most_numbered_peers) return true;
    const auto number = [&](std::size_t i) { return files[i].number.value(files[i].number.is_hex); };
    return files.size() > 2 && number(2) - number(1) == number(1) - number(0) && number(2) > highest_peer_number;
}

void require_one_file_each(const std::vector<LogFile>& files) {
    const auto twin = std::ranges::adjacent_find(files, {}, [](const LogFile& file) { return file.number.digits; });
    if (twin == files.end()) return;
    throw Error(Code::invalid_argument,
                fmt::format("{} and {} both seem to be frame {}; give each peer's frames a folder",
                            path_text(twin->shown), path_text((twin + 1)->shown.filename()), twin->spelling));
}

std::string name_of_pattern(std::string pattern) {
    pattern = path_text(path_from_text(pattern).stem());
    for (std::size_t star = 0; (star = pattern.find('*')) != std::string::npos;)
        pattern.erase(star, pattern.find_first_not_of("*-_ .", star) - star);
    return pattern.erase(pattern.find_last_not_of("-_ .") + 1);
}

}  // namespace

bool may_be_a_log(const std::filesystem::path& name) {
    static const text::Pattern other(
        R"((?i)^\.|^(?:readme|licen[cs]e|notes?)\b|^(?:thumbs\.db|forkpoint\.json)$|-journal$|\.fprec-queue$)"
        R"(|\.(?:html?|md|pdf|png|jpe?g|gif|bmp|mp4|dmp|exe|dll|so|pdb|ini|cfg|sh|bat|py)$)",
        "");
    const std::string text = path_text(name.filename());
    // macOS puts the first kind beside each file that it packs or copies.
    return !text.starts_with("._") && (is_named_as_tracks(name) || !other.find(text));
}

bool is_named_as_tracks(const std::filesystem::path& name) {
    const std::string extension = content_extension(name);
    return extension == ".fprec" || extension == ".jsonl" || extension == ".ndjson";
}

std::vector<LogFiles> take_frame_files(std::vector<LogFile>& files, bool of_one_peer, const OpenOptions& options) {
    std::map<std::vector<std::string>, Namesakes> by_shape;
    for (LogFile& file : files) {
        if (is_named_as_tracks(file.shown) || !may_be_a_log(file.shown) || is_archive(file.path)) continue;
        SplitName name = split_name(file);
        by_shape[name.texts].push_back(std::move(name));
    }
    std::vector<LogFiles> logs;
    std::set<std::filesystem::path> taken;
    for (const auto& [texts, names] : by_shape) {
        const std::optional<std::size_t> frame = options.line_prefix.empty() ? frame_position(names) : std::nullopt;
        if (!frame) continue;
        for (auto& [pattern, own] : sort_by_peer(names, *frame)) {
            const bool are_frames =
                names_a_frame(texts[*frame]) ||
                (of_one_peer ? own.size() > 1 : options.frame_regex.empty() && count_as_frames(own));
            if (!are_frames || text::is_binary(own.front().path)) continue;
            require_one_file_each(own);
            for (const LogFile& file : own) taken.insert(file.path);
            const std::filesystem::path shown = own.front().shown.parent_path() / path_from_text(pattern);
            logs.push_back({shown, name_of_pattern(pattern), std::move(own), true});
        }
    }
    if (logs.size() == 1) {
        std::error_code ignored;
        const std::filesystem::path folder =
            std::filesystem::absolute(logs[0].shown, ignored).lexically_normal().parent_path();
        logs[0].name =
            path_text(std::filesystem::is_directory(folder, ignored) ? folder.filename() : content_name(folder).stem());
    }
    std::erase_if(files, [&](const LogFile& file) { return taken.contains(file.path); });
    return logs;
}

}  // namespace forkpoint::formats
