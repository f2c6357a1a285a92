#include "core/state/json_string.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace forkpoint::detail {

std::string json_string(std::string_view text) {
    const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::ranges::all_of(text, plain)) return '"' + std::string(text) + '"';
    return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

}  // namespace forkpoint::detail
