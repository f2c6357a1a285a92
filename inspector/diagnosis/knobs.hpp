#pragma once

// What the preloaded library can vary around a game, and what a track says of its own surroundings.

#include "inspector/run/game_run.hpp"

namespace forkpoint::analysis {

/// One thing that can be varied alone.
struct Knob {
    Mechanism mechanism = Mechanism::none;
    /// For an experiment's name: "other fill".
    std::string_view label;
    /// Completes "With only ... changed".
    std::string_view subject;
    /// Gives it the value that it has in a round, from 0. This machine has so many cores.
    void (*turn)(Variation& variation, std::uint32_t round, std::uint32_t cores) = nullptr;
};

/// The order of threads is the last.
std::span<const Knob> all_knobs();
/// In the order in which a game's are tried. A language's runtime seeds its generator with addresses too, so there the
/// clocks and the random numbers come first.
std::span<const Knob> knobs_in_order(const detail::TrackInfo& track);
/// Has the run made under the library, with every knob at rest as it is for a round.
void hold_still(Variation& variation, std::uint32_t round);

/// The number of cores that the track's machine had. 0 if it is not known.
std::uint32_t recorded_cores(const Track& track);
/// The mode in which the track ran a tick. Empty if that was not recorded.
std::string float_mode_in(const Track& track, Frame tick);
/// As recordings have it, for a place in formats::float_modes.
std::string recorded_name_of(std::size_t mode);

}  // namespace forkpoint::analysis
