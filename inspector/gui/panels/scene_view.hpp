#pragma once

#include <QWidget>

#include "inspector/gui/data/frame_view.hpp"

class QComboBox;

namespace forkpoint::gui {

class Workspace;

/// Everything with a position, the tracks overlaid. The wheel zooms, a right-drag pans, a double click fits, and a
/// click selects.
class SceneView : public QWidget {
public:
    explicit SceneView(Workspace& workspace);

    /// Where a position of the game's is drawn.
    QPointF to_pixels(QPointF position) const { return (position - centre_) * scale_ + canvas().center(); }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void ask_for_entities();
    void show_view();
    void fit();
    QRectF canvas() const;
    const Entity* entity_at(QPointF pixel) const;
    QString describe(const Entity& entity) const;
    void paint_agreeing(QPainter& painter) const;
    void paint_apart(QPainter& painter) const;
    void paint_names(QPainter& painter) const;
    void paint_legend(QPainter& painter) const;

    Workspace& workspace_;
    QComboBox* source_;
    FrameViewPtr view_;
    /// Around all positions seen so far. It only grows, so that playback does not shake.
    std::optional<QRectF> bounds_;
    bool follows_bounds_ = true;
    QPointF centre_;
    double scale_ = 1;
    QPointF drag_from_;
};

}  // namespace forkpoint::gui
