#include "formats/open/open.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <thread>

#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "formats/import/pairing.hpp"
#include "formats/import/side_by_side.hpp"
#include "formats/jsonl/import.hpp"
#include "formats/open/gather.hpp"
#include "formats/recording/pack.hpp"
#include "formats/text/import.hpp"

namespace forkpoint::formats {
namespace {

/// Logs smaller than this together are not worth a thread.
constexpr std::uintmax_t bytes_worth_threads = std::uintmax_t{1} << 20;

/// With the names that the user knows in place of those of unpacked files.
std::string as_shown(std::string message, const LogFiles& log) {
    for (const LogFile& file : log.files) {
        const std::string path = path_text(file.path);
        if (message.starts_with(path)) return message.replace(0, path.size(), path_text(file.shown));
    }
    return message;
}

template <class Job>
auto naming_as_shown(const LogFiles& log, const Job& job) {
    try {
        return job();
    } catch (const Error& error) {
        throw Error(error.code(), as_shown(error.what(), log));
    }
}

/// `write` fills a new recording and returns its warnings.
template <class Write>
Tracks open_stand_in(const LogFiles& log, const Write& write) {
    const auto folder = std::make_shared<const TemporaryFolder>();
    const std::filesystem::path recording = folder->path() / "imported.fprec";
    std::vector<std::string> warnings = log.warnings;
    for (std::string& warning : write(recording)) warnings.push_back(as_shown(std::move(warning), log));
    return open_recording(recording, StandIn{log.shown, folder, warnings});
}

/// They are read side by side, and all in hex if one is.
void open_text_logs(const std::vector<Input>& inputs, const OpenOptions& options, std::vector<Tracks>& opened) {
    std::vector<std::size_t> logs;
    std::uintmax_t bytes = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i].kind != FileKind::text) continue;
        logs.push_back(i);
        std::error_code ignored;
        bytes += std::filesystem::file_size(inputs[i].log.files[0].path, ignored) * inputs[i].log.files.size();
    }
    const auto for_each_log = [&](std::string_view activity, const auto& job) {
        const auto named_job = [&](std::size_t i, const Progress& progress) {
            naming_as_shown(inputs[logs[i]].log, [&] { job(i, progress); });
        };
        if (bytes >= bytes_worth_threads && logs.size() > 1)
            return side_by_side(logs.size(), std::max(std::thread::hardware_concurrency(), 1U), activity,
                                options.progress, named_job);
        for (std::size_t i = 0; i < logs.size(); ++i) named_job(i, options.progress);
    };
    std::vector<std::optional<text::Import>> imports(logs.size());
    for_each_log("Reading the logs", [&](std::size_t i, const Progress& progress) {
        OpenOptions own = options;
        own.progress = progress;
        imports[i].emplace(inputs[logs[i]].log, own);
    });
    text::Manner manner{std::ranges::any_of(imports, [](const auto& import) { return import->is_hex(); })};
    // Peers roll back each in its own way, and begin their matches together.
    manner.restarts_are_matches =
        imports.size() > 1 && std::ranges::all_of(imports, [](const auto& import) { return import->restarts(); });
    for_each_log("Sorting the frames", [&](std::size_t i, const Progress& progress) {
        opened[logs[i]] = imports[i]->open(manner, progress);
    });
}

/// The tracks of each input. Logs with ambiguous checksums are written last, when the others can settle their reading.
std::vector<Tracks> open_each(const std::vector<Input>& inputs, const OpenOptions& options) {
    std::vector<Tracks> opened(inputs.size());
    std::map<std::size_t, jsonl::Import> waiting;
    std::vector<const jsonl::ChecksumSpelling*> spellings;
    std::vector<const Track*> settled;
    const auto write = [&](std::size_t i, jsonl::ChecksumReading reading) {
        opened[i] = open_stand_in(inputs[i].log, [&](const auto& out) { return waiting.at(i).write(out, reading); });
    };
    const auto open = [&](std::size_t i) {
        const auto& [kind, log, owner] = inputs[i];
        const std::filesystem::path& file = log.files.front().path;
        if (kind == FileKind::recording) {
            opened[i] = file == log.shown ? open_recording(file) : open_recording(file, StandIn{log.shown, owner});
        } else if (kind == FileKind::json && log.has_file_per_frame) {
            opened[i] =
                open_stand_in(log, [&](const auto& out) { return jsonl::write_dumps(inputs[i].log, out, options); });
        } else if (kind == FileKind::json) {
            const jsonl::Import& import = waiting.try_emplace(i, file, options).first->second;
            if (import.checksums().ambiguous()) return spellings.push_back(&import.checksums());
            write(i, {});
            waiting.erase(i);
        }
        for (const Track& track : opened[i]) settled.push_back(&track);
    };
    for (std::size_t i = 0; i < inputs.size(); ++i) naming_as_shown(inputs[i].log, [&] { open(i); });
    const jsonl::ChecksumReading reading = jsonl::common_reading(spellings, settled);
    for (const auto& entry : waiting) naming_as_shown(inputs[entry.first].log, [&] { write(entry.first, reading); });
    open_text_logs(inputs, options, opened);
    return opened;
}

bool is_as_it_lies(const std::filesystem::path& path, FileKind kind, const OpenOptions& options) {
    return !is_bundle(path) && kind_of(path, options) == kind;
}

}  // namespace

bool is_plain_recording(const std::filesystem::path& path) {
    return is_as_it_lies(path, FileKind::recording, {});
}

std::vector<std::string> import_log(const std::filesystem::path& path, const std::filesystem::path& out,
                                    const OpenOptions& options) {
    if (is_plain_recording(path)) {
        open_recording(path);
        throw Error(Code::invalid_argument, path_text(path) + ": this is a recording already, and needs no import");
    }
    if (is_as_it_lies(path, FileKind::json, options))
        return jsonl::Import(path, options).write(out, jsonl::common_reading({}, {}));
    const Tracks tracks = open_tracks({path}, options);
    pack(tracks, out, {}, options.progress);
    std::set<std::string> warnings;
    for (const Track& track : tracks) std::ranges::move(track.warnings(), std::inserter(warnings, warnings.end()));
    return {warnings.begin(), warnings.end()};
}

std::vector<Tracks> open_matches(const std::vector<std::filesystem::path>& files, const OpenOptions& options) {
    std::vector<Tracks> matches = pair_matches(open_each(gather(files, options), options));
    for (Tracks& tracks : matches) tracks = merge_copies(std::move(tracks));
    return matches;
}

Tracks open_tracks(const std::vector<std::filesystem::path>& files, const OpenOptions& options) {
    std::vector<Tracks> matches = open_matches(files, options);
    Tracks tracks = std::move(matches.front());
    for (std::size_t match = 1; match < matches.size(); ++match) {
        for (Track& track : matches[match]) {
            track.rename(track.name() + " (match " + std::to_string(match + 1) + ')');
            tracks.push_back(std::move(track));
        }
    }
    return merge_copies(std::move(tracks));
}

}  // namespace forkpoint::formats
