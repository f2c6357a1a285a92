#pragma once

#include <QPixmap>
#include <QWidget>

#include "inspector/gui/data/field_history.hpp"
#include "inspector/gui/data/timeline_geometry.hpp"

namespace forkpoint::gui {

class Workspace;

/// Plots a field over time, a line for each track. A click or drag moves the current frame.
class HistoryPlot : public QWidget {
public:
    explicit HistoryPlot(Workspace& workspace);

    void set_history(FieldHistory history);
    /// Drops the plot for a sentence.
    void set_message(const QString& text);
    const FieldHistory& history() const { return history_; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void draw_picture();
    void draw_track(QPainter& painter, std::size_t track) const;
    std::vector<double> labelled_heights() const;
    double y_of(double height) const;
    QString tooltip_at(double x) const;

    Workspace& workspace_;
    FieldHistory history_;
    QString message_;
    double lowest_ = 0;
    double highest_ = 0;
    TimelineGeometry geometry_;
    QRectF area_;
    /// Everything but the cursor. Null when out of date.
    QPixmap picture_;
};

}  // namespace forkpoint::gui
