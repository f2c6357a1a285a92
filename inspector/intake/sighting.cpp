#include "inspector/intake/sighting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <set>

#include "formats/base/folders.hpp"
#include "formats/base/path_text.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/open/archive.hpp"

namespace forkpoint::analysis {
namespace {

using formats::Track;

constexpr Frame frames_of_an_opening = 1023;
constexpr std::size_t changes_of_an_opening = 16;
constexpr int changes_of_a_habit = 6;
constexpr Frame frames_of_a_stretch = 32;
constexpr Frame stretches_of_a_closing = 12;
constexpr int changes_of_a_stretch = 3;
constexpr int deepest_archive = 4;

void mark_opening(const Track& track, PeerMark& mark) {
    const std::vector<detail::FrameHead> first = track.heads({0, 0});
    if (first.empty()) return;
    mark.start =
        Fingerprint().add(track.info().setup.game).add(first[0].hash.value_or(first[0].checksum.value_or(0))).value();
    Fingerprint opening;
    std::size_t changes = 0;
    std::map<Player, std::pair<int, Fingerprint>> habits;
    for (const formats::InputChange& change : track.input_changes({0, frames_of_an_opening})) {
        const std::string_view value = change.data ? detail::text_of(*change.data) : "";
        if (changes++ < changes_of_an_opening) opening.add(change.frame).add(change.player).add(value);
        auto& [count, habit] = habits[change.player];
        habit.add(change.player).add(value);
        if (++count == changes_of_a_habit) mark.habits.push_back(habit.value());
    }
    mark.opening = opening.value();
}

void mark_closing(const Track& track, PeerMark& mark) {
    const Frame end = track.summary().frames.value_or(formats::FrameRange{}).last / frames_of_a_stretch;
    const Frame first = std::max<Frame>(end - stretches_of_a_closing, 0);
    std::map<Frame, std::pair<int, Fingerprint>> stretches;
    for (const formats::InputChange& change :
         track.input_changes({first * frames_of_a_stretch, end * frames_of_a_stretch - 1})) {
        auto& [count, stretch] = stretches[change.frame / frames_of_a_stretch];
        stretch.add(change.frame).add(change.player).add(change.data ? detail::text_of(*change.data) : "");
        ++count;
    }
    for (const auto& [index, stretch] : stretches) {
        if (stretch.first >= changes_of_a_stretch) mark.closing.push_back(stretch.second.value());
    }
}

PeerMark mark_of(const Track& track, bool is_log) {
    const detail::TrackInfo& info = track.info();
    if (info.origin == detail::Origin::relayed) return {info.id};
    PeerMark mark{info.id, Fingerprint().add(info.setup.peer).value(), info.local_players, true};
    mark_opening(track, mark);
    if (info.setup.match_id.empty()) mark_closing(track, mark);
    if (!is_log) return mark;
    Fingerprint content = Fingerprint().add(mark.name).add(mark.opening).add(track.summary().last_recorded);
    for (const Player player : mark.seat) content.add(player);
    for (const formats::FrameRange extent : track.extents()) {
        for (const detail::FrameHead& head : track.heads(extent))
            content.add(head.hash.value_or(0)).add(head.checksum.value_or(0));
    }
    mark.id = content.value();
    return mark;
}

/// A dump has no frames, and a folder of reports is full of JSON that is no dump either.
bool tells_of_a_match(const Track& track) {
    const auto source = track.info().environment.find("source");
    const bool is_dump = source != track.info().environment.end() && source->second == "state dump";
    return !is_dump && track.info().origin != detail::Origin::replay;
}

class Surveyor {
public:
    Surveyor(const std::filesystem::path& unpacked, const formats::OpenOptions& options)
        : unpacked_(unpacked), options_(options) {}

    /// `seen` has the names of the file.
    void look_at(const std::filesystem::path& file, const Sighting& seen, const std::string& subfolder, int depth) {
        const std::string name = formats::path_text(file.filename());
        std::error_code ignored;
        // What macOS puts beside each file that it packs or copies.
        if (name.starts_with("._")) return survey.ignored.push_back(seen.shown);
        if (name.ends_with(journal_suffix)) {
            const std::filesystem::path recording =
                file.parent_path() / formats::path_from_text(name.substr(0, name.size() - journal_suffix.size()));
            if (!std::filesystem::exists(recording, ignored))
                survey.unreadable.push_back({seen.shown, "this is the journal of a recording, which is not beside it"});
            return;
        }
        if (!formats::is_archive(file)) return read(file, seen);
        if (depth == deepest_archive) {
            return survey.unreadable.push_back(
                {seen.shown, fmt::format("this archive lies within {} others; unpack it yourself", depth)});
        }
        if (depth == 0) {
            const std::uint64_t size = std::filesystem::file_size(file, ignored);
            budget_ = std::max(formats::bytes_always_unpacked, ignored ? 0 : formats::most_unpacked_ratio * size);
        }
        open_archive(file, seen, subfolder, depth);
    }

    Survey survey;

private:
    void open_archive(const std::filesystem::path& file, const Sighting& seen, const std::string& subfolder,
                      int depth) {
        std::error_code ignored;
        std::filesystem::remove_all(unpacked_ / subfolder, ignored);
        const formats::Unpacked content = formats::unpack(file, unpacked_ / subfolder, budget_, options_.progress);
        std::size_t number = 0;
        for (const formats::ArchiveEntry& entry : content.entries) {
            const Sighting inner{.shown = seen.shown + '/' + entry.name,
                                 .unpacked = entry.file.lexically_relative(unpacked_).generic_string(),
                                 .archive = depth == 0 ? seen.shown.size() : seen.archive};
            if (entry.file.empty()) {
                survey.unreadable.push_back({inner.shown, entry.failure});
            } else {
                look_at(entry.file, inner, fmt::format("{}/in-{}", subfolder, number++), depth + 1);
            }
        }
        if (!content.failure.empty()) survey.unreadable.push_back({seen.shown, without_folders(content.failure, file)});
    }

    static std::string without_folders(std::string reason, const std::filesystem::path& file) {
        const std::string path = formats::path_text(file);
        if (reason.starts_with(path + ": ")) reason.erase(0, path.size() + 2);
        formats::FolderCutter cutter;
        cutter.replace(path, formats::path_text(file.filename()));
        return cutter.cut(reason);
    }

    void read(const std::filesystem::path& file, const Sighting& seen) {
        const std::size_t known = survey.sightings.size();
        try {
            const bool is_log = formats::is_json_file(file);
            const std::vector<formats::Tracks> matches = formats::open_matches({file}, options_);
            std::map<std::string, std::size_t> rounds;
            for (std::size_t index = 0; index < matches.size(); ++index) {
                Sighting sighting = seen;
                sighting.number = matches.size() > 1 ? index + 1 : 0;
                sighting.is_log = is_log;
                sighting.bytes = std::filesystem::file_size(file);
                for (const Track& track : matches[index]) {
                    if (!tells_of_a_match(track)) continue;
                    sighting.peers.push_back(mark_of(track, is_log));
                    if (sighting.match_id.empty()) sighting.match_id = track.info().setup.match_id;
                }
                sighting.round = rounds[sighting.match_id]++;
                if (!sighting.peers.empty()) survey.sightings.push_back(std::move(sighting));
            }
            if (survey.sightings.size() == known) survey.ignored.push_back(seen.shown);
        } catch (const std::exception& error) {
            formats::report_progress(options_.progress, "Reading", 0);
            survey.sightings.resize(known);
            const std::filesystem::path kind = formats::content_name(file).extension();
            if (kind == ".fprec" || kind == ".jsonl" || kind == ".ndjson") {
                survey.unreadable.push_back({seen.shown, without_folders(error.what(), file)});
            } else {
                survey.ignored.push_back(seen.shown);
            }
        }
    }

    const std::filesystem::path& unpacked_;
    const formats::OpenOptions& options_;
    std::uint64_t budget_ = 0;
};

}  // namespace

Survey survey_file(const std::filesystem::path& file, const std::string& shown, const std::filesystem::path& unpacked,
                   const std::string& subfolder, const formats::OpenOptions& options) {
    Surveyor surveyor(unpacked, options);
    surveyor.look_at(file, {shown}, subfolder, 0);
    return std::move(surveyor.survey);
}

Fingerprint& Fingerprint::add(std::string_view text) {
    value_ = detail::hash_bytes(detail::bytes_of(text), value_ + text.size());
    return *this;
}

Fingerprint& Fingerprint::add(std::uint64_t number) {
    return add(detail::text_of(std::as_bytes(std::span(&number, 1))));
}

Fingerprint& Fingerprint::add_file(const std::filesystem::path& file) {
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(file, missing);
    return missing ? *this : add(size).add(std::filesystem::last_write_time(file, missing).time_since_epoch().count());
}

std::string Fingerprint::text() const {
    return fmt::format("{:016x}", value_);
}

}  // namespace forkpoint::analysis
