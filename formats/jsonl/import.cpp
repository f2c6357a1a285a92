#include "formats/jsonl/import.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <nlohmann/json.hpp>

#include "formats/base/path_text.hpp"
#include "formats/import/imported.hpp"
#include "formats/jsonl/decimals.hpp"
#include "formats/import/frame_assembler.hpp"
#include "formats/import/line_reader.hpp"
#include "formats/recording/writer.hpp"

namespace forkpoint::formats::jsonl {
namespace {

detail::TrackInfo imported_info(detail::TrackInfo info, const std::filesystem::path& file) {
    // Under the original's id, an import would be merged with it instead of compared.
    info.id = detail::new_track_id();
    info.origin = detail::Origin::imported;
    if (info.setup.peer.empty()) info.setup.peer = path_text(file.stem());
    return info;
}

detail::TrackInfo log_info(const MatchSurvey& survey, const std::filesystem::path& file) {
    const Header& header = *survey.header;
    detail::TrackInfo info = imported_info(header.info, file);
    info.environment.erase(match_in_log_key);
    info.environment.erase(all_events_key);
    if (header.all_events) info.environment[all_events_key] = "true";
    info.prediction_window =
        header.prediction_window.value_or(static_cast<std::uint32_t>(std::min<Frame>(survey.window, UINT32_MAX)));
    info.input_schema = header.typed ? header.input.schema() : json_schema();
    info.state_schema = header.typed ? header.state.schema() : survey.has_states ? json_schema() : nullptr;
    return info;
}

detail::Conflict read_conflict(const Json& json, const Header& header) {
    const std::vector<Json>& lines = read_array(json, "a conflict");
    if (lines.size() != 2) fail("a conflict must have two passes");
    const MemberPath state_path(OpenOptions().state_path);
    FrameLine first = read_frame_line(lines[0], header, state_path, {});
    FrameLine second = read_frame_line(lines[1], header, state_path, {});
    if (!first.pass || !second.pass || !first.record.state || !second.record.state) {
        fail("each pass of a conflict must have \"used\" and \"state\"");
    }
    return {read_frame_number(lines[0].value("frame", Json()), "a conflict's frame"), std::move(*first.pass),
            std::move(*second.pass), std::move(*first.record.state), std::move(*second.record.state)};
}

/// Writes the entries of a log, each match as a track.
class LogWriter {
public:
    LogWriter(const Survey& survey, const std::filesystem::path& file, const OpenOptions& options, Writer& writer)
        : survey_(survey),
          file_(file),
          frame_path_(options.frame_path),
          state_path_(options.state_path),
          writer_(writer) {}

    void add(const Entry& entry, ChecksumReading reading, DecimalsWatch& decimals) {
        while (begun_ == 0 || entry.position > match().last_position) begin_match();
        if (match().is_undone(entry.position)) return;
        const Json line = parse_whole(entry.text);
        const Json* frame = frame_path_.find(line);
        if (frame == nullptr) return;
        if (const Json* state = state_path_.find(line); state != nullptr && !match().header->typed)
            decimals.add(*state);
        assembler_->add(entry.position, read_frame_number(*frame, "the frame number"),
                        read_frame_line(line, *match().header, state_path_, reading));
    }

    void finish() {
        if (assembler_) assembler_->finish();
    }

private:
    const MatchSurvey& match() const { return survey_.matches[begun_ - 1]; }

    void begin_match() {
        finish();
        ++begun_;
        detail::TrackInfo info = log_info(match(), file_);
        if (survey_.matches.size() > 1) info.environment[match_in_log_key] = std::to_string(begun_);
        const Writer::TrackHandle track = writer_.add_track(info);
        if (survey_.cut_off && begun_ == survey_.matches.size()) writer_.mark_unfinished(track);
        const Header& header = *match().header;
        // What a header tells of frames is about the match that it opens.
        if (begun_ == 1 || survey_.matches[begun_ - 2].header != match().header) {
            for (const Gap& gap : header.gaps) writer_.add_gap(track, gap);
            for (const detail::Note& note : header.notes) writer_.add_note(track, note);
            for (const std::string& conflict : header.conflicts) {
                writer_.add_conflict(track, read_conflict(parse_whole(conflict), header));
            }
        }
        assembler_.emplace(match(), writer_, track);
    }

    const Survey& survey_;
    const std::filesystem::path& file_;
    MemberPath frame_path_;
    MemberPath state_path_;
    Writer& writer_;
    std::size_t begun_ = 0;
    std::optional<FrameAssembler> assembler_;
};

detail::FrameRecord dump_frame(const Json& document, const OpenOptions& options, ChecksumReading reading,
                               DecimalsWatch& decimals) {
    const MemberPath state_path(options.state_path);
    const bool is_line = is_frame_document(document, options);
    const bool whole = !is_line && options.state_path == OpenOptions().state_path;
    const Json* state = whole ? &document : state_path.find(document);
    if (state != nullptr) decimals.add(*state);
    detail::FrameRecord record;
    if (is_line) {
        record = read_frame_line(document, {}, state_path, reading).record;
        record.inputs.reset();
        record.head.frame = read_frame_number(*MemberPath(options.frame_path).find(document), "the frame number");
        return record;
    }
    if (state == nullptr) fail("there is no \"" + options.state_path + "\", which --state-path names");
    record.state = encode_plain(*state, "the state");
    record.head = {.final = true, .hash = detail::hash_bytes(*record.state)};
    return record;
}

template <class Read>
auto naming_file(const std::filesystem::path& file, const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        throw Error(error.code(), path_text(file) + ": " + error.what());
    }
}

}  // namespace

Import::Import(const std::filesystem::path& file, const OpenOptions& options)
    : options_(options), entries_(file, options) {
    if (!entries_.dump()) {
        survey_ = survey_log(entries_, options);
        return;
    }
    naming_file(file, [&] {
        const MemberPath frame_path(options.frame_path);
        const Json document = parse_outline(*entries_.dump(), std::max<std::size_t>(frame_path.size(), 1));
        const Json* checksum = given(document, "checksum");
        if (checksum == nullptr || !is_frame_document(document, options)) return;
        survey_.checksums.add(read_frame_number(*frame_path.find(document), "the frame number"), *checksum);
    });
}

std::vector<std::string> Import::write(const std::filesystem::path& out, ChecksumReading wanted) const {
    const std::filesystem::path& file = entries_.file();
    const ChecksumReading reading = survey_.checksums.allowed(wanted);
    DecimalsWatch decimals;
    Writer writer(out);
    if (const auto dump = entries_.dump()) {
        detail::TrackInfo info = imported_info({}, file);
        info.environment["source"] = "state dump";
        info.state_schema = json_schema();
        writer.append(writer.add_track(info),
                      naming_file(file, [&] { return dump_frame(parse_whole(*dump), options_, reading, decimals); }));
    } else {
        LogWriter log(survey_, file, options_, writer);
        const std::string activity = "Importing " + path_text(file.filename());
        entries_.for_each([&](const Entry& entry) {
            if (entry.position > survey_.matches.back().last_position) return false;
            report_progress(options_.progress, activity, entry.done);
            try {
                log.add(entry, reading, decimals);
            } catch (const Error& error) {
                throw at_line(file, entry.line, error);
            }
            return true;
        });
        log.finish();
    }
    writer.finish();

    std::vector<std::string> warnings = survey_.warnings;
    warnings.insert(warnings.end(), entries_.warnings().begin(), entries_.warnings().end());
    if (decimals.looks_rounded()) {
        warnings.push_back(path_text(file) + ": no float has more than six decimals; if the writer rounds them, as " +
                           "printf's %f and Godot's to_json do, a smaller difference cannot be seen");
    }
    return warnings;
}

}  // namespace forkpoint::formats::jsonl
