#include "formats/open/choose_logs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/state/words.hpp"
#include "formats/base/first_bytes.hpp"
#include "formats/base/path_text.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/import/line_reader.hpp"
#include "formats/open/frame_files.hpp"
#include "formats/open/gather.hpp"
#include "formats/text/pattern.hpp"
#include "formats/text/scan.hpp"

namespace forkpoint::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_logs_of_a_match = 64;

std::string some_names(const std::vector<LogFiles>& logs, const fs::path& root) {
    constexpr std::size_t most_named = 4;
    std::vector<std::string> names;
    for (const LogFiles& log : std::span(logs).first(std::min(logs.size(), most_named)))
        names.push_back(generic_text(log.shown.lexically_relative(root)));
    if (logs.size() > most_named) names.push_back(fmt::format("and {} more", logs.size() - most_named));
    return fmt::format("{}", fmt::join(names, ", "));
}

std::string first_word_of(const LogFiles& log) {
    LineReader lines(log.files.front().path);
    return lines.next() ? detail::first_word(lines.text()) : "";
}

/// Chooses among the files of one folder or archive.
class Chooser {
public:
    Chooser(fs::path root, bool is_alone, const OpenOptions& options)
        : root_(std::move(root)), is_alone_(is_alone), options_(options) {}

    std::vector<LogFiles> choose(std::vector<LogFile> files) {
        std::erase_if(files, [](const LogFile& file) { return !may_be_a_log(file.shown); });
        std::ranges::sort(files, {}, &LogFile::shown);
        const auto others = std::ranges::stable_partition(files, is_named_as_tracks, &LogFile::shown);
        std::vector<LogFiles> tracks;
        std::transform(files.begin(), others.begin(), std::back_inserter(tracks), log_of);
        files.erase(files.begin(), others.begin());
        const auto is_recording = [](const LogFiles& log) { return content_extension(log.shown) == ".fprec"; };
        if (std::ranges::any_of(tracks, is_recording)) return of_one_match(std::move(tracks));
        std::vector<LogFiles> logs = folders_of_frames(files);
        if (logs.empty()) logs = loose_logs(files, files.size() + tracks.size() == 1);
        // JSON Lines come before other text, unless the options look for that.
        if (!tracks.empty() && (logs.empty() || !looks_for_lines())) {
            std::ranges::move(std::exchange(logs, std::move(tracks)), std::back_inserter(left_out_));
        } else {
            std::ranges::move(tracks, std::back_inserter(left_out_));
            if (logs.empty()) fail("there is no recording or log in this folder or archive" + unmet_option_);
            keep_the_most_alike(logs);
        }
        if (!left_out_.empty())
            logs.front().warnings.push_back(path_text(root_) + ": not read: " + some_names(left_out_, root_));
        return of_one_match(std::move(logs));
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw Error(Code::not_found, path_text(root_) + ": " + cause);
    }

    bool looks_for_lines() const { return !options_.frame_regex.empty() || !options_.line_prefix.empty(); }

    std::vector<LogFiles> of_one_match(std::vector<LogFiles> logs) const {
        std::map<fs::path, std::size_t> by_folder;
        for (const LogFiles& log : logs) ++by_folder[log.shown.parent_path()];
        const auto crowded = std::ranges::count_if(by_folder, [](const auto& each) { return each.second > 1; });
        if (crowded > 1 || logs.size() > most_logs_of_a_match) {
            fail("these seem to be of several matches, or several logs of each peer: " + some_names(logs, root_) +
                 "; name those to compare, or run `forkpoint triage`");
        }
        return logs;
    }

    std::vector<LogFiles> folders_of_frames(const std::vector<LogFile>& files) {
        std::map<fs::path, std::vector<LogFile>> folders;
        for (const LogFile& file : files) folders[file.shown.parent_path()].push_back(file);
        std::vector<LogFiles> logs;
        std::vector<LogFiles> rest;
        for (auto& [folder, own] : folders) {
            std::vector<LogFiles> found =
                take_frame_files(own, !is_alone_ || (folders.size() > 1 && folder != root_), options_);
            std::ranges::move(found, std::back_inserter(logs));
            std::ranges::transform(own, std::back_inserter(rest), log_of);
        }
        if (!logs.empty()) left_out_ = std::move(rest);
        return logs;
    }

    /// Whether the file has the lines that the options look for.
    bool fits_the_options(const LogFile& file) {
        if (!looks_for_lines()) return true;
        std::optional<text::Pattern> pattern;
        if (options_.line_prefix.empty()) pattern.emplace(options_.frame_regex, "--frame-regex");
        for (LineReader lines(file.path); lines.next();) {
            if (pattern ? pattern->find(lines.text()).has_value()
                        : lines.text().find(options_.line_prefix) != std::string_view::npos)
                return true;
            if (lines.number() % 4096 == 0) report_progress(options_.progress, "Looking for files", lines.done());
        }
        unmet_option_ = pattern ? " in which a line matches --frame-regex" : " in which a line holds the --line-prefix";
        return false;
    }

    std::vector<LogFiles> loose_logs(const std::vector<LogFile>& files, bool is_lone) {
        std::vector<LogFiles> logs;
        for (const LogFile& file : files) {
            // A lone file is meant, and its reader says what is wrong with it.
            if (!is_lone && (first_bytes(file.path, 1).value_or("").empty() || text::is_binary(file.path))) continue;
            (is_lone || fits_the_options(file) ? logs : left_out_).push_back(log_of(file));
        }
        // A team's options for its text logs must not stand in the way of its JSON.
        const auto is_text = [](const LogFiles& log) { return kind_of(log.files.front().path, {}) != FileKind::json; };
        if (!logs.empty()) return logs;
        const auto json = std::ranges::stable_partition(left_out_, is_text);
        std::ranges::move(json, std::back_inserter(logs));
        left_out_.erase(json.begin(), json.end());
        return logs;
    }

    /// Peers' logs have one extension and begin alike, and what else lies there does not.
    void keep_the_most_alike(std::vector<LogFiles>& logs) {
        const auto extension_of = [](const LogFiles& log) { return content_extension(log.files.front().shown); };
        std::map<std::string, std::size_t> counts;
        for (const LogFiles& log : logs) counts[extension_of(log)] += log.files.size();
        const std::string unclear =
            "it is not clear which of these to compare: " + some_names(logs, root_) + "; name them";
        if (logs.size() == 1 || (is_alone_ && logs.size() == 2)) return;
        const auto count_of = [](const auto& each) { return each.second; };
        const auto most = std::ranges::max_element(counts, {}, count_of);
        if (std::ranges::count(counts, most->second, count_of) > 1) fail(unclear);
        const auto others =
            std::ranges::stable_partition(logs, [&](const LogFiles& log) { return extension_of(log) == most->first; });
        std::ranges::move(others, std::back_inserter(left_out_));
        logs.erase(others.begin(), others.end());
        const auto begins_otherwise = [&](const LogFiles& log) {
            return first_word_of(log) != first_word_of(logs.front());
        };
        if (is_alone_ ? logs.size() > 2 && !looks_for_lines() && std::ranges::any_of(logs, begins_otherwise)
                      : logs.size() > 1)
            fail(unclear);
    }

    fs::path root_;
    bool is_alone_;
    const OpenOptions& options_;
    std::vector<LogFiles> left_out_;
    std::string unmet_option_;
};

}  // namespace

LogFiles log_of(LogFile file) {
    return {file.shown, path_text(content_name(file.shown).stem()), {std::move(file)}};
}

std::vector<LogFiles> choose_logs(const fs::path& root, std::vector<LogFile> files, bool is_alone,
                                  const OpenOptions& options) {
    return Chooser(root, is_alone, options).choose(std::move(files));
}

}  // namespace forkpoint::formats
