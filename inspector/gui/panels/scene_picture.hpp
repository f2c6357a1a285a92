#pragma once

#include <QRectF>

#include "inspector/gui/data/frame_view.hpp"

class QPainter;

namespace forkpoint::gui {

/// Maps the plane of a Pose to pixels.
struct Camera {
    QRectF canvas;
    QPointF centre;
    double scale = 1;

    QPointF to_pixels(QPointF position) const { return (position - centre) * scale + canvas.center(); }
    QPointF to_pixels(const analysis::Pose& pose) const { return to_pixels(QPointF(pose.x, pose.y)); }
};

/// What is alike on all tracks is drawn once, in grey. The rest is drawn for each track, and ringed where there is
/// room.
void paint_scene(QPainter& painter, const FrameView& view, const std::vector<Trail>& trails, const Camera& camera,
                 const std::string& selected);

void paint_scene_legend(QPainter& painter, const FrameView& view, QRect room);

}  // namespace forkpoint::gui
