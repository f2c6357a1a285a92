#include "formats/json/state_text.hpp"

#include <fmt/format.h>

#include <forkpoint/json_state.hpp>

#include "formats/json/default_floats.hpp"
#include "formats/json/print.hpp"

namespace forkpoint::formats::json {
namespace {

/// Visits the strings and the kept numbers in the order of their encoding.
template <class Visit>
void for_each_string(Json& value, std::uint32_t& position, const Visit& visit) {
    if (value.is_string() || value.is_binary()) return visit(value, position++);
    if (!value.is_structured()) return;
    for (Json& child : value) for_each_string(child, position, visit);
}

}  // namespace

const detail::SchemaPtr& json_schema() {
    return detail::schema_of<Json>();
}

Status encode_text(std::string_view text, detail::Encoder& encoder, Bytes& state, Bytes& numbers) {
    const DefaultFloats floats;
    Json json;
    try {
        json = parse_marked(text, detail::max_depth - 2);
    } catch (const SyntaxError& error) {
        if (error.code() == Code::limit) return error.status();
        return {Code::invalid_argument, fmt::format("it is not JSON: line {}: {}", error.line(), error.what())};
    }
    std::uint32_t count = 0;
    encoder.fill(numbers, nullptr, [&] {
        for_each_string(json, count, [&](Json& value, std::uint32_t position) {
            if (!value.is_binary()) return;
            value = std::string(value.get_binary().begin(), value.get_binary().end());
            encoder.put(position);
        });
    });
    detail::encode_into(encoder, state, json);
    return {};
}

std::optional<std::string> decode_text(ByteView state, ByteView numbers) {
    const DefaultFloats floats;
    Json json;
    if (!detail::decode_whole(state, json)) return {};
    detail::Decoder positions(numbers);
    auto next = positions.get<std::uint32_t>();
    std::uint32_t count = 0;
    for_each_string(json, count, [&](Json& value, std::uint32_t position) {
        if (!positions.ok() || position != next) return;
        const auto& digits = value.get_ref<const std::string&>();
        value = Json::binary(std::vector<std::uint8_t>(digits.begin(), digits.end()));
        next = positions.get<std::uint32_t>();
    });
    return to_text(json);
}

}  // namespace forkpoint::formats::json
