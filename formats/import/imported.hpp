#pragma once

// What an imported track says about itself in its environment, where a recording has no member for it.

#include <forkpoint/detail/record.hpp>

namespace forkpoint::formats {

/// Which match of its log the track is, from 1. Absent if the log held only one.
inline constexpr const char* match_in_log_key = "match_in_log";
/// Present if the track comes from an export whose ticks have all their events, even those that are not detailed.
inline constexpr const char* all_events_key = "all_events";
/// Says, with this value, that the track is one state with no frame number.
inline constexpr const char* source_key = "source";
inline constexpr const char* state_dump_source = "state dump";

/// Empty if there is none.
inline std::string environment_entry(const detail::TrackInfo& info, const std::string& key) {
    const auto found = info.environment.find(key);
    return found == info.environment.end() ? std::string() : found->second;
}

inline bool is_dump(const detail::TrackInfo& info) {
    return environment_entry(info, source_key) == state_dump_source;
}

/// Whether a pass that is not detailed still has all its events. The recorder and a replay keep them where they drop
/// the other records, but a log may have none at all.
inline bool keeps_all_events(const detail::TrackInfo& info) {
    return info.origin == detail::Origin::own || info.origin == detail::Origin::replay ||
           (info.origin == detail::Origin::imported && info.environment.contains(all_events_key));
}

}  // namespace forkpoint::formats
