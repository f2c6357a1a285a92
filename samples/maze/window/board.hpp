#pragma once

#include <QPixmap>
#include <QWidget>

#include "samples/maze/game/effects.hpp"
#include "samples/maze/match/match.hpp"

namespace maze {

/// The maze as one peer sees it. It only reads: treats from the world, movement from hints, and effects from events.
class Board : public QWidget {
public:
    /// The match must outlive the board.
    Board(Match& match, std::size_t peer, QWidget* parent = nullptr);

    const Effects& effects() const { return effects_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// From tiles to pixels.
    QTransform view() const;
    void draw_garden(QPainter& painter);
    void draw_treats(QPainter& painter, double time) const;
    void draw_figures(QPainter& painter, double time) const;
    void draw_effects(QPainter& painter, double time) const;

    const Match& match_;
    std::size_t peer_;
    const Session& session_;
    Effects effects_;
    QPixmap garden_;
};

}  // namespace maze
