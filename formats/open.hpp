#pragma once

#include "formats/track.hpp"

namespace forkpoint::formats {

struct OpenOptions {
    /// Where a line of JSON Lines has its frame number and its state.
    std::string frame_path = "frame";
    std::string state_path = "state";
    Progress progress;
};

/// Opens recordings, JSON Lines and plain JSON dumps alike, and merges the copies of each timeline.
Tracks open_tracks(const std::vector<std::filesystem::path>& files, const OpenOptions& options = {});

}  // namespace forkpoint::formats
