#pragma once

#include <QPixmap>
#include <QWidget>

#include "inspector/gui/data/worker.hpp"
#include "inspector/gui/panels/timeline_picture.hpp"

namespace forkpoint::gui {

class Workspace;

/// A lane for each track. The wheel zooms, a right-drag pans, and a click or drag moves the current frame.
class Timeline : public QWidget {
public:
    explicit Timeline(Workspace& workspace);

    /// Magnifies around the current frame.
    void zoom(double factor);
    void fit();
    const TimelineGeometry& frames() const { return geometry_; }
    const LaneLayout& lanes() const { return layout_; }
    bool busy() const { return reader_.busy(); }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Plain text. Empty outside the lanes.
    QString tooltip_at(QPoint point) const;
    void load(bool other_files);
    void follow_cursor();
    void lay_out();
    void redraw();
    QRect cursor_area() const;
    void paint_cursor(QPainter& painter) const;

    Workspace& workspace_;
    TimelineGeometry geometry_;
    LaneLayout layout_;
    std::vector<LaneMarks> marks_;
    /// Everything but the cursor, so that a step repaints next to nothing. Null when out of date.
    QPixmap picture_;
    QRect painted_cursor_;
    double drag_x_ = 0;
    Worker reader_;
};

}  // namespace forkpoint::gui
