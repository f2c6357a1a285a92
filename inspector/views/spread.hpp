#pragma once

// How a desync grows: which fields it reaches when, and how far apart they get.

#include <unordered_map>

#include "inspector/compare/compare.hpp"

namespace forkpoint::analysis {

/// The distance between the sides' numbers. Infinite for a difference that has none, as of an element that is missing.
double size_of(const FieldDiff& diff);

/// Up to `most` frames of the range at which a track stores a state: the first half one after another, and the rest
/// evenly up to the last.
std::vector<Frame> sample_frames(const Tracks& tracks, FrameRange range, std::size_t most);

/// The element of a list that a field belongs to, or else the field.
std::string_view entity_of(std::string_view path);

struct Spread {
    FrameRange range;
    /// The frames that were read, ascending.
    std::vector<Frame> frames;
    /// In the order in which they first differed.
    std::vector<std::string> entities;
    /// For each frame and then each entity that had differed by then: its largest difference, or 0.
    std::vector<std::vector<float>> sizes;
    /// For each field, the first of `frames` in which it differs.
    std::unordered_map<std::string, Frame> first_seen;
    /// Up to here every frame was read, so a field that was first seen by then did not differ before.
    Frame exact_until = -1;
    /// Whether some frame had more differences than were listed.
    bool truncated = false;
};

/// Reads fewer frames of a larger state.
Spread read_spread(const Tracks& tracks, const Comparison& comparison, FrameRange range, const Progress& progress);

}  // namespace forkpoint::analysis
