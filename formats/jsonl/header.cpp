#include "formats/jsonl/header.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>

#include "formats/json/print.hpp"
#include "formats/jsonl/json_text.hpp"

namespace forkpoint::formats::jsonl {
namespace {

using detail::TrackInfo;
using TextMap = std::map<std::string, std::string>;

constexpr std::uint64_t lines_version = 1;

constexpr std::array<std::pair<const char*, std::string Setup::*>, 5> setup_texts{
    {{"peer", &Setup::peer},
     {"game", &Setup::game},
     {"match_id", &Setup::match_id},
     {"game_version", &Setup::game_version},
     {"build_id", &Setup::build_id}}};

constexpr std::array<std::pair<const char*, bool TrackInfo::*>, 5> track_flags{
    {{"state_complete", &TrackInfo::state_complete},
     {"light", &TrackInfo::light},
     {"guard", &TrackInfo::guard},
     {"rollback", &TrackInfo::rollback},
     {"loadable", &TrackInfo::loadable}}};

std::string in_header(std::string_view name) {
    return fmt::format("the header's \"{}\"", name);
}

/// A peer is often a number, and an option anything at all.
std::string text_or_json(const Json& value, const std::string& what) {
    return value.is_string() || value.contains("$text") ? read_text(value, what) : json::to_text(value);
}

TextMap read_text_map(const Json& header, const char* name) {
    TextMap map;
    const Json* json = given(header, name);
    if (json == nullptr) return map;
    const std::string what = in_header(name);
    if (!json->is_structured()) fail(what + " must be an object, not " + quote(*json));
    for (const auto& [key, value] : json->items()) {
        if (json->is_object()) {
            map[key] = text_or_json(value, what);
        } else if (value.is_array() && value.size() == 2) {
            map[read_text(value[0], what)] = text_or_json(value[1], what);
        } else {
            fail(what + " must be an object, not an array");
        }
    }
    return map;
}

/// An object, or pairs if a name is not UTF-8.
std::string write_text_map(const TextMap& map) {
    JsonObject json;
    for (const auto& [name, value] : map) {
        if (json_exact_text(name).front() != '"') {
            return json_array(map, [](const auto& entry) {
                return '[' + json_exact_text(entry.first) + ',' + json_exact_text(entry.second) + ']';
            });
        }
        json.exact_text(name, value);
    }
    return json.json();
}

detail::SchemaPtr read_schema(const Json& json) {
    if (json.is_null()) return nullptr;
    const Result<detail::SchemaPtr> schema = detail::Schema::parse(json::to_text(json));
    if (!schema) throw Error(schema.status().code(), "in the header, " + schema.status().message());
    return *schema;
}

std::string write_schema(const detail::SchemaPtr& schema) {
    return schema ? schema->text() : "null";
}

void read_schemas(const Json& line, Header& header) {
    const Json* state = find_member(line, "schema");
    if (state == nullptr) return;
    const Json* input = find_member(line, "input_schema");
    header.typed = true;
    header.state = TypedJson(read_schema(*state));
    header.input = TypedJson(input != nullptr ? read_schema(*input) : json_schema());
    if (const Json* records = given(line, "record_schemas")) {
        for (const Json& schema : read_array(*records, in_header("record_schemas"))) {
            header.record_types.emplace_back(read_schema(schema));
        }
    }
}

Gap read_gap(const Json& json) {
    const Json* frames = given(json, "frames");
    if (frames == nullptr || !frames->is_array() || frames->size() != 2)
        fail("a gap must have \"frames\": [first, last]");
    Gap gap{{read_frame_number(frames->front(), "a gap's first frame"),
             read_frame_number(frames->back(), "a gap's last frame")}};
    if (gap.frames.first > gap.frames.last) fail("a gap ends before it begins");
    if (const Json* flag = given(json, "states_only")) gap.states_only = read_flag(*flag, "\"states_only\"");
    if (const Json* reason = given(json, "reason")) gap.reason = read_text(*reason, "a gap's reason");
    return gap;
}

std::string write_gap(const Gap& gap) {
    JsonObject json;
    json.raw("frames", fmt::format("[{},{}]", gap.frames.first, gap.frames.last));
    return json.flag("states_only", gap.states_only).exact_text("reason", gap.reason).json();
}

detail::Note read_note(const Json& json) {
    if (!json.is_object()) fail("a note must be an object, not " + quote(json));
    detail::Note note{.frame = read_frame_number(json.value("frame", Json()), "a note's frame"),
                      .kind = read_text(json.value("kind", Json()), "a note's kind"),
                      .text = read_text(json.value("text", Json("")), "a note's text")};
    if (const Json* player = given(json, "player")) {
        note.player = static_cast<Player>(read_count(*player, "a note's player", UINT32_MAX));
    }
    return note;
}

std::string write_note(const detail::Note& note) {
    JsonObject json;
    json.number("frame", std::max<Frame>(note.frame, 0)).exact_text("kind", note.kind).number("player", note.player);
    return json.exact_text("text", note.text).json();
}

void read_export_members(const Json& line, Header& header) {
    if (const Json* notes = given(line, "notes")) {
        for (const Json& note : read_array(*notes, in_header("notes"))) header.notes.push_back(read_note(note));
    }
    if (const Json* conflicts = given(line, "conflicts")) {
        for (const Json& conflict : read_array(*conflicts, in_header("conflicts"))) {
            header.conflicts.push_back(json::to_text(conflict));
        }
    }
    // An export without the member is older than it, and the recorder's light tracks have all events.
    const Json* all_events = given(line, "all_events");
    header.all_events = all_events != nullptr ? read_flag(*all_events, in_header("all_events")) : header.info.light;
}

}  // namespace

bool is_header(const Json& line) {
    return line.contains("forkpoint");
}

Header read_header(const Json& line) {
    const std::uint64_t version = read_count(line.at("forkpoint"), in_header("forkpoint"), UINT64_MAX);
    if (version == 0) fail(in_header("forkpoint") + " is the format's version, and must be 1");
    if (version > lines_version) {
        throw Error(
            Code::unsupported,
            fmt::format("written with format {}, this build reads up to {}; update Forkpoint", version, lines_version));
    }
    const auto number = [](const Json& json, const char* name) {
        return static_cast<std::uint32_t>(read_count(json, in_header(name), UINT32_MAX));
    };
    Header header;
    TrackInfo& info = header.info;
    for (const auto& [name, member] : setup_texts) {
        if (const Json* json = given(line, name)) info.setup.*member = text_or_json(*json, in_header(name));
    }
    for (const auto& [name, member] : track_flags) {
        if (const Json* json = given(line, name)) info.*member = read_flag(*json, in_header(name));
    }
    if (const Json* json = given(line, "tick_rate")) {
        const std::optional<double> rate = real_of(*json);
        info.tick_rate = number(rate && !whole_of(*json) ? Json(std::round(*rate)) : *json, "tick_rate");
    }
    if (const Json* json = given(line, "prediction_window"))
        header.prediction_window = number(*json, "prediction_window");
    if (const Json* json = given(line, "seed")) info.seed = read_count(*json, in_header("seed"), UINT64_MAX);
    if (const Json* json = given(line, "local_players")) {
        for (const Json& player : read_array(*json, in_header("local_players"))) {
            info.local_players.push_back(number(player, "local_players"));
        }
    }
    if (const Json* json = given(line, "gaps")) {
        for (const Json& gap : read_array(*json, in_header("gaps"))) header.gaps.push_back(read_gap(gap));
    }
    info.setup.content = read_text_map(line, "content");
    info.setup.options = read_text_map(line, "options");
    info.environment = read_text_map(line, "environment");
    read_schemas(line, header);
    if (header.typed) read_export_members(line, header);
    return header;
}

std::string write_header(const Header& header) {
    const TrackInfo& info = header.info;
    JsonObject json;
    json.number("forkpoint", lines_version);
    for (const auto& [name, member] : setup_texts) json.exact_text(name, info.setup.*member);
    json.number("tick_rate", info.tick_rate).number("prediction_window", info.prediction_window);
    json.number("seed", info.seed);
    json.raw("local_players", json_array(info.local_players, [](Player player) { return std::to_string(player); }));
    for (const auto& [name, member] : track_flags) json.flag(name, info.*member);
    json.raw("content", write_text_map(info.setup.content)).raw("options", write_text_map(info.setup.options));
    json.raw("environment", write_text_map(info.environment)).raw("gaps", json_array(header.gaps, write_gap));
    json.raw("notes", json_array(header.notes, write_note)).flag("all_events", header.all_events);
    json.raw("conflicts", json_array(header.conflicts, std::identity()));
    json.raw("schema", write_schema(info.state_schema)).raw("input_schema", write_schema(info.input_schema));
    const auto record_schema = [](const TypedJson& type) { return write_schema(type.schema()); };
    return json.raw("record_schemas", json_array(header.record_types, record_schema)).json();
}

}  // namespace forkpoint::formats::jsonl
