#pragma once

#include "inspector/compare/compare.hpp"

namespace forkpoint::analysis::report {

/// A rectangle in a lane. Positions are percentages of the lane.
struct Bar {
    std::string_view kind;  ///< "equal", "diverged", "held", "gap", "rollback" or "note".
    double left = 0;
    double width = 0;
    double height = 100;
    std::string tip;
};

struct Lane {
    std::string name;
    std::vector<Bar> bars;
};

/// A frame with a label: on the axis, or as a line through all lanes.
struct Mark {
    double left = 0;
    std::string label;
    bool diverges = false;
};

struct Picture {
    std::string title;
    std::vector<Lane> lanes;
    std::vector<Mark> axis;
    std::vector<Mark> flags;
};

/// The whole match and, if that is too long to show single frames, the frames around the divergence.
std::vector<Picture> timeline_pictures(const Tracks& tracks, const Comparison& comparison);

}  // namespace forkpoint::analysis::report
