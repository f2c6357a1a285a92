#pragma once

#include <QRectF>

#include "inspector/gui/data/lane_marks.hpp"
#include "inspector/gui/data/timeline_geometry.hpp"

class QFontMetrics;
class QPainter;

namespace forkpoint::gui {

/// How the timeline's height is shared out.
struct LaneLayout {
    static constexpr int ruler_height = 20;
    static constexpr int smallest_lane = 30;
    static constexpr int usual_lane = 54;

    int lane_height = usual_lane;

    int top_of(std::size_t lane) const { return ruler_height + static_cast<int>(lane) * lane_height; }
};

struct RulerLabel {
    Frame frame = 0;
    QRectF box;
};
std::vector<RulerLabel> ruler_labels(const QFontMetrics& metrics, const TimelineGeometry& geometry);

/// Draws the ruler and the lanes, without the cursor. `marks` is empty while they are still being read.
void paint_timeline(QPainter& painter, const Document& document, const std::vector<LaneMarks>& marks,
                    const TimelineGeometry& geometry, const LaneLayout& layout);

}  // namespace forkpoint::gui
