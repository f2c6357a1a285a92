#pragma once

// The words that exports and the command line use for the enums of a track, in the order of their values.

#include <array>
#include <string_view>

namespace forkpoint::formats {

inline constexpr std::array<std::string_view, 5> record_kind_words{"query", "draw", "checkpoint", "event", "hint"};
inline constexpr std::array<std::string_view, 3> step_kind_words{"save", "load", "pass"};
inline constexpr std::array<std::string_view, 5> load_cause_words{"unknown", "query", "roster", "adoption",
                                                                  "sync-test"};
inline constexpr std::array<std::string_view, 3> adoption_words{"none", "join", "resync"};
inline constexpr std::array<std::string_view, 4> origin_words{"own", "relayed", "replay", "imported"};
inline constexpr std::array<std::string_view, 3> fate_words{"confirmed", "cancelled", "pending"};

template <std::size_t N, class Enum>
std::string_view word_for(const std::array<std::string_view, N>& words, Enum value) {
    const auto index = static_cast<std::size_t>(value);
    return index < N ? words[index] : "unknown";
}

}  // namespace forkpoint::formats
