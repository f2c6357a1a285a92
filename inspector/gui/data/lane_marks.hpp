#pragma once

#include <algorithm>

#include "inspector/gui/data/document.hpp"

namespace forkpoint::gui {

struct RollbackMark {
    Frame frame = 0;  ///< Where the game stood.
    Frame depth = 0;

    /// The frames that its ticks made a second time.
    FrameRange made_again() const { return {std::min(frame, frame - depth + 1), frame}; }
};

struct InputMark {
    Frame frame = 0;
    Player player = 0;
};

struct EventMark {
    Frame frame = 0;
    formats::Fate fate = formats::Fate::confirmed;
    QString name;
};

/// The sparse happenings of one track, each list ascending by frame. What a tick did is marked at the frame that
/// the tick made, because that is where the other panels show it.
struct LaneMarks {
    std::vector<RollbackMark> rollbacks;
    std::vector<InputMark> inputs;
    std::vector<EventMark> events;
    std::vector<detail::Note> notes;
};

/// One for each track. Blocks.
std::vector<LaneMarks> read_lane_marks(const Document& document, const formats::Progress& progress);

template <class Mark>
std::span<const Mark> marks_in(const std::vector<Mark>& marks, FrameRange range) {
    const auto first =
        std::partition_point(marks.begin(), marks.end(), [&](const Mark& mark) { return mark.frame < range.first; });
    return {first,
            std::partition_point(first, marks.end(), [&](const Mark& mark) { return mark.frame <= range.last; })};
}

/// What a lane holds at `frame`, and what happens within `near`, as plain lines for a tooltip.
QString describe_lane(const TrackFacts& track, const LaneMarks& marks, Frame frame, FrameRange near);

}  // namespace forkpoint::gui
