#pragma once

#include <QTimer>
#include <QWidget>

#include "inspector/gui/data/worker.hpp"
#include "inspector/gui/panels/scene_picture.hpp"

class QComboBox;
class QToolButton;

namespace forkpoint::gui {

class Workspace;

/// Everything with a position, the tracks overlaid. The wheel zooms, a right-drag pans, a double click fits, and a
/// click selects.
class SceneView : public QWidget {
    Q_OBJECT

public:
    explicit SceneView(Workspace& workspace);

    const Camera& camera() const { return camera_; }
    const std::vector<Trail>& trails() const { return trails_; }
    bool busy() const { return delay_.isActive() || reader_.busy(); }

Q_SIGNALS:
    void setup_wanted();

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
    void aim();
    void read_the_trails();
    const Entity* entity_at(QPointF pixel) const;
    QString describe(const Entity& entity) const;

    Workspace& workspace_;
    QComboBox* source_;
    QToolButton* with_trails_;
    QToolButton* follows_;
    FrameViewPtr view_;
    /// Around all positions seen so far. It only grows, so that playback does not shake.
    std::optional<analysis::Bounds> bounds_;
    bool fits_bounds_ = true;
    Camera camera_;
    QPointF drag_from_;
    std::vector<Trail> trails_;
    QTimer delay_;
    Worker reader_;
};

}  // namespace forkpoint::gui
