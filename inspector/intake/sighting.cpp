#include "inspector/intake/sighting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <map>

#include "core/state/outline.hpp"
#include "core/state/words.hpp"
#include "formats/base/folders.hpp"
#include "formats/base/path_text.hpp"
#include "formats/export/walk.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/import/imported.hpp"
#include "formats/open/archive.hpp"
#include "formats/open/frame_files.hpp"
#include "formats/recording/companions.hpp"

namespace forkpoint::analysis {
namespace {

using formats::Track;

constexpr Frame frames_of_an_opening = 1023;
constexpr std::size_t changes_of_an_opening = 16;
constexpr int changes_of_a_habit = 6;
constexpr Frame frames_of_a_stretch = 32;
constexpr Frame stretches_of_a_closing = 12;
constexpr int changes_of_a_stretch = 3;
constexpr std::size_t most_samples = 8;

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
        for (const detail::FrameHead& head : track.heads(extent)) {
            content.add(head.hash.value_or(0)).add(head.checksum.value_or(0));
            // All matches may begin alike, and two logs need not begin together.
            const std::uint64_t sample =
                Fingerprint().add(head.frame).add(head.hash.value_or(head.checksum.value_or(0))).value();
            if (head.frame > 0 && mark.samples.size() < most_samples && (mark.samples.size() < 2 || sample % 16 == 0))
                mark.samples.push_back(sample);
        }
    }
    mark.id = content.value();
    return mark;
}

/// By the names with which it begins: of a text's first line, or of a document's members.
std::uint64_t kind_of_dump(const Track& track) {
    Fingerprint kind = Fingerprint().add(formats::content_extension(track.source()));
    const std::optional<detail::FrameRecord> frame = track.read(0);
    const detail::Value state = frame ? formats::state_of(track, *frame) : detail::Value();
    if (state.is_lines()) return kind.add(detail::first_word(detail::own_line(state.lines()))).value() | 1;
    for (const detail::Member& member :
         state.shape() == detail::Shape::object ? state.members() : std::vector<detail::Member>())
        kind.add(member.name);
    return kind.value() | 1;
}

class Surveyor {
public:
    Surveyor(const std::filesystem::path& unpacked, const formats::OpenOptions& options)
        : unpacked_(unpacked), options_(options) {}

    /// `seen` has the names of the file.
    void look_at(const std::filesystem::path& file, const Sighting& seen, const std::string& subfolder, int depth) {
        const std::string name = formats::path_text(file.filename());
        std::error_code ignored;
        if (const auto recording = formats::recording_with(file); recording && !name.starts_with("._")) {
            if (!std::filesystem::exists(*recording, ignored))
                survey.unreadable.push_back(
                    {seen.shown, fmt::format("this is the {} of a recording, which is not beside it",
                                             name.substr(name.rfind('-') + 1))});
            return;
        }
        if (!formats::may_be_a_log(file)) return survey.ignored.push_back(seen.shown);
        if (!formats::is_archive(file)) return read(file, seen);
        if (depth == formats::deepest_archive) {
            return survey.unreadable.push_back(
                {seen.shown, fmt::format("this archive lies within {} others; unpack it yourself", depth)});
        }
        if (depth == 0) budget_ = formats::unpacking_budget(file);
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
        const auto look_inside = [&](const std::filesystem::path& inner, const std::string& name, bool fills_folder) {
            look_at(inner,
                    {.shown = seen.shown + '/' + name,
                     .unpacked = inner.lexically_relative(unpacked_).generic_string(),
                     .archive = depth == 0 ? seen.shown.size() : seen.archive,
                     .fills_folder = fills_folder},
                    fmt::format("{}/in-{}", subfolder, number++), depth + 1);
        };
        std::map<std::filesystem::path, std::vector<formats::LogFile>> folders;
        std::map<std::filesystem::path, std::string> names;
        for (const formats::ArchiveEntry& entry : content.entries) {
            if (entry.file.empty()) {
                survey.unreadable.push_back({seen.shown + '/' + entry.name, entry.failure});
            } else {
                folders[entry.file.parent_path()].push_back({entry.file, entry.file});
                names[entry.file] = entry.name;
            }
        }
        for (auto& [folder, files] : folders) {
            const std::vector<formats::LogFiles> logs = take_frames(files, options_);
            for (const formats::LogFiles& log : logs) {
                const std::string& name = names.at(log.files.front().path);
                look_inside(log.shown, name.substr(0, name.rfind('/') + 1) + formats::path_text(log.shown.filename()),
                            logs.size() == 1);
            }
            for (const formats::LogFile& inner : files) look_inside(inner.path, names.at(inner.path), false);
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
            const bool is_log = !formats::is_plain_recording(file);
            const std::vector<formats::Tracks> matches = formats::open_matches({file}, options_);
            std::map<std::string, std::size_t> rounds;
            for (std::size_t index = 0; index < matches.size(); ++index) {
                Sighting sighting = seen;
                sighting.number = matches.size() > 1 ? index + 1 : 0;
                sighting.is_log = is_log;
                std::error_code is_a_pattern;
                sighting.bytes = std::filesystem::file_size(file, is_a_pattern);
                if (is_a_pattern) sighting.bytes = 0;
                for (const Track& track : matches[index]) {
                    if (track.info().origin == detail::Origin::replay) continue;
                    if (formats::is_dump(track.info())) sighting.dump_kind = kind_of_dump(track);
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
            // Any other file claims to be a log only by getting as far as a bad frame number or a limit.
            const auto* fault = dynamic_cast<const formats::Error*>(&error);
            const bool got_far = fault && (fault->code() == Code::limit || fault->code() == Code::invalid_argument ||
                                           fault->code() == Code::io);
            if (formats::is_named_as_tracks(file) || (got_far && formats::content_extension(file) != ".json")) {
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

std::vector<formats::LogFiles> take_frames(std::vector<formats::LogFile>& files, const formats::OpenOptions& options) {
    try {
        return formats::take_frame_files(files, false, options);
    } catch (const formats::Error&) {
        return {};  // Each file then speaks for itself.
    }
}

Survey survey_file(const std::filesystem::path& file, const Sighting& seen, const std::filesystem::path& unpacked,
                   const std::string& subfolder, const formats::OpenOptions& options) {
    Surveyor surveyor(unpacked, options);
    surveyor.look_at(file, seen, subfolder, 0);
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
