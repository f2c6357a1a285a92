#include "formats/jsonl/json_text.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <nlohmann/json.hpp>

#include "core/state/value.hpp"

namespace forkpoint::formats {

namespace {

std::string dump_string(std::string_view text, nlohmann::json::error_handler_t on_bad_utf8) {
    const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::all_of(text.begin(), text.end(), plain)) return '"' + std::string(text) + '"';
    return nlohmann::json(text).dump(-1, ' ', true, on_bad_utf8);
}

}  // namespace

std::string json_string(std::string_view text) {
    return dump_string(text, nlohmann::json::error_handler_t::replace);
}

std::string json_exact_text(std::string_view text) {
    try {
        return dump_string(text, nlohmann::json::error_handler_t::strict);
    } catch (const nlohmann::json::type_error&) {
        return JsonObject().raw("$text", json_hex(detail::bytes_of(text))).json();
    }
}

std::string json_hex(ByteView bytes) {
    return '"' + detail::hex_text(bytes) + '"';
}

JsonObject& JsonObject::raw(std::string_view name, std::string_view json) {
    if (!members_.empty()) members_ += ',';
    members_ += json_string(name);
    members_ += ':';
    members_ += json;
    return *this;
}

}  // namespace forkpoint::formats
