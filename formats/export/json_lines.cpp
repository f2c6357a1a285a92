#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "formats/base/folders.hpp"
#include "formats/base/names.hpp"
#include "formats/base/path_text.hpp"
#include "formats/export/export.hpp"
#include "formats/export/walk.hpp"
#include "formats/import/imported.hpp"
#include "formats/jsonl/header.hpp"
#include "formats/jsonl/json_text.hpp"

namespace forkpoint::formats {
namespace {

/// Writes what jsonl::read_frame_line reads.
class LineComposer {
public:
    explicit LineComposer(const detail::TrackInfo& info)
        : header_{.info = info,
                  .state = jsonl::TypedJson(info.state_schema),
                  .input = jsonl::TypedJson(info.input_schema)} {}

    void learn(const detail::FrameRecord& frame) {
        const detail::Step* pass = frame.last_pass();
        if (pass == nullptr) return;
        header_.all_events = header_.all_events || (!frame.detailed && keeps_all_events(header_.info));
        learn_record_types(*pass);
    }

    void learn_record_types(const detail::Step& pass) {
        for (const detail::TickRecord& record : pass.records) {
            if (record.schema && type_numbers_.emplace(record.schema->text_hash(), type_numbers_.size()).second) {
                header_.record_types.emplace_back(record.schema);
            }
        }
    }

    std::string header(const Track& track, FrameRange range) {
        for (const Gap& gap : track.gaps()) {
            if (gap.frames.first <= range.last && gap.frames.last >= range.first) header_.gaps.push_back(gap);
        }
        for (const detail::Note& note : track.notes()) {
            if (range.contains(note.frame)) header_.notes.push_back(note);
        }
        for (const detail::Conflict& conflict : track.conflicts()) {
            if (!range.contains(conflict.frame)) continue;
            const std::string first = conflict_side(conflict.frame, conflict.first_pass, conflict.first_state);
            const std::string second = conflict_side(conflict.frame, conflict.second_pass, conflict.second_state);
            header_.conflicts.push_back(fmt::format("[{},{}]", first, second));
        }
        return jsonl::write_header(header_);
    }

    JsonObject line(const detail::FrameRecord& frame) const {
        const detail::FrameHead& head = frame.head;
        JsonObject json;
        json.number("frame", head.frame);
        if (frame.state) {
            json.raw("state", header_.state.write(*frame.state));
        } else {
            json.word("hash", head.hash);
        }
        if (head.checksum) json.word("checksum", head.checksum);
        if (frame.inputs) json.raw("inputs", inputs_json(*frame.inputs));
        if (const detail::Step* pass = frame.last_pass()) add_pass(json, *pass, frame);
        if (!frame.detailed && (frame.inputs || frame.last_pass() != nullptr)) json.flag("detailed", false);
        if (!head.final) json.flag("final", false);
        if (head.adoption != detail::Adoption::none) json.text("adoption", word_for(adoption_words, head.adoption));
        if (head.label) json.number("label", head.label);
        if (!frame.unmapped.empty()) json.raw("unmapped", json_hex(frame.unmapped));
        return json;
    }

private:
    std::string conflict_side(Frame frame, const detail::Step& pass, const Bytes& state) {
        learn_record_types(pass);
        return line({.head = {.frame = frame, .final = true}, .state = state, .steps = {pass}, .detailed = true})
            .json();
    }

    std::string inputs_json(const detail::Inputs& inputs) const {
        if (inputs.empty() || inputs.back().player == inputs.size() - 1) {
            return json_array(inputs,
                              [&](const detail::PlayerInput& input) { return header_.input.write(input.data); });
        }
        JsonObject json;
        for (const detail::PlayerInput& input : inputs) {
            if (input.player == detail::shared_input) {
                json.raw("shared", json_hex(input.data));
            } else {
                json.raw(std::to_string(input.player), header_.input.write(input.data));
            }
        }
        return json.json();
    }

    JsonObject record_json(const detail::TickRecord& record) const {
        JsonObject json;
        if (record.kind == detail::RecordKind::event) {
            json.exact_text("type", record.name);
        } else {
            json.text("kind", word_for(record_kind_words, record.kind));
            if (!record.name.empty()) json.exact_text("name", record.name);
        }
        if (record.player != 0 || record.kind == detail::RecordKind::query) json.number("player", record.player);
        if (record.value != 0) json.word("value", record.value);
        if (record.bound != 0) json.number("bound", record.bound);
        if (record.schema) {
            const std::size_t number = type_numbers_.at(record.schema->text_hash());
            if (!record.data.empty()) json.raw("data", header_.record_types[number].write(record.data));
            json.number("schema", number);
        } else if (!record.data.empty()) {
            json.raw("data", json_hex(record.data));
        }
        if (record.site) {
            json.exact_text("file", shareable_source(record.site->file)).number("line", record.site->line);
        }
        return json;
    }

    void add_pass(JsonObject& json, const detail::Step& pass, const detail::FrameRecord& frame) const {
        if (frame.inputs != pass.inputs) json.raw("used", inputs_json(pass.inputs));
        std::vector<JsonObject> events;
        std::vector<JsonObject> others;
        for (const detail::TickRecord& record : pass.records) {
            const bool event = record.kind == detail::RecordKind::event;
            (event ? events : others).push_back(record_json(record));
            if (event && !others.empty()) events.back().number("after", others.size());
        }
        json.raw("events", json_array(events, std::mem_fn(&JsonObject::json)));
        if (!others.empty()) json.raw("records", json_array(others, std::mem_fn(&JsonObject::json)));
        if (!pass.context.empty()) json.raw("context", json_hex(pass.context));
        if (!pass.outside_write.empty()) json.exact_text("outside_write", pass.outside_write);
    }

    jsonl::Header header_;
    /// By the schema's id: its position in the header.
    std::map<std::uint64_t, std::size_t> type_numbers_;
};

}  // namespace

void export_json_lines(const Track& track, const std::filesystem::path& out, FrameRange range,
                       const Progress& progress) {
    const std::string source = path_text(track.source());
    Frame last_frame = -1;
    std::optional<Frame> last_final;
    // The header names the types of all records, so they are looked at first.
    LineComposer composer(track.info());
    for_each_frame(track, range, {.state = false}, progress, [&](const detail::FrameRecord& frame) {
        composer.learn(frame);
        last_frame = frame.head.frame;
        if (frame.head.final) last_final = last_frame;
    });
    if (last_frame < 0) throw Error(Code::not_found, source + ": there are no frames to export");

    std::ofstream file(out, std::ios::binary);
    const auto check_written = [&] {
        if (file) return;
        const std::string cause = std::generic_category().message(errno);
        throw Error(Code::io, path_text(out) + ": cannot write the export: " + cause);
    };
    check_written();
    file << composer.header(track, range) << '\n';
    check_written();
    for_each_frame(track, {range.first, last_frame}, {}, progress, [&](const detail::FrameRecord& frame) {
        try {
            JsonObject line = composer.line(frame);
            if (frame.head.frame == last_frame && last_final) line.number("confirmed", last_final);
            file << line.json() << '\n';
        } catch (const Error& error) {
            throw Error(error.code(), fmt::format("{}: frame {}: {}", source, frame.head.frame, error.what()));
        }
        check_written();
    });
    file.close();
    check_written();
}

}  // namespace forkpoint::formats
