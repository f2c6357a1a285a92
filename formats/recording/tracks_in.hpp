#pragma once

#include "formats/recording/source.hpp"

namespace forkpoint::formats::recording {

/// The tracks that can be read, with copies of one timeline merged.
Tracks tracks_in(const std::shared_ptr<Source>& source);

/// The peer's name, or failing that the file's.
std::string name_of(const Source& source, const StoredTrack& track);

}  // namespace forkpoint::formats::recording
