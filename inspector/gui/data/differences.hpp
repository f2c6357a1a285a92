#pragma once

#include "inspector/gui/data/frame_states.hpp"
#include "inspector/gui/data/rows.hpp"
#include "inspector/views/spread.hpp"

namespace forkpoint::gui {

struct DifferenceOptions {
    /// Otherwise the largest come first.
    bool earliest_first = false;
    /// One row for the same member of all elements of a list, with its fields below it if it is in `opened`.
    bool grouped = true;
    std::set<std::string> opened{};
    // Filters.
    QString search{};
    double least_size = 0;
    std::optional<Frame> seen_by{};
};

struct Differences {
    /// A group's cells have its place in `groups`, and the path of its first field.
    Rows rows;
    std::vector<std::string> groups;
    QString summary;
};

/// All that differs in a frame. `spread` says since when, and may be null. Blocks.
Differences list_differences(const FrameStates& states, Frame frame, const analysis::Spread* spread,
                             const DifferenceOptions& options);

}  // namespace forkpoint::gui
