#include "formats/jsonl/json_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/job/logging_game.hpp"
#include "formats/jsonl/frame_line.hpp"

namespace forkpoint::formats::jsonl {
namespace {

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

LogHeader log_header(const Header& header) {
    LogHeader log{header.info, header.prediction_window, header.typed, header.all_events, header.gaps, header.notes,
                  {}};
    log.info.input_schema = header.typed ? header.input.schema() : json_schema();
    log.info.state_schema = header.typed ? header.state.schema() : json_schema();
    for (const std::string& text : header.conflicts) log.conflicts.push_back(read_conflict(parse_whole(text), header));
    return log;
}

Frame read_confirmed(const Json& value) {
    // Netcode commonly says -1 while nothing is confirmed.
    const std::optional<Whole> whole = whole_of(value);
    return whole && whole->negative ? -1 : read_frame_number(value, "\"confirmed\"");
}

}  // namespace

JsonParser::JsonParser(const Entries& entries, const OpenOptions& options)
    : entries_(entries),
      frame_path_(options.frame_path),
      state_path_(options.state_path),
      frame_name_('"' + options.frame_path + '"') {}

LogHeader JsonParser::default_header() const {
    return with_paths(log_header({}));
}

// The game's replays are read in the same way.
LogHeader JsonParser::with_paths(LogHeader header) const {
    if (frame_path_.text() != OpenOptions().frame_path) header.info.environment[frame_path_key] = frame_path_.text();
    if (state_path_.text() != OpenOptions().state_path) header.info.environment[state_path_key] = state_path_.text();
    if (!entries_.prefix().empty()) header.info.environment[line_prefix_key] = entries_.prefix();
    return header;
}

bool JsonParser::has_content(const Json& line) const {
    const Json* state = state_path_.find(line);
    return (state != nullptr && !state->is_null()) || given(line, "checksum") != nullptr;
}

std::string JsonParser::lacks_frame() const {
    return fmt::format("there is no {}; if the frame number has another name, pass --frame-path", frame_name_);
}

Json JsonParser::parse_line_outline(const Entry& entry) const {
    try {
        return parse_outline(entry.text, std::max({frame_path_.size(), state_path_.size(), std::size_t{1}}));
    } catch (const SyntaxError& error) {
        if (!error.cut_off()) throw;
        throw CutOffEntry(error.code(), std::string(error.what()) + (has_outlines_ ? "" : "; write one object a line"));
    }
}

LineOutline JsonParser::outline(const Entry& entry) {
    const Json line = parse_line_outline(entry);
    if (!line.is_object()) fail("each line must be a JSON object, not " + quote(line));
    has_outlines_ = true;
    LineOutline found;
    const Json* frame = frame_path_.find(line);
    const Json* confirmed = given(line, "confirmed");
    if (is_header(line)) {
        found.header = std::make_shared<const LogHeader>(with_paths(log_header(read_header(parse_whole(entry.text)))));
        typed_ = found.header->exported;
    } else if (frame == nullptr ? confirmed == nullptr || line.size() > 1 : !typed_ && !has_content(line)) {
        // A record of another kind may have a word for a state, such as "connected".
        const Json* state = state_path_.find(line);
        const bool is_other_record = state != nullptr && (state->is_string() || state_path_.size() == 0);
        if (typed_ || given(line, "checksum") != nullptr || (has_content(line) && !is_other_record))
            fail(lacks_frame());
        if (skipped_.count++ == 0 || (frame != nullptr && !skipped_.has_frame)) {
            skipped_ = {skipped_.count, entry.line, frame != nullptr,
                        frame != nullptr ? lacks_state(state_path_) : lacks_frame()};
        }
        frame = nullptr;
    }
    if (frame != nullptr) {
        found.frame = read_frame_number(*frame, frame_name_);
        const Json* state = state_path_.find(line);
        found.has_state = state != nullptr && !state->is_null();
        found.has_records = given(line, "events") != nullptr || has_checkpoints(line);
        if (const Json* checksum = given(line, "checksum"); checksum != nullptr && !typed_) {
            checksums_.add(*found.frame, *checksum);
            found.checksum = read_checksum(*checksum, {});
        }
    }
    if (confirmed != nullptr) found.confirmed = read_confirmed(*confirmed);
    return found;
}

std::optional<FrameLine> JsonParser::read(const Entry& entry) {
    const Json line = parse_whole(entry.text);
    if (is_header(line)) header_ = read_header(line);
    const Json* frame = frame_path_.find(line);
    if (frame == nullptr || (!header_.typed && !has_content(line))) return {};
    if (const Json* state = state_path_.find(line); state != nullptr && !header_.typed) decimals_.add(*state);
    FrameLine found = read_frame_line(line, header_, state_path_, reading_);
    found.record.head.frame = read_frame_number(*frame, frame_name_);
    return found;
}

}  // namespace forkpoint::formats::jsonl
