#pragma once

#include "inspector/intake/sighting.hpp"

namespace forkpoint::analysis {

/// Which sightings are of one match: those with a track in common, those with one match id, and of those without one,
/// those in one folder or archive. Where that would put two peers in one seat, they are paired by how their matches
/// began, and late joiners by how they ended. `are_one_bundle` makes all of them as the files of one archive. Each list
/// and the lists are ascending.
std::vector<std::vector<std::size_t>> sort_into_matches(const std::vector<Sighting>& sightings, bool are_one_bundle);

}  // namespace forkpoint::analysis
