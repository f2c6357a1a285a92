#pragma once

#include "formats/recording/track.hpp"

namespace forkpoint::formats {

/// Sorts the tracks of each file into matches: by match id where files share ids, and otherwise by their order. Within
/// a match, tracks keep the order of the files. There is at least one match.
std::vector<Tracks> pair_matches(std::vector<Tracks> files);

}  // namespace forkpoint::formats
