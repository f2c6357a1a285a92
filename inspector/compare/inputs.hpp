#pragma once

#include <set>

#include "inspector/compare/judge.hpp"

namespace forkpoint::analysis {

struct InputMismatch {
    Player player = 0;
    bool on_both = false;
    std::string text;
    /// The offsets of the raw bytes that differ, or the paths of the fields.
    std::set<std::string> parts;
};

/// The players whose confirmed inputs of this tick differ. Empty where either track does not know them.
std::vector<InputMismatch> input_mismatches(const Judge& judge, TrackPair pair, Frame tick);

/// The first tick of the range in which confirmed inputs differ.
std::optional<Frame> first_input_mismatch(const Judge& judge, TrackPair pair, FrameRange ticks,
                                          const Progress& progress);

/// Why inputs that differ in the guilty tick do not prove the cause, as a sentence. Empty if they do prove it.
std::string doubt_about(const Judge& judge, TrackPair pair, const InputMismatch& mismatch, Frame tick);

bool has_log(const Judge& judge, TrackPair pair);
/// Whether either track ran the tick on any inputs.
bool has_inputs(const Tracks& tracks, TrackPair pair, Frame tick);
/// Whether the last pass of the tick had the same inputs on both tracks, be they confirmed or guessed.
bool ran_on_same_inputs(const Tracks& tracks, TrackPair pair, Frame tick);
/// Whether the tracks seem to hold the inputs of all players up to this tick. A log may hold its own only.
bool inputs_are_whole(const Judge& judge, TrackPair pair, Frame tick);

}  // namespace forkpoint::analysis
