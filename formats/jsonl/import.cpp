#include "formats/jsonl/import.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "formats/jsonl/frame_line.hpp"
#include "formats/jsonl/line_reader.hpp"
#include "formats/jsonl/repeats.hpp"
#include "formats/jsonl/survey.hpp"
#include "formats/path_text.hpp"
#include "formats/writer.hpp"

namespace forkpoint::formats::jsonl {
namespace {

detail::TrackInfo imported_info(detail::TrackInfo info, const std::filesystem::path& file) {
    // Under the original's id, an import would be merged with it instead of compared.
    info.id = detail::new_track_id();
    info.origin = detail::Origin::imported;
    if (info.setup.peer.empty()) info.setup.peer = path_text(file.stem());
    return info;
}

detail::TrackInfo log_info(const Survey& survey, const std::filesystem::path& file) {
    const Header& header = survey.header;
    detail::TrackInfo info = imported_info(header.info, file);
    info.prediction_window =
        header.prediction_window.value_or(static_cast<std::uint32_t>(std::min<Frame>(survey.window, UINT32_MAX)));
    info.input_schema = header.typed ? header.input.schema() : json_schema();
    info.state_schema = header.typed ? header.state.schema() : survey.has_states ? json_schema() : nullptr;
    return info;
}

/// Turns lines in the order of the log into frames in ascending order. A line that was replaced stays as an earlier
/// pass, so that its guesses and its cancelled events can be seen.
class FrameAssembler {
public:
    FrameAssembler(const Survey& survey, Writer& writer, Writer::TrackHandle track)
        : survey_(survey), writer_(writer), track_(track), repeats_(survey.header.info.state_complete) {}

    void add(std::int64_t line_number, Frame frame, FrameLine line) {
        if (!survey_.header.typed && !survey_.returns.empty()) {
            if (const auto conflict = repeats_.add(frame, line)) writer_.add_conflict(track_, *conflict);
        }
        if (frame <= head_) {
            if (repeats_.skips_loaded_frames()) unsettle_line_before(frame);
            const Frame loaded = frame > first_ ? frame - 1 : frame;
            add_step(loaded, {.kind = detail::StepKind::load, .from = head_});
        }
        first_ = std::min(first_, frame);
        head_ = frame;
        const bool stands = survey_.stands(line_number, frame);
        if (stands) write_before(frame);
        if (line.pass && (stands || waiting_.size() < most_waiting)) add_step(frame, std::move(*line.pass));
        if (!stands) return;
        Waiting& waiting = waiting_[frame];
        line.record.steps = std::move(waiting.record.steps);
        waiting = {settled(std::move(line.record), frame), true};
    }

    void finish() { write_before(survey_.last_frame + 1); }

private:
    /// A frame waits for the next one that stands, since a rollback may yet load it.
    struct Waiting {
        detail::FrameRecord record;
        bool stands = false;
    };

    /// Bounds the memory for a log that goes back to its start.
    static constexpr std::size_t most_waiting = 4096;

    void unsettle_line_before(Frame frame) {
        const auto before = std::find_if(std::reverse_iterator(waiting_.lower_bound(frame)), waiting_.rend(),
                                         [](const auto& entry) { return entry.second.stands; });
        if (before != waiting_.rend()) before->second.record.inputs.reset();
    }

    void add_step(Frame frame, detail::Step step) {
        step.order = next_order_++;
        waiting_[frame].record.steps.push_back(std::move(step));
    }

    detail::FrameRecord settled(detail::FrameRecord record, Frame frame) const {
        record.head.frame = frame;
        record.head.final = record.head.final && frame <= survey_.last_final;
        if (survey_.header.typed) {
            if (!record.head.final) record.inputs.reset();
            return record;
        }
        record.detailed = survey_.has_events;
        // The tick of the last final frame still runs on guesses, unless the game never guesses.
        if (frame >= survey_.last_final && survey_.window > 0) {
            record.inputs.reset();
        } else if (!record.inputs && survey_.has_events) {
            record.inputs.emplace();  // Events count only once their tick is settled.
        }
        return record;
    }

    void write_before(Frame end) {
        while (!waiting_.empty() && waiting_.begin()->first < end) {
            auto& [frame, waiting] = *waiting_.begin();
            if (!waiting.stands) {
                // A sparse log has no line for this frame. It is kept only for the rollbacks that loaded it.
                std::erase_if(waiting.record.steps,
                              [](const auto& step) { return step.kind != detail::StepKind::load; });
                waiting.record.head = {.frame = frame, .final = frame <= survey_.last_final};
            }
            if (waiting.stands || !waiting.record.steps.empty()) writer_.append(track_, std::move(waiting.record));
            waiting_.erase(waiting_.begin());
        }
    }

    const Survey& survey_;
    Writer& writer_;
    Writer::TrackHandle track_;
    Repeats repeats_;
    std::map<Frame, Waiting> waiting_;
    Frame first_ = std::numeric_limits<Frame>::max();
    Frame head_ = -1;
    std::uint64_t next_order_ = 0;
};

/// Whether a document has the shape of a log's line. A dump that merely has members called "frame" and "state"
/// among others does not, for those others would go uncompared.
bool is_frame_document(const Json& document, const OpenOptions& options) {
    if (MemberPath(options.frame_path).find(document) == nullptr) return false;
    if (options.state_path != OpenOptions().state_path) return true;
    std::size_t known = 1;
    for (const char* name : {"state", "checksum", "inputs", "events", "confirmed"}) known += document.count(name);
    return known == document.size() && (document.contains("state") || document.contains("checksum"));
}

Json read_document(const std::filesystem::path& file) {
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    const std::string text = std::move(content).str();
    try {
        parse_outline(text, 0);
    } catch (const SyntaxError& error) {
        const std::string_view before = std::string_view(text).substr(0, error.offset());
        throw at_line(file, 1 + std::count(before.begin(), before.end(), '\n'), error);
    }
    return parse_whole(text);
}

detail::FrameRecord dump_frame(const Json& document, const OpenOptions& options) {
    const MemberPath state_path(options.state_path);
    detail::FrameRecord record;
    if (is_frame_document(document, options)) {
        record = read_frame_line(document, {}, state_path).record;
        record.inputs.reset();
        record.head.frame = read_frame_number(*MemberPath(options.frame_path).find(document), "the frame number");
        return record;
    }
    const Json* state = options.state_path == OpenOptions().state_path ? &document : state_path.find(document);
    if (state == nullptr) fail("there is no \"" + options.state_path + "\", which --state-path names");
    record.state = encode_plain(*state, "the state");
    record.head = {.final = true, .hash = detail::hash_bytes(*record.state)};
    return record;
}

}  // namespace

std::vector<std::string> import_log(const std::filesystem::path& file, const std::filesystem::path& out,
                                    const OpenOptions& options) {
    const MemberPath frame_path(options.frame_path);
    const MemberPath state_path(options.state_path);
    const Survey survey = survey_log(file, frame_path, state_path, options.progress);

    Writer writer(out);
    const Writer::TrackHandle track = writer.add_track(log_info(survey, file));
    for (const Gap& gap : survey.header.gaps) writer.add_gap(track, gap);
    FrameAssembler assembler(survey, writer, track);
    const std::string activity = "Importing " + path_text(file.filename());
    for (LineReader lines(file); lines.next() && lines.number() <= survey.last_line;) {
        report_progress(options.progress, activity, lines.done());
        try {
            const Json line = parse_whole(lines.text());
            const Json* frame = frame_path.find(line);
            if (frame == nullptr) continue;
            assembler.add(lines.number(), read_frame_number(*frame, "the frame number"),
                          read_frame_line(line, survey.header, state_path));
        } catch (const Error& error) {
            throw at_line(file, lines.number(), error);
        }
    }
    assembler.finish();
    writer.finish(!survey.cut_off);
    return survey.warnings;
}

bool is_dump(const std::filesystem::path& file, const OpenOptions& options) {
    if (file.extension() == ".jsonl" || file.extension() == ".ndjson") return false;
    LineReader lines(file);
    if (!lines.next()) return false;
    try {
        const Json first = parse_outline(lines.text(), 1);
        return !lines.next() && !is_header(first) && !is_frame_document(first, options);
    } catch (const SyntaxError&) {
        return true;
    }
}

void import_dump(const std::filesystem::path& file, const std::filesystem::path& out, const OpenOptions& options) {
    const Json document = read_document(file);
    detail::FrameRecord record;
    try {
        record = dump_frame(document, options);
    } catch (const Error& error) {
        throw Error(error.code(), path_text(file) + ": " + error.what());
    }
    detail::TrackInfo info = imported_info({}, file);
    info.environment["source"] = "state dump";
    info.state_schema = json_schema();
    Writer writer(out);
    writer.append(writer.add_track(info), std::move(record));
    writer.finish();
}

}  // namespace forkpoint::formats::jsonl
