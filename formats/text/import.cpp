#include "formats/text/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <forkpoint/detail/hash.hpp>

#include "core/state/extent.hpp"
#include "core/state/outline.hpp"
#include "formats/base/path_text.hpp"
#include "formats/base/shell_word.hpp"
#include "formats/import/imported.hpp"
#include "formats/import/log_writer.hpp"

namespace forkpoint::formats::text {
namespace {

/// Numbers that lie further apart than this are taken for a clock that jumped.
constexpr Frame widest_stride = Frame{1} << 32;
constexpr std::string_view ask_for_no_rollbacks =
    "if nothing was re-simulated, as in a log with sections, add --no-rollbacks";

/// Notices a log that goes back to its very first frame from further than the usual rollback does.
class RestartWatch {
public:
    bool is_restart(const Pass& pass) {
        constexpr int usual_rollback = 8;
        const bool restarts = pass.begins_match == 0 && pass.digits == first_ && rises_ > usual_rollback;
        if (restarts || pass.begins_match != 0 || !first_) {
            first_ = highest_ = pass.digits;
            rises_ = 0;
        }
        rises_ += pass.digits > highest_ ? 1 : 0;
        highest_ = std::max(highest_, pass.digits);
        return restarts;
    }

private:
    std::optional<std::uint64_t> first_;
    std::uint64_t highest_ = 0;
    int rises_ = 0;
};

/// Shows the passes to the survey and the writer that all logs share.
class PassParser final : public LineParser {
public:
    PassParser(Spool& spool, std::filesystem::path file, LogHeader header, Manner manner)
        : spool_(spool), file_(std::move(file)), header_(std::move(header)), manner_(manner) {
        std::optional<Frame> stride;
        std::optional<Frame> last;
        spool.for_each([&](const Pass& pass) {
            const Frame step = frame_of(pass) - last.value_or(frame_of(pass));
            if (step > 0) stride = std::min(stride.value_or(widest_stride), step);
            last = frame_of(pass);
            return stride != 1;
        });
        header_.stride = stride.value_or(1);
    }

    const std::filesystem::path& file() const override { return file_; }
    LogHeader default_header() const override { return header_; }
    Frame frame_of(const Pass& pass) const { return FrameNumber{pass.digits}.value(manner_.is_hex); }

    void for_each(const std::function<bool(const Entry&)>& visit) const override {
        std::int64_t position = 0;
        spool_.for_each([&](const Pass& pass) {
            pass_ = pass;
            const double done = static_cast<double>(position) / static_cast<double>(spool_.count());
            return visit({{}, position++, pass.first_line, done});
        });
    }

    LineOutline outline(const Entry& /*entry*/) override {
        const bool begins_match =
            (restarts_.is_restart(pass_) && manner_.restarts_are_matches) || pass_.begins_match != 0;
        return {.header = begins_match ? std::make_shared<const LogHeader>(header_) : nullptr,
                .frame = frame_of(pass_),
                .has_state = true};
    }

    std::optional<FrameLine> read(const Entry& /*entry*/) override {
        return FrameLine{{.head = {.frame = frame_of(pass_),
                                   .final = true,
                                   .hash = pass_.hash,
                                   .label = static_cast<std::int64_t>(pass_.offset)}}};
    }

private:
    Spool& spool_;
    std::filesystem::path file_;
    LogHeader header_;
    Manner manner_;
    RestartWatch restarts_;
    mutable Pass pass_;
};

std::string options_in_use(const OpenOptions& options, const Scan& scan) {
    std::string text = options.frame_regex.empty() ? "" : shell_option("--frame-regex", options.frame_regex);
    if (!scan.columns.empty() && options.frame_path != OpenOptions().frame_path)
        text += shell_option("--frame-path", options.frame_path);
    for (const std::string& pattern : options.strip_regexes) text += shell_option("--strip-regex", pattern);
    return options.no_rollbacks ? text + " --no-rollbacks" : text;
}

LogHeader header_of(const std::string& name, const OpenOptions& options, const Scan& scan) {
    LogHeader header;
    header.info.setup.peer = name;
    header.info.state_schema = detail::lines_schema();
    auto& environment = header.info.environment;
    if (const std::string text = options_in_use(options, scan); !text.empty())
        environment[read_with_key] = text.substr(1);
    if (!scan.frames.empty()) environment[frames_key] = scan.frames;
    if (scan.frames.empty() || scan.frames == frames_by_size) environment[source_key] = state_dump_source;
    if (!scan.columns.empty()) environment[table_key] = scan.columns;
    for (const auto& [option, value] : scan.hints) environment[std::string(try_key) + option] = value;
    return header;
}

/// What became of the lines of one match.
struct Tally {
    std::int64_t first_line = 0;
    std::int64_t lines = 0;
    std::int64_t dropped = 0;
    std::int64_t first_dropped = 0;
    std::optional<Frame> first_standing;
    bool begins_at_header = false;
};

std::vector<Tally> tally_lines(Spool& spool, const PassParser& parser, const Survey& survey) {
    std::vector<Tally> tallies(survey.matches.size());
    std::size_t index = 0;
    std::int64_t position = 0;
    spool.for_each([&](const Pass& pass) {
        if (position > survey.matches[index].last_position) ++index;
        const MatchSurvey& match = survey.matches[index];
        Tally& tally = tallies[index];
        if (tally.first_line == 0) tally = {.first_line = pass.first_line, .begins_at_header = pass.begins_match != 0};
        tally.lines += pass.lines;
        if (match.stands(position, parser.frame_of(pass)) && !match.is_undone(position)) {
            if (!tally.first_standing) tally.first_standing = parser.frame_of(pass);
        } else {
            if (tally.dropped == 0) tally.first_dropped = pass.first_line;
            tally.dropped += pass.lines;
        }
        ++position;
        return true;
    });
    return tallies;
}

/// Gives each match a header of its own, which says all that was left out of it.
void tell_of_matches(Survey& survey, const std::vector<Tally>& tallies, const Scan& scan) {
    for (std::size_t i = 0; i < tallies.size(); ++i) {
        MatchSurvey& match = survey.matches[i];
        const Tally& tally = tallies[i];
        const Frame first = tally.first_standing.value_or(match.last_frame);
        // The deepest rollback has put the first frame right, however short the log is.
        match.last_final = std::max(match.last_final, first);
        LogHeader header = *match.header;
        const auto note = [&](const char* kind, std::string text) {
            header.notes.push_back({first, kind, {}, std::move(text)});
        };
        if (2 * tally.dropped >= tally.lines && tally.dropped > 0) {
            header.info.environment[mostly_dropped_key] = "true";
            note(reading_note, fmt::format("most lines ({} of {}) were dropped as re-simulated; {}", tally.dropped,
                                           tally.lines, ask_for_no_rollbacks));
        } else if (tally.dropped > 0) {
            note(dropped_note, fmt::format("{} of {} lines were dropped as re-simulated, the first at line {}; {}",
                                           tally.dropped, tally.lines, tally.first_dropped, ask_for_no_rollbacks));
        }
        if (tallies.size() > 1 && !tallies[1].begins_at_header) {
            note(reading_note, fmt::format("the frames start again at line {}, so the log was read as {} matches; if "
                                           "it is one with sections and nothing was re-simulated, add --no-rollbacks",
                                           tallies[1].first_line, tallies.size()));
        }
        if (i + 1 < tallies.size() && tallies[i + 1].begins_at_header && scan.header_lines > 0)
            note(dropped_note, fmt::format("the lines just before line {} were taken for the next match's header",
                                           tallies[i + 1].first_line));
        if (i + 1 == tallies.size() && scan.cut_line > 0)
            note(reading_note, fmt::format("line {}, the last, is cut off and was left out", scan.cut_line));
        if (i + 1 == tallies.size() && scan.has_open_end) header.info.environment[open_end_key] = "true";
        if (i + 1 == tallies.size() && scan.is_cut) header.info.environment[cut_key] = "true";
        if (scan.negative_lines > 0) note(dropped_note, "the frames below 0 were left out");
        for (const std::string& pattern : scan.unused_patterns) note(unused_note, pattern);
        match.header = std::make_shared<const LogHeader>(std::move(header));
    }
}

}  // namespace

Import::Import(LogFiles log, const OpenOptions& options)
    : log_(std::move(log)), options_(options), scan_(scan_log(log_, options, files_->spool)) {}

void Import::join_passes_of_each_frame() {
    Spool& spool = files_->spool;
    std::optional<std::uint64_t> last;
    bool ascends = true;
    spool.for_each([&](const Pass& pass) { return ascends = std::exchange(last, pass.digits) < pass.digits; });
    if (ascends) return;
    std::deque<std::pair<std::uint64_t, std::uint64_t>> passes;
    spool.for_each([&](const Pass& pass) {
        passes.emplace_back(pass.digits, pass.offset);
        return true;
    });
    // The end of the file is then not that of the last frame.
    scan_.has_open_end = scan_.is_cut = false;
    std::ranges::sort(passes);
    spool.start_over();
    detail::FrameRecord record;
    for (std::string lines; !passes.empty(); lines.clear()) {
        const std::uint64_t digits = passes.front().first;
        Places places;
        for (; !passes.empty() && passes.front().first == digits; passes.pop_front()) {
            spool.read(passes.front().second, record);
            lines += detail::text_of(*record.state).substr(detail::count_bytes);
            Places more = Places::read(record.unmapped);
            places.numbers.insert(places.numbers.end(), more.numbers.begin(), more.numbers.end());
            places.spelling = std::move(more.spelling);
            places.file = std::move(more.file);
            if (lines.size() + detail::count_bytes <= detail::max_state_bytes) continue;
            throw Error(Code::limit,
                        fmt::format("{}: frame {} has more lines than the limit of {} MiB", path_text(log_.shown),
                                    places.spelling, detail::max_state_bytes >> 20));
        }
        spool.add({.digits = digits}, lines, places);
    }
}

bool Import::restarts() const {
    bool found = false;
    RestartWatch watch;
    if (!options_.no_rollbacks)
        files_->spool.for_each([&](const Pass& pass) { return !(found = watch.is_restart(pass)); });
    return found;
}

Tracks Import::open(Manner manner, const Progress& progress) {
    if (options_.no_rollbacks) join_passes_of_each_frame();
    const bool is_numbered = !scan_.frames.empty() && scan_.frames != frames_by_size;
    LogHeader header = header_of(log_.name, options_, scan_);
    manner.is_hex = manner.is_hex && is_numbered;
    if (manner.is_hex) header.info.environment[hex_key] = "true";
    PassParser parser(files_->spool, log_.shown, std::move(header), manner);
    Survey survey = survey_log(parser, progress);
    tell_of_matches(survey, tally_lines(files_->spool, parser, survey), scan_);
    const std::filesystem::path recording = files_->folder.path() / "imported.fprec";
    {
        Writer writer(recording);
        write_log(parser, survey, writer, progress);
        writer.finish();
    }
    const auto fetch = [files = files_](std::int64_t offset, detail::FrameRecord& frame) {
        files->spool.read(static_cast<std::uint64_t>(offset), frame);
    };
    return open_recording(recording, StandIn{log_.shown, files_, log_.warnings, fetch});
}

}  // namespace forkpoint::formats::text
