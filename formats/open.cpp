#include "formats/open.hpp"

#include <algorithm>
#include <fstream>

#include "formats/imported.hpp"
#include "formats/jsonl/import.hpp"
#include "formats/output_file.hpp"
#include "formats/path_text.hpp"

namespace forkpoint::formats {
namespace {

std::string first_bytes(const std::filesystem::path& file) {
    std::string start(4096, '\0');
    std::ifstream in(file, std::ios::binary);
    in.read(start.data(), static_cast<std::streamsize>(start.size()));
    start.resize(static_cast<std::size_t>(in.gcount()));
    return start;
}

/// Why a file that begins so is not for us; empty if it may be JSON.
std::string_view why_foreign(std::string_view start, const std::filesystem::path& extension) {
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return "this is UTF-16 text; save it as UTF-8";
    const std::size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    if (first == std::string_view::npos || start[first] == '{' || start[first] == '[') return "";
    const auto is_binary = [](char c) { return c >= 0 && c < '\t'; };
    if (std::any_of(start.begin(), start.end(), is_binary)) {
        return "this is neither a Forkpoint recording nor JSON, but a damaged or foreign binary file; unpack it if it "
               "is "
               "compressed";
    }
    if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json") return "";
    return "this is neither a Forkpoint recording nor JSON";
}

Tracks open_json(const std::filesystem::path& file, const OpenOptions& options) {
    const auto folder = std::make_shared<const TemporaryFolder>();
    const std::filesystem::path recording = folder->path() / "imported.fprec";
    return open_recording(recording, StandIn{file, folder, import_json(file, recording, options)});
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
    const std::string start = first_bytes(file);
    if (start.empty() || start.starts_with("SQLite format")) return false;
    const std::string_view reason = why_foreign(start, file.extension());
    if (!reason.empty()) throw Error(Code::unsupported, path_text(file) + ": " + std::string(reason));
    return true;
}

std::vector<std::string> import_json(const std::filesystem::path& file, const std::filesystem::path& out,
                                     const OpenOptions& options) {
    if (!is_json_file(file)) {
        open_recording(file);
        throw Error(Code::invalid_argument, path_text(file) + ": this is a recording already, and needs no import");
    }
    if (!jsonl::is_dump(file, options)) return jsonl::import_log(file, out, options);
    jsonl::import_dump(file, out, options);
    return {};
}

std::vector<Tracks> open_matches(const std::vector<std::filesystem::path>& files, const OpenOptions& options) {
    std::vector<Tracks> matches(1);
    for (const std::filesystem::path& file : files) {
        std::size_t later = 0;
        for (Track& track : is_json_file(file) ? open_json(file, options) : open_recording(file)) {
            const bool one_of_several = track.info().environment.contains(match_in_log_key);
            const std::size_t match = one_of_several ? later++ : 0;
            // The matches of one log share a name, which their recording had to number.
            if (one_of_several) track.rename(track.info().setup.peer);
            if (match == matches.size()) matches.emplace_back();
            matches[match].push_back(std::move(track));
        }
    }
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
