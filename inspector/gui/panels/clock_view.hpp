#pragma once

#include <QWidget>

#include "inspector/gui/data/timeline_geometry.hpp"
#include "inspector/gui/data/worker.hpp"
#include "inspector/views/wall_clock.hpp"

namespace forkpoint::gui {

class Workspace;

/// The match by each peer's own clock: where it stalled, and how many ticks it ran again. The mouse works as in the
/// timeline.
class ClockView : public QWidget {
public:
    explicit ClockView(Workspace& workspace);

    /// Its frames are milliseconds.
    const TimelineGeometry& times() const { return geometry_; }
    bool busy() const { return reader_.busy(); }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct Rerun {
        double time = 0;
        Frame ticks = 0;
    };
    struct Lane {
        std::size_t track = 0;
        analysis::WallClock clock;
        std::vector<analysis::WallClock::Stall> stalls;
        /// Ascending.
        std::vector<Rerun> reruns;
    };

    void read();
    void lay_out();
    int lane_height() const;
    const Lane* lane_at(double y) const;
    /// The milliseconds that one bar sums up.
    double bucket() const;
    std::map<Frame, Frame> reruns_by_bucket(const Lane& lane) const;
    void paint_ruler(QPainter& painter) const;
    void paint_lane(QPainter& painter, const Lane& lane, int top, Frame most_ticks) const;
    QString tooltip_at(QPoint point) const;

    Workspace& workspace_;
    std::vector<Lane> lanes_;
    TimelineGeometry geometry_;
    double drag_x_ = 0;
    Worker reader_;
};

}  // namespace forkpoint::gui
