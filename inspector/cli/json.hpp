#pragma once

// What the commands' JSON documents have in common.

#include <nlohmann/json.hpp>
#include <optional>

#include "formats/recording/track.hpp"

namespace forkpoint::cli {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

template <class Items, class Convert>
Json array_of(const Items& items, Convert convert) {
    Json array = Json::array();
    for (const auto& item : items) array.push_back(convert(item));
    return array;
}

Json range_json(formats::FrameRange range);

/// A game's value that is JSON text already. It stays text, because a tree would respell its numbers and take many
/// times the memory.
Json verbatim(std::string_view json);

/// The document on one line, in ASCII apart from what is verbatim. Bad UTF-8 becomes U+FFFD.
std::string json_line(const Json& document);

}  // namespace forkpoint::cli
