#include "formats/open/open.hpp"

#include <map>

#include "formats/base/first_bytes.hpp"
#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "formats/import/pairing.hpp"
#include "formats/jsonl/import.hpp"

namespace forkpoint::formats {
namespace {

Tracks open_import(const std::filesystem::path& file, jsonl::Import& import, jsonl::ChecksumReading reading) {
    const auto folder = std::make_shared<const TemporaryFolder>();
    const std::filesystem::path recording = folder->path() / "imported.fprec";
    return open_recording(recording, StandIn{file, folder, import.write(recording, reading)});
}

/// The tracks of each file. Logs with ambiguous checksums are written last, when the others can settle their reading.
std::vector<Tracks> open_each(const std::vector<std::filesystem::path>& files, const OpenOptions& options) {
    std::vector<Tracks> opened(files.size());
    std::map<std::size_t, jsonl::Import> waiting;
    std::vector<const jsonl::ChecksumSpelling*> spellings;
    std::vector<const Track*> settled;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (is_json_file(files[i])) {
            jsonl::Import& import = waiting.try_emplace(i, files[i], options).first->second;
            if (import.checksums().ambiguous()) {
                spellings.push_back(&import.checksums());
                continue;
            }
            opened[i] = open_import(files[i], import, {});
            waiting.erase(i);
        } else {
            opened[i] = open_recording(files[i]);
        }
        for (const Track& track : opened[i]) settled.push_back(&track);
    }
    const jsonl::ChecksumReading reading = jsonl::common_reading(spellings, settled);
    for (auto& [i, import] : waiting) opened[i] = open_import(files[i], import, reading);
    return opened;
}

}  // namespace

bool is_json_file(const std::filesystem::path& file) {
    std::error_code ignored;
    if (std::filesystem::is_other(file, ignored)) {
        throw Error(Code::unsupported,
                    path_text(file) + ": this is a pipe or a device; save its content to a file first");
    }
    // The reader of recordings has the sentences for a missing, empty or unreadable file.
    if (file.extension() == ".fprec" || !std::filesystem::is_regular_file(file, ignored)) return false;
    const std::string start = first_bytes(file, 16).value_or("");
    return !start.empty() && !start.starts_with("SQLite format");
}

std::vector<std::string> import_json(const std::filesystem::path& file, const std::filesystem::path& out,
                                     const OpenOptions& options) {
    if (!is_json_file(file)) {
        open_recording(file);
        throw Error(Code::invalid_argument, path_text(file) + ": this is a recording already, and needs no import");
    }
    return jsonl::Import(file, options).write(out, jsonl::common_reading({}, {}));
}

std::vector<Tracks> open_matches(const std::vector<std::filesystem::path>& files, const OpenOptions& options) {
    std::vector<Tracks> matches = pair_matches(open_each(files, options));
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
