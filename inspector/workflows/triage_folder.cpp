#include "inspector/workflows/triage_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/base/first_bytes.hpp"
#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "inspector/intake/survey_cache.hpp"

namespace forkpoint::analysis {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MatchSummary, status, headline, signature, bug, fix, location, frame, game, builds,
                                   platforms, warnings, rules_stamp, games_stamp)

// A job has to find its files again, and a name that is not UTF-8 does not come back from a JSON string.
void to_json(nlohmann::json& json, const MatchFile& file) {
    json = {std::vector<unsigned char>(file.shown.begin(), file.shown.end()), file.unpacked, file.number};
}

void from_json(const nlohmann::json& json, MatchFile& file) {
    const auto shown = json.at(0).get<std::vector<unsigned char>>();
    file = {{shown.begin(), shown.end()}, json.at(1), json.at(2)};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MatchFiles, key, name, files, copies)

namespace {

void write_json_line(std::ostream& out, const nlohmann::json& json) {
    out << json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
}

[[noreturn]] void refuse_the_cache() {
    throw formats::Error(Code::damaged, "the folder's cache is missing or damaged; run `forkpoint triage-plan` again");
}

template <class T>
T read_json_line(std::istream& in) {
    std::string line;
    std::getline(in, line);
    try {
        return parse_cache_line(line).get<T>();
    } catch (const nlohmann::json::exception&) {
        refuse_the_cache();
    }
}

}  // namespace

bool is_match_key(std::string_view text) {
    return text.size() == 16 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void write_summary(std::ostream& out, const MatchSummary& summary) {
    write_json_line(out, summary);
}

MatchSummary read_summary(std::istream& in) {
    auto summary = read_json_line<MatchSummary>(in);
    if (summary.status > MatchStatus::diverged) refuse_the_cache();
    return summary;
}

void write_job(std::ostream& out, const MatchFiles& match) {
    write_json_line(out, match);
}

MatchFiles read_job(std::istream& in) {
    auto match = read_json_line<MatchFiles>(in);
    if (!is_match_key(match.key) || match.files.empty()) refuse_the_cache();
    return match;
}

void write_plan(std::ostream& out, const Intake& intake) {
    write_json_line(out, std::array{intake.matches.size(), intake.unreadable.size()});
    for (const MatchFiles& match : intake.matches) write_job(out, match);
    for (const Unreadable& each : intake.unreadable) write_json_line(out, std::array{each.file, each.reason});
    write_json_line(out, intake.ignored);
}

Intake read_plan(std::istream& in) {
    const auto [matches, unreadable] = read_json_line<std::array<std::size_t, 2>>(in);
    Intake intake;
    while (intake.matches.size() < matches) intake.matches.push_back(read_job(in));
    while (intake.unreadable.size() < unreadable) {
        auto [file, reason] = read_json_line<std::array<std::string, 2>>(in);
        intake.unreadable.push_back({std::move(file), std::move(reason)});
    }
    intake.ignored = read_json_line<std::vector<std::string>>(in);
    return intake;
}

void TriageFolder::set_reports(const std::filesystem::path& reports) const {
    const std::string way = formats::generic_text(std::filesystem::proximate(reports, path_));
    formats::write_whole(path_ / "cache" / "reports", [&](std::ostream& out) { out << way; });
}

std::filesystem::path TriageFolder::reports() const {
    constexpr std::size_t longest_path = 32768;
    const std::optional<std::string> way = formats::first_bytes(path_ / "cache" / "reports", longest_path);
    if (!way) {
        throw formats::Error(
            Code::not_found,
            formats::path_text(path_) + ": it does not say where its matches are; run `forkpoint triage` again");
    }
    return std::filesystem::weakly_canonical(path_ / formats::path_from_text(*way));
}

TriageFolder::TriageFolder(std::filesystem::path path, bool may_make) : path_(std::move(path)) {
    namespace fs = std::filesystem;
    const std::string name = formats::path_text(path_);
    std::error_code error;
    if (!fs::exists(path_ / triage_marker, error)) {
        if (!may_make)
            throw formats::Error(Code::not_found,
                                 name + ": this is no folder of triage's; run `forkpoint triage-plan` first");
        if (fs::exists(path_, error) && (!fs::is_directory(path_, error) || !fs::is_empty(path_, error))) {
            throw formats::Error(Code::already_exists,
                                 name + ": this exists, and triage did not write it; name a new or an empty folder");
        }
        fs::create_directories(path_, error);
        formats::write_whole(path_ / triage_marker,
                             [](std::ostream& out) { out << "`forkpoint triage` writes this folder.\n"; });
    }
    for (const fs::path& each : {report("0"), summary("0"), job("0")})
        fs::create_directories(each.parent_path(), error);
}

std::optional<MatchSummary> TriageFolder::summary_of(const std::string& key) const {
    std::ifstream in(summary(key), std::ios::binary);
    if (!in) return {};
    try {
        return read_summary(in);
    } catch (const formats::Error&) {
        return {};
    }
}

void TriageFolder::keep_only(const std::vector<MatchFiles>& matches) const {
    namespace fs = std::filesystem;
    std::set<std::string_view> keys;
    for (const MatchFiles& match : matches) keys.insert(match.key);
    for (const fs::path& example : {report("0"), summary("0"), job("0")}) {
        std::error_code error;
        for (fs::directory_iterator entry(example.parent_path(), error); !error && entry != fs::directory_iterator();
             entry.increment(error)) {
            const std::string key = formats::path_text(entry->path().stem());
            const bool is_ours = is_match_key(key) && entry->path().extension() == example.extension();
            if (is_ours && !keys.contains(key)) fs::remove(entry->path(), error);
        }
    }
}

}  // namespace forkpoint::analysis
