#include "formats/import/log_writer.hpp"

#include <algorithm>

#include "formats/base/path_text.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/import/frame_assembler.hpp"
#include "formats/import/imported.hpp"
#include "formats/import/line_reader.hpp"

namespace forkpoint::formats {
namespace {

detail::TrackInfo log_info(const MatchSurvey& survey, const std::filesystem::path& file) {
    const LogHeader& header = *survey.header;
    detail::TrackInfo info = imported_info(header.info, file);
    info.environment.erase(match_in_log_key);
    info.environment.erase(all_events_key);
    if (header.all_events) info.environment[all_events_key] = "true";
    info.prediction_window =
        header.prediction_window.value_or(static_cast<std::uint32_t>(std::min<Frame>(survey.window, UINT32_MAX)));
    if (!header.exported && !survey.has_states) info.state_schema = nullptr;
    return info;
}

bool is_late_checksum(const MatchSurvey& match, const Entry& entry) {
    return std::ranges::binary_search(match.late_checksums, entry.position);
}

/// For each match. Frames are written as they come, so a log that has any is read once more, for them alone.
std::vector<LateChecksums> read_late_checksums(LineParser& parser, const Survey& survey) {
    std::vector<LateChecksums> late(survey.matches.size());
    if (std::ranges::all_of(survey.matches, [](const MatchSurvey& match) { return match.late_checksums.empty(); }))
        return late;
    std::size_t match = 0;
    parser.for_each([&](const Entry& entry) {
        while (match < late.size() && entry.position > survey.matches[match].last_position) ++match;
        if (match == late.size()) return false;
        if (!is_late_checksum(survey.matches[match], entry)) return true;
        if (const std::optional<FrameLine> line = parser.read(entry)) {
            late[match][line->record.head.frame] = {entry.position, line->record.head.checksum};
        }
        return true;
    });
    return late;
}

class LogWriter {
public:
    LogWriter(LineParser& parser, const Survey& survey, Writer& writer)
        : parser_(parser), survey_(survey), writer_(writer), late_(read_late_checksums(parser, survey)) {}

    void add(const Entry& entry) {
        while (begun_ == 0 || entry.position > match().last_position) begin_match();
        if (match().is_undone(entry.position) || is_late_checksum(match(), entry)) return;
        if (std::optional<FrameLine> line = parser_.read(entry)) assembler_->add(entry.position, std::move(*line));
    }

    void finish() {
        if (assembler_) assembler_->finish();
    }

private:
    const MatchSurvey& match() const { return survey_.matches[begun_ - 1]; }

    void begin_match() {
        finish();
        ++begun_;
        detail::TrackInfo info = log_info(match(), parser_.file());
        if (survey_.matches.size() > 1) info.environment[match_in_log_key] = std::to_string(begun_);
        const Writer::TrackHandle track = writer_.add_track(info);
        if (survey_.cut_off && begun_ == survey_.matches.size()) writer_.mark_unfinished(track);
        const LogHeader& header = *match().header;
        // What a header tells of frames is about the match that it opens.
        if (begun_ == 1 || survey_.matches[begun_ - 2].header != match().header) {
            for (const Gap& gap : header.gaps) writer_.add_gap(track, gap);
            for (const detail::Note& note : header.notes) writer_.add_note(track, note);
            for (const detail::Conflict& conflict : header.conflicts) writer_.add_conflict(track, conflict);
        }
        assembler_.emplace(match(), writer_, track, std::move(late_[begun_ - 1]));
    }

    LineParser& parser_;
    const Survey& survey_;
    Writer& writer_;
    std::vector<LateChecksums> late_;
    std::size_t begun_ = 0;
    std::optional<FrameAssembler> assembler_;
};

}  // namespace

void write_log(LineParser& parser, const Survey& survey, Writer& writer, const Progress& progress) {
    LogWriter log(parser, survey, writer);
    const std::string activity = "Importing " + path_text(parser.file().filename());
    parser.for_each([&](const Entry& entry) {
        if (entry.position > survey.matches.back().last_position) return false;
        report_progress(progress, activity, entry.done);
        try {
            log.add(entry);
        } catch (const Error& error) {
            throw at_line(parser.file(), entry.line, error);
        }
        return true;
    });
    log.finish();
}

detail::TrackInfo imported_info(detail::TrackInfo info, const std::filesystem::path& file) {
    // Under the original's id, an import would be merged with it instead of compared.
    info.id = detail::new_track_id();
    info.origin = detail::Origin::imported;
    if (info.setup.peer.empty()) info.setup.peer = path_text(content_name(file).stem());
    return info;
}

}  // namespace forkpoint::formats
