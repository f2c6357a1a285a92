#include "formats/open/gather.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/first_bytes.hpp"
#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/jsonl/entries.hpp"
#include "formats/open/archive.hpp"
#include "formats/open/choose_logs.hpp"
#include "formats/open/frame_files.hpp"
#include "formats/recording/companions.hpp"

namespace forkpoint::formats {
namespace {

namespace fs = std::filesystem;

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
    return choose_logs(path, std::move(files), is_alone, options);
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
