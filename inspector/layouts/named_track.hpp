#pragma once

#include "formats/json/layout_text.hpp"
#include "formats/recording/track.hpp"

namespace forkpoint::analysis {

/// Whether the track's states are bytes that nothing names.
bool has_raw_states(const formats::Track& track);

enum class RecordedStates : std::uint8_t { named, dropped };

/// A stand-in for such a track, as if its game had had the layout. What is known by a hash alone is lost. Throws
/// formats::Error if a state that is to be named has another size.
formats::Track named_track(const formats::Track& raw, const formats::TypeLayout& layout, RecordedStates states,
                           std::vector<std::string> warnings, const formats::Progress& progress);

}  // namespace forkpoint::analysis
