#include "formats/jsonl/frame_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <forkpoint/detail/hash.hpp>
#include <nlohmann/json.hpp>

#include "formats/base/names.hpp"

namespace forkpoint::formats::jsonl {
namespace {

std::optional<Player> player_named(const std::string& name, bool typed) {
    if (typed && name == "shared") return detail::shared_input;
    Player player = 0;
    std::from_chars(name.data(), name.data() + name.size(), player);
    return player != detail::shared_input && std::to_string(player) == name ? std::optional(player) : std::nullopt;
}

/// An array has an input for each player from 0, and an object has them under the players' numbers. In a log
/// without a schema, anything else is the input of player 0.
detail::Inputs read_inputs(const Json& json, const Header& header) {
    detail::Inputs inputs;
    const auto add = [&](Player player, const Json& input) {
        if (player == detail::shared_input) return inputs.push_back({player, read_hex(input, "the shared input")});
        inputs.push_back(
            {player, header.typed ? header.input.read(input, "an input") : encode_plain(input, "an input")});
    };
    bool by_player = json.is_structured();
    for (const auto& entry : json.items()) by_player = by_player && player_named(entry.key(), header.typed);
    if (by_player) {
        for (const auto& entry : json.items()) add(*player_named(entry.key(), header.typed), entry.value());
    } else if (header.typed) {
        fail("inputs must be an array, or an object whose names are players' numbers");
    } else {
        add(0, json);
    }
    std::sort(inputs.begin(), inputs.end(), [](const auto& a, const auto& b) { return a.player < b.player; });
    return inputs;
}

detail::TickRecord read_plain_event(const Json& json) {
    detail::TickRecord event{.kind = detail::RecordKind::event, .name = "event", .schema = json_schema()};
    Json data = json;
    if (json.is_string()) {
        event.name = json.get<std::string>();
        data = Json::object();
    } else if (const Json* type = find_member(json, "type"); type != nullptr && type->is_string()) {
        event.name = type->get<std::string>();
        data.erase("type");
        if (data.size() == 1 && data.contains("data")) data = json.at("data");
    }
    event.data = encode_plain(data, "an event");
    return event;
}

template <class Enum, std::size_t N>
Enum read_enum(const Json& json, const char* what, const std::array<std::string_view, N>& words) {
    const auto found = std::find(words.begin(), words.end(), read_text(json, what));
    if (found == words.end()) fail(fmt::format("{} cannot be {}", what, quote(json)));
    return static_cast<Enum>(found - words.begin());
}

detail::TickRecord read_typed_record(const Json& json, const Header& header, bool event) {
    if (!json.is_object()) fail("with a schema, events and records must be objects, not " + quote(json));
    detail::TickRecord record{.kind = detail::RecordKind::event};
    if (!event) record.kind = read_enum<detail::RecordKind>(json.value("kind", Json()), "\"kind\"", record_kind_words);
    if (const Json* name = given(json, event ? "type" : "name")) record.name = read_text(*name, "a name");
    if (const Json* player = given(json, "player")) {
        record.player = static_cast<Player>(read_count(*player, "\"player\"", UINT32_MAX));
    }
    if (const Json* value = given(json, "value")) record.value = read_word(*value, "\"value\"");
    if (const Json* bound = given(json, "bound")) record.bound = read_count(*bound, "\"bound\"", UINT64_MAX);
    if (const Json* file = given(json, "file")) {
        const auto line = static_cast<std::uint32_t>(read_count(json.value("line", Json()), "\"line\"", UINT32_MAX));
        record.site = std::make_shared<const detail::Site>(detail::Site{read_text(*file, "\"file\""), line});
    }
    const TypedJson raw;
    const TypedJson* type = &raw;
    if (const Json* schema = given(json, "schema")) {
        const std::uint64_t index = read_count(*schema, "a record's \"schema\"", UINT32_MAX);
        if (index >= header.record_types.size()) fail(fmt::format("the header has no record schema {}", index));
        type = &header.record_types[index];
    }
    record.schema = type->schema();
    if (const Json* data = find_member(json, "data")) record.data = type->read(*data, "data");
    return record;
}

/// Each event says how many of the other records came before it.
std::vector<detail::TickRecord> read_typed_records(const Json& line, const Header& header) {
    static const std::vector<Json> none;
    const auto list = [&](const char* name, const char* what) -> const std::vector<Json>& {
        const Json* json = given(line, name);
        return json != nullptr ? read_array(*json, what) : none;
    };
    const std::vector<Json>& others = list("records", "\"records\"");
    std::vector<detail::TickRecord> records;
    std::size_t taken = 0;
    const auto take_until = [&](std::size_t count) {
        for (; taken < count; ++taken) records.push_back(read_typed_record(others[taken], header, false));
    };
    for (const Json& event : list("events", "\"events\"")) {
        if (const Json* after = given(event, "after")) take_until(read_count(*after, "\"after\"", others.size()));
        records.push_back(read_typed_record(event, header, true));
    }
    take_until(others.size());
    return records;
}

/// What only an export has.
void read_typed_members(const Json& line, const Header& header, FrameLine& frame) {
    detail::FrameRecord& record = frame.record;
    if (const Json* hash = given(line, "hash"); hash != nullptr && !record.state) {
        record.head.hash = read_word(*hash, "\"hash\"");
    }
    if (const Json* json = given(line, "final")) record.head.final = read_flag(*json, "\"final\"");
    if (const Json* json = given(line, "adoption")) {
        record.head.adoption = read_enum<detail::Adoption>(*json, "\"adoption\"", adoption_words);
    }
    if (const Json* json = given(line, "label")) {
        const std::optional<Whole> label = whole_of(*json);
        if (!label) fail("\"label\" must be a whole number, not " + quote(*json));
        record.head.label = static_cast<std::int64_t>(label->bits);
    }
    if (const Json* json = given(line, "unmapped")) record.unmapped = read_hex(*json, "\"unmapped\"");

    const Json* used = given(line, "used");
    std::vector<detail::TickRecord> records = read_typed_records(line, header);
    if (used == nullptr && !record.inputs && records.empty()) return;
    detail::Step& pass = frame.pass.emplace();
    pass.inputs = used != nullptr ? read_inputs(*used, header) : record.inputs.value_or(detail::Inputs());
    pass.records = std::move(records);
    if (const Json* json = given(line, "context")) pass.context = read_hex(*json, "\"context\"");
    if (const Json* json = given(line, "outside_write")) pass.outside_write = read_text(*json, "\"outside_write\"");
    record.detailed = read_flag(line.value("detailed", Json(true)), "\"detailed\"");
}

detail::Step read_plain_pass(const Json& line, const detail::FrameRecord& record) {
    detail::Step pass;
    pass.inputs = record.inputs.value_or(detail::Inputs());
    if (has_checkpoints(line)) {
        for (const Json& each : line.at("checkpoints")) {
            const Json* name = find_member(each, "name");
            const Json* value = find_member(each, "value");
            // A game may have checkpoints of its own kind, as a race does.
            if (name == nullptr || !name->is_string() || value == nullptr) continue;
            Bytes data = encode_plain(*value, "a checkpoint");
            const auto hash = detail::hash_bytes(data);
            pass.records.push_back({.kind = detail::RecordKind::checkpoint,
                                    .name = name->get<std::string>(),
                                    .value = hash,
                                    .schema = json_schema(),
                                    .data = std::move(data)});
        }
    }
    if (const Json* events = given(line, "events")) {
        // Lua's encoders cannot tell an empty list from an empty object.
        if (events->is_object() && events->empty()) return pass;
        for (const Json& event : read_array(*events, "\"events\"")) pass.records.push_back(read_plain_event(event));
    }
    return pass;
}

}  // namespace

bool has_checkpoints(const Json& line) {
    const Json* checkpoints = find_member(line, "checkpoints");
    return checkpoints != nullptr && checkpoints->is_array();
}

std::string lacks_state(const MemberPath& state_path) {
    return fmt::format(R"(there is neither a "{}" nor a "checksum"; if the state has another name, pass --state-path)",
                       state_path.text());
}

FrameLine read_frame_line(const Json& line, const Header& header, const MemberPath& state_path,
                          ChecksumReading reading) {
    FrameLine frame;
    detail::FrameRecord& record = frame.record;
    record.head.final = true;
    const Json* state = state_path.find(line);
    if (state != nullptr && (header.typed || !state->is_null())) {
        if (header.typed && !header.state.schema()) fail("there is a state, but the header's \"schema\" is null");
        record.state = header.typed ? header.state.read(*state, "state") : encode_plain(*state, "the state");
        record.head.hash = detail::hash_bytes(*record.state);
    }
    if (const Json* checksum = given(line, "checksum")) {
        record.head.checksum = read_checksum(*checksum, header.typed ? ChecksumReading() : reading);
    }
    if (!record.state && !record.head.checksum && !(header.typed && line.contains("hash"))) {
        fail(lacks_state(state_path));
    }
    if (const Json* inputs = given(line, "inputs")) record.inputs = read_inputs(*inputs, header);
    if (header.typed) {
        read_typed_members(line, header, frame);
    } else {
        frame.pass = read_plain_pass(line, record);
    }
    return frame;
}

}  // namespace forkpoint::formats::jsonl
