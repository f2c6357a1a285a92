#pragma once

#include <QImage>
#include <QWidget>

#include "inspector/gui/data/worker.hpp"
#include "inspector/views/spread.hpp"

namespace forkpoint::gui {

class Workspace;

/// How the divergence spreads: a row for each entity, in the order in which they first differ, over time. The
/// stronger the colour, the further apart. A click goes to that frame and entity.
class SpreadView : public QWidget {
public:
    explicit SpreadView(Workspace& workspace);

    /// The pixels of the picture itself.
    QRect area() const;
    bool busy() const { return painter_.busy(); }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    struct Picture {
        /// A pixel for each frame that was read and each group of entities, as indexes into a scale of colours.
        QImage image;
        /// The smallest and the largest distance.
        double least = 0;
        double most = 0;
    };
    static Picture draw(const analysis::Spread& spread);

    void fetch();
    void paint_scales(QPainter& painter) const;
    /// The places among the spread's frames and entities.
    std::optional<std::pair<std::size_t, std::size_t>> cell_at(QPoint point) const;

    Workspace& workspace_;
    std::shared_ptr<const analysis::Spread> spread_;
    Picture picture_;
    Worker painter_;
};

}  // namespace forkpoint::gui
