#include "inspector/intake/intake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "formats/import/side_by_side.hpp"
#include "formats/recording/companions.hpp"
#include "inspector/intake/sorting.hpp"
#include "inspector/intake/survey_cache.hpp"
#include "inspector/process/child.hpp"

namespace forkpoint::analysis {
namespace {

namespace fs = std::filesystem;

struct FoundFile {
    std::string shown;
    /// Changes with the file, its companions, and the way in which logs are read.
    std::string stamp{};
    std::optional<Survey> survey{};
    /// For a file for each frame, which `shown` is the pattern of: their sizes and times; and as in Sighting.
    std::uint64_t frames_stamp = 0;
    bool fills_folder = false;
};

/// Takes the names of frames out of those in a folder.
void find_frames(const fs::path& root, const fs::path& below, std::vector<std::string>& names,
                 std::vector<FoundFile>& found, const formats::OpenOptions& options) {
    std::vector<formats::LogFile> files;
    for (const std::string& name : names) {
        const fs::path path = root / below / formats::path_from_text(name);
        if (std::error_code ignored; fs::is_regular_file(path, ignored)) files.push_back({path, path});
    }
    const std::vector<formats::LogFiles> logs = take_frames(files, options);
    std::set<std::string> taken;
    for (const formats::LogFiles& log : logs) {
        Fingerprint stamp;
        for (const formats::LogFile& file : log.files)
            stamp.add(*taken.insert(formats::path_text(file.path.filename())).first).add_file(file.path);
        found.push_back({.shown = formats::generic_text(below / log.shown.filename()),
                         .frames_stamp = stamp.value(),
                         .fills_folder = logs.size() == 1});
    }
    std::erase_if(names, [&](const std::string& name) { return taken.contains(name); });
}

/// A folder of reports is full of files that are no dump of a state, though they could be read as one. So dumps count
/// only in a report that has nothing better, and there only the largest kind of which two were sent.
void set_lone_dumps_aside(std::vector<Sighting>& sightings, bool are_wanted, Intake& intake) {
    struct Report {
        bool has_frames = false;
        /// By kind, the count and the bytes.
        std::map<std::uint64_t, std::pair<std::size_t, std::uint64_t>> dumps;
        std::uint64_t kind = 0;
    };
    std::map<std::string, Report> reports;
    const auto report_of = [&](const Sighting& each) -> Report& {
        const std::size_t slash = each.shown.find('/');
        return reports[slash == std::string::npos || slash == each.archive ? "" : each.shown.substr(0, slash)];
    };
    for (const Sighting& each : sightings) {
        Report& report = report_of(each);
        report.has_frames = report.has_frames || each.dump_kind == 0;
        auto& [count, bytes] = report.dumps[each.dump_kind];
        bytes += each.bytes;
        if (++count > 1 && (report.kind == 0 || bytes > report.dumps[report.kind].second)) report.kind = each.dump_kind;
    }
    std::erase_if(sightings, [&](const Sighting& each) {
        const Report& report = report_of(each);
        if (each.dump_kind == 0 || (are_wanted && !report.has_frames && each.dump_kind == report.kind)) return false;
        intake.ignored.push_back(each.shown);
        return true;
    });
}

/// Links to folders are not followed, as they may lead in a circle.
void find_files(const fs::path& root, const fs::path& below, bool is_named, std::vector<FoundFile>& found,
                const formats::OpenOptions& options, Intake& intake) {
    const fs::path path = root / below;
    const std::string shown = formats::generic_text(below);
    std::error_code error;
    if (fs::is_regular_file(path, error)) return found.push_back({shown});
    if (!error && !fs::is_directory(is_named ? fs::status(path, error) : fs::symlink_status(path, error)))
        return intake.ignored.push_back(shown);
    if (!error && fs::exists(path / triage_marker, error)) return;
    std::vector<std::string> names;
    for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator(); entry.increment(error))
        names.push_back(formats::path_text(entry->path().filename()));
    if (error) intake.unreadable.push_back({shown, error.message()});
    std::ranges::sort(names);
    find_frames(root, below, names, found, options);
    for (const std::string& name : names)
        find_files(root, below / formats::path_from_text(name), false, found, options, intake);
}

bool is_still_there(const Survey& survey, const Shelves& shelves) {
    return std::ranges::all_of(survey.sightings, [&](const Sighting& each) {
        std::error_code ignored;
        const fs::path file = shelves.unpacked / each.unpacked;
        return each.unpacked.empty() ||
               fs::exists(each.unpacked.find('*') == std::string::npos ? file : file.parent_path(), ignored);
    });
}

void survey_files(std::vector<FoundFile>& files, const Shelves& shelves, const IntakeOptions& options) {
    std::map<std::string_view, FoundFile*> by_stamp;
    for (FoundFile& file : files) {
        const fs::path path = shelves.root / formats::path_from_text(file.shown);
        Fingerprint stamp = Fingerprint().add(version()).add(options.open.stamp());
        stamp.add(file.shown).add(file.frames_stamp).add_file(path);
        for (const std::string_view suffix : formats::companion_suffixes) stamp.add_file(fs::path(path) += suffix);
        file.stamp = stamp.text();
        by_stamp[file.stamp] = &file;
    }
    std::ifstream known(options.cache, std::ios::binary);
    read_surveys(known, [&](const std::string& stamp, Survey survey) {
        // What could not be read may have lacked no more than a permission, or the recording beside it.
        const bool is_settled = survey.unreadable.empty() || !survey.sightings.empty();
        const auto file = by_stamp.find(stamp);
        if (file != by_stamp.end() && is_settled && is_still_there(survey, shelves))
            file->second->survey = std::move(survey);
    });
    known.close();  // Windows would not replace it.
    formats::side_by_side(files.size(), options.threads != 0 ? options.threads : process::usable_cores(),
                          "Reading files", options.open.progress,
                          [&](std::size_t index, const formats::Progress& keep_going) {
                              FoundFile& file = files[index];
                              if (file.survey) return;
                              formats::OpenOptions open = options.open;
                              open.progress = keep_going;
                              file.survey = survey_file(shelves.root / formats::path_from_text(file.shown),
                                                        {.shown = file.shown, .fills_folder = file.fills_folder},
                                                        shelves.unpacked, file.stamp, open);
                          });
    if (options.cache.empty()) return;
    formats::write_whole(options.cache, [&](std::ostream& out) {
        for (const FoundFile& file : files) write_survey(out, file.stamp, *file.survey);
    });
    std::error_code error;
    for (fs::directory_iterator entry(shelves.unpacked, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (!by_stamp.contains(formats::path_text(entry->path().filename()))) fs::remove_all(entry->path(), error);
    }
}

std::string name_for(const std::vector<const Sighting*>& kept) {
    const Sighting& first = *kept.front();
    const std::string round = first.round == 0 ? "" : fmt::format(" (match {})", first.round + 1);
    // A file that holds the whole match was named by whoever packed or shrank it.
    const bool is_whole =
        kept.size() == 1 && !first.is_log && std::ranges::count(first.peers, true, &PeerMark::is_own) > 1;
    if (!first.match_id.empty() && !is_whole) return first.match_id + round;
    std::string_view shared = first.shown;
    for (const Sighting* each : kept) shared = {shared.begin(), std::ranges::mismatch(shared, each->shown).in1};
    const std::size_t slash = kept.size() > 1 ? shared.rfind('/') : std::string_view::npos;
    return (slash == std::string_view::npos || slash == 0 ? first.shown : std::string(shared.substr(0, slash))) + round;
}

/// Of the copies of a track, the largest is read: a file may have been sent while the game still wrote it. Of
/// equal ones, `A.fprec` goes before `A (1).fprec`.
MatchFiles files_of(std::vector<const Sighting*> members) {
    std::ranges::stable_sort(members, [](const Sighting* a, const Sighting* b) {
        return std::pair(b->bytes, a->shown.size()) < std::pair(a->bytes, b->shown.size());
    });
    MatchFiles match;
    std::vector<const Sighting*> kept;
    std::set<std::pair<std::uint64_t, bool>> tracks;
    std::multiset<std::uint64_t> identities;
    for (const Sighting* member : members) {
        const std::size_t known = tracks.size();
        Fingerprint identity = Fingerprint().add(member->bytes).add(member->match_id);
        for (const PeerMark& peer : member->peers) {
            tracks.emplace(peer.id, peer.is_own);
            identity.add(peer.id);
        }
        tracks.size() > known ? kept.push_back(member) : match.copies.push_back(member->shown);
        if (tracks.size() > known) identities.insert(identity.value());
    }
    std::ranges::sort(kept);
    for (const Sighting* each : kept) match.files.push_back({each->shown, each->unpacked, each->number});
    Fingerprint key;
    for (const std::uint64_t identity : identities) key.add(identity);
    match.key = key.text();
    match.name = name_for(kept);
    return match;
}

}  // namespace

fs::path Shelves::path_of(const MatchFile& file) const {
    return file.unpacked.empty() ? root / formats::path_from_text(file.shown) : unpacked / file.unpacked;
}

Intake take_in(const Shelves& shelves, const std::vector<fs::path>& given, const IntakeOptions& options) {
    Intake intake;
    std::vector<FoundFile> files;
    for (const fs::path& each : given.empty() ? std::vector{fs::path()} : given)
        find_files(shelves.root, each, true, files, options.open, intake);
    const bool are_one_bundle =
        std::ranges::equal(files, given, {}, [](const FoundFile& file) { return formats::path_from_text(file.shown); });
    // A file that is named twice would be unpacked twice, into one folder.
    std::set<std::string> names;
    std::erase_if(files, [&](const FoundFile& file) { return !given.empty() && !names.insert(file.shown).second; });
    survey_files(files, shelves, options);

    std::vector<Sighting> sightings;
    sightings.reserve(files.size());
    for (FoundFile& file : files) {
        Survey survey = std::move(*file.survey);
        std::ranges::move(survey.sightings, std::back_inserter(sightings));
        std::ranges::move(survey.unreadable, std::back_inserter(intake.unreadable));
        std::ranges::move(survey.ignored, std::back_inserter(intake.ignored));
    }
    files = std::vector<FoundFile>();
    set_lone_dumps_aside(sightings, options.takes_dumps, intake);
    std::map<std::string, std::size_t> by_key;
    std::map<std::string, int> namesakes;
    for (const std::vector<std::size_t>& indexes : sort_into_matches(sightings, are_one_bundle)) {
        std::vector<const Sighting*> members(indexes.size());
        std::ranges::transform(indexes, members.begin(), [&](std::size_t index) { return &sightings[index]; });
        MatchFiles match = files_of(members);
        const auto [place, is_new] = by_key.try_emplace(match.key, intake.matches.size());
        if (is_new) ++namesakes[intake.matches.emplace_back(std::move(match)).name];
        for (const Sighting* copy : std::span(members).first(is_new ? 0 : members.size()))
            intake.matches[place->second].copies.push_back(copy->shown);
    }
    for (MatchFiles& match : intake.matches) {
        if (namesakes.at(match.name) == 1) continue;
        const MatchFile& first = match.files.front();
        match.name = first.shown + (first.number == 0 ? "" : fmt::format(" (match {})", first.number));
    }
    return intake;
}

formats::Tracks open_match(const MatchFiles& match, const Shelves& shelves, const formats::OpenOptions& options) {
    std::vector<fs::path> whole;
    formats::Tracks tracks;
    for (const MatchFile& file : match.files) {
        if (file.number == 0) {
            whole.push_back(shelves.path_of(file));
            continue;
        }
        std::vector<formats::Tracks> matches = formats::open_matches({shelves.path_of(file)}, options);
        if (file.number > matches.size())
            throw formats::Error(Code::not_found, file.shown + ": the file has changed; try again");
        std::ranges::move(matches[file.number - 1], std::back_inserter(tracks));
    }
    // Together, since one log may settle how another's checksums are read.
    if (!whole.empty()) std::ranges::move(formats::open_matches(whole, options).front(), std::back_inserter(tracks));
    return whole.size() == match.files.size() ? tracks : formats::merge_copies(std::move(tracks));
}

}  // namespace forkpoint::analysis
