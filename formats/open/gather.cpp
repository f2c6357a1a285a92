#include "formats/open/gather.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/state/words.hpp"
#include "formats/base/first_bytes.hpp"
#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/import/line_reader.hpp"
#include "formats/jsonl/entries.hpp"
#include "formats/open/archive.hpp"
#include "formats/open/frame_files.hpp"
#include "formats/recording/companions.hpp"
#include "formats/text/pattern.hpp"
#include "formats/text/scan.hpp"

namespace forkpoint::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_logs_of_a_match = 64;

LogFiles log_of(LogFile file) {
    return {file.shown, path_text(content_name(file.shown).stem()), {std::move(file)}};
}

std::string some_names(const std::vector<LogFiles>& logs, const fs::path& root) {
    constexpr std::size_t most_named = 4;
    std::vector<std::string> names;
    for (const LogFiles& log : std::span(logs).first(std::min(logs.size(), most_named)))
        names.push_back(path_text(log.shown.lexically_relative(root)));
    if (logs.size() > most_named) names.push_back(fmt::format("and {} more", logs.size() - most_named));
    return fmt::format("{}", fmt::join(names, ", "));
}

std::string first_word_of(const LogFiles& log) {
    LineReader lines(log.files.front().path);
    return lines.next() ? detail::first_word(lines.text()) : "";
}

/// All files below a folder or in an archive, through archives within.
class Listing {
public:
    Listing(const Progress& progress, bool is_deep) : progress_(progress), is_deep_(is_deep) {}

    void add(const LogFile& found, int depth) {
        std::error_code error;
        if (fs::is_directory(found.path, error)) return add_folder(found);
        if (!fs::is_regular_file(found.path, error)) return;
        if (is_archive(found.path)) return add_archive(found, depth);
        if (files.size() == most_archive_entries)
            fail(found.shown.parent_path(), fmt::format("there are more than {} files", most_archive_entries));
        files.push_back(found);
    }

    std::vector<LogFile> files;
    std::shared_ptr<const TemporaryFolder> unpacked;

private:
    [[noreturn]] static void fail(const fs::path& shown, const std::string& cause) {
        throw Error(Code::invalid_argument, path_text(shown) + ": " + cause);
    }

    /// Links to folders are not followed, as they may lead in a circle.
    void add_folder(const LogFile& folder) {
        report_progress(progress_, "Looking for files", 0);
        std::error_code error;
        for (fs::directory_iterator entry(folder.path, error); !error && entry != fs::directory_iterator();
             entry.increment(error)) {
            const fs::path name = entry->path().filename();
            std::error_code ignored;
            if (path_text(name).starts_with('.') || (entry->is_symlink(ignored) && entry->is_directory(ignored)))
                continue;
            if (is_deep_ || !(entry->is_directory(ignored) || is_archive(entry->path())))
                add({entry->path(), folder.shown / name}, 0);
        }
        if (error) fail(folder.shown, "cannot read the folder: " + error.message());
    }

    void add_archive(const LogFile& archive, int depth) {
        if (depth == deepest_archive)
            fail(archive.shown, fmt::format("this archive lies within {} others; unpack it yourself", depth));
        if (depth == 0) budget_ = unpacking_budget(archive.path);
        if (!unpacked) unpacked = std::make_shared<const TemporaryFolder>();
        const Unpacked content =
            unpack(archive.path, unpacked->path() / std::to_string(archives_++), budget_, progress_);
        if (!content.failure.empty()) fail(archive.shown, content.failure);
        for (const ArchiveEntry& entry : content.entries) {
            std::string name = entry.name;
            std::ranges::replace(name, '\\', '/');
            const fs::path shown = archive.shown / path_from_text(name).lexically_normal();
            if (entry.file.empty()) fail(shown, entry.failure);
            add({entry.file, shown}, depth + 1);
        }
    }

    const Progress& progress_;
    bool is_deep_;
    std::uint64_t budget_ = 0;
    int archives_ = 0;
};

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

bool is_pattern(const fs::path& path) {
    std::error_code ignored;
    return path_text(path.filename()).find('*') != std::string::npos && !fs::exists(path, ignored);
}

/// The frames whose names are the pattern's with a number for the star.
LogFiles frames_like(const fs::path& pattern, std::vector<LogFile> files, const OpenOptions& options) {
    std::erase_if(files, [&](const LogFile& file) { return file.shown.parent_path() != pattern.parent_path(); });
    for (LogFiles& log : take_frame_files(files, true, options)) {
        if (log.shown == pattern) return std::move(log);
    }
    throw Error(Code::not_found, path_text(pattern) + ": no files have this name with a frame's number for the *");
}

/// The folder or archive that the path is or that its pattern is for, or the archive that it leads into. Empty if there
/// is none.
fs::path bundle_of(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) return path;
    if (is_pattern(path) && fs::is_directory(path.parent_path(), ignored)) return path.parent_path();
    fs::path file = path;
    while (file.has_relative_path() && !fs::exists(file, ignored)) file = file.parent_path();
    return fs::is_regular_file(file, ignored) && is_archive(file) ? file : fs::path();
}

std::vector<LogFiles> logs_at(const fs::path& path, std::vector<LogFile> files, bool is_alone,
                              const OpenOptions& options) {
    const auto named = std::ranges::find(files, path, &LogFile::shown);
    if (named != files.end()) return {log_of(*named)};
    if (is_pattern(path)) return {frames_like(path, std::move(files), options)};
    std::erase_if(files, [&](const LogFile& file) { return !lies_within(file.shown, path); });
    if (files.empty() && bundle_of(path) != path)
        throw Error(Code::not_found, path_text(path) + ": there is no such file in the archive");
    return Chooser(path, is_alone, options).choose(std::move(files));
}

}  // namespace

bool is_bundle(const fs::path& path) {
    return !bundle_of(path).empty();
}

FileKind kind_of(const fs::path& file, const OpenOptions& options) {
    std::error_code ignored;
    if (fs::is_other(file, ignored))
        throw Error(Code::unsupported,
                    path_text(file) + ": this is a pipe or a device; save its content to a file first");
    if (file.extension() == ".fprec" || !fs::is_regular_file(file, ignored)) return FileKind::recording;
    const std::string start = first_bytes(file, sqlite_magic.size()).value_or("");
    if (start.empty() || start == sqlite_magic) return FileKind::recording;
    const std::string extension = content_extension(file);
    const bool is_json = extension == ".json" || extension == ".jsonl" || extension == ".ndjson" ||
                         !options.line_prefix.empty() || jsonl::begins_as_json(file, options);
    return is_json ? FileKind::json : FileKind::text;
}

std::vector<Input> gather(const std::vector<fs::path>& paths, const OpenOptions& options) {
    std::vector<Input> inputs;
    for (const fs::path& given : paths) {
        if (const auto recording = recording_with(given)) {
            // The shell's `*` names these too.
            if (std::ranges::count(paths, *recording) != 0) continue;
            throw Error(Code::invalid_argument,
                        fmt::format("{}: this file belongs with a recording; keep it beside {}, and name that",
                                    path_text(given), path_text(recording->filename())));
        }
        const fs::path path = !given.has_filename()                           ? given.parent_path()
                              : is_pattern(given) && !given.has_parent_path() ? "." / given
                                                                              : given;
        const fs::path bundle = bundle_of(path);
        if (bundle.empty()) {
            inputs.push_back({kind_of(given, options), log_of({given, given})});
            continue;
        }
        Listing listing(options.progress, !is_pattern(path));
        listing.add({bundle, bundle}, 0);
        for (LogFiles& log : logs_at(path, std::move(listing.files), paths.size() == 1, options)) {
            const FileKind kind = kind_of(log.files.front().path, options);
            // The first frame may have no line.
            inputs.push_back({log.has_file_per_frame && kind == FileKind::recording ? FileKind::text : kind,
                              std::move(log), listing.unpacked});
        }
    }
    return inputs;
}

}  // namespace forkpoint::formats
