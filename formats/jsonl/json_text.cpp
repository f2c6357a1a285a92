#include "formats/jsonl/json_text.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <nlohmann/json.hpp>

#include "core/state/json_string.hpp"
#include "core/state/value.hpp"
#include "formats/base/hex_word.hpp"

namespace forkpoint::formats {

std::string json_exact_text(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; })) return detail::json_string(text);
    try {
        return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::strict);
    } catch (const nlohmann::json::type_error&) {
        return JsonObject().raw("$text", json_hex(detail::bytes_of(text))).json();
    }
}

std::string json_hex(ByteView bytes) {
    return '"' + detail::hex_text(bytes) + '"';
}

JsonObject& JsonObject::raw(std::string_view name, std::string_view json) {
    if (!members_.empty()) members_ += ',';
    members_ += detail::json_string(name);
    members_ += ':';
    members_ += json;
    return *this;
}

JsonObject& JsonObject::text(std::string_view name, std::string_view value) {
    return raw(name, detail::json_string(value));
}

JsonObject& JsonObject::word(std::string_view name, std::optional<std::uint64_t> value) {
    return value ? text(name, hex_word(*value)) : raw(name, "null");
}

}  // namespace forkpoint::formats
