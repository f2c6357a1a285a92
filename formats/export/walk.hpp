#pragma once

#include "core/state/value.hpp"
#include "formats/recording/track.hpp"

namespace forkpoint::formats {

/// Reads each recorded frame of the range in ascending order. Stretches without frames cost no time.
void for_each_frame(const Track& track, FrameRange range, Parts parts, const Progress& progress,
                    const std::function<void(const detail::FrameRecord&)>& visit);

/// Visits each value at or below `path` that has no children, under the path that a diff would give it.
void for_each_field(const detail::Value& value, const std::string& path,
                    const std::function<void(const std::string& path, const detail::Value&)>& visit);

/// A view of a frame's state, or an absent value if it is not stored.
detail::Value state_of(const Track& track, const detail::FrameRecord& frame);

/// Null for raw bytes.
detail::SchemaPtr input_schema_of(const detail::TrackInfo& info, Player player);

/// Value::json() of the bytes; a hex string if there is no schema or they do not fit it.
std::string plain_json(const detail::SchemaPtr& schema, ByteView bytes);

}  // namespace forkpoint::formats
