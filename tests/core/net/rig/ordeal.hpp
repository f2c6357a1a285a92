#pragma once

#include <cstdint>
#include <string>

namespace forkpoint::rig {

enum class Hardship : std::uint8_t {
    mild,     ///< Joins and polite leaves, after which nobody may have been dropped.
    harsh,    ///< Also crashes, pauses, partitions and broken links.
    desyncs,  ///< Also desyncs, which are to be repaired.
};

struct Outcome {
    /// Empty if the match ended in agreement or in clear disconnects.
    std::string trouble;
    /// What was done to the match, and what came of it.
    std::string log;
    int joins = 0;
    int departures = 0;
    int disconnects = 0;
    int resyncs = 0;
    std::int64_t rollbacks = 0;
};

/// Plays one match in which seeded misfortunes follow each other, often faster than the peers can agree on them.
Outcome run_ordeal(std::uint64_t seed, Hardship hardship);

}  // namespace forkpoint::rig
