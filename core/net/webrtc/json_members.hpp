#pragma once

// Reading JSON from the network, where anything may be missing or of another type.

#include <nlohmann/json.hpp>

namespace forkpoint::webrtc {

/// What does not parse has no members.
inline nlohmann::json parse_json(std::string_view text) {
    return nlohmann::json::parse(text, nullptr, false);
}

inline const nlohmann::json& member(const nlohmann::json& object, const char* name) {
    static const nlohmann::json missing;
    const auto found = object.find(name);
    return found == object.end() ? missing : *found;
}

inline std::string text_member(const nlohmann::json& object, const char* name) {
    const nlohmann::json& value = member(object, name);
    return value.is_string() ? value.get<std::string>() : std::string();
}

inline std::uint64_t count_member(const nlohmann::json& object, const char* name) {
    const nlohmann::json& value = member(object, name);
    return value.is_number_unsigned() ? value.get<std::uint64_t>() : 0;
}

}  // namespace forkpoint::webrtc
