#pragma once

// The pieces that the JSON of reports and of commands is made from.

#include <nlohmann/json.hpp>
#include <optional>

#include "formats/recording/track.hpp"

namespace forkpoint::analysis::report {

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

inline Json range_json(formats::FrameRange range) {
    return Json::array({range.first, range.last});
}

}  // namespace forkpoint::analysis::report
