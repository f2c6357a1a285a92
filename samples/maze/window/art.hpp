#pragma once

// The pictures. One unit is a tile, and each figure is drawn around the origin.

#include <QColor>

#include "samples/maze/game/rules.hpp"

class QPainter;

namespace maze::art {

inline constexpr QColor night{0x0b, 0x10, 0x20};
inline constexpr QColor withdrawn{0x9a, 0xa4, 0xbd};

QColor colour_of(forkpoint::Player player);

/// The hedges, the paths and the well, with the middle of the first tile at the origin.
void draw_garden(QPainter& painter);

// `time`, in seconds, drives the animation.
void draw_dew(QPainter& painter, double time);
void draw_moonflower(QPainter& painter, double time);
void draw_firefly(QPainter& painter, forkpoint::Player player, const Look& look, double time);
void draw_ghost(QPainter& painter, int id, const Look& look, double time);

/// A ring of sparks. `age` runs from 0 to 1.
void draw_burst(QPainter& painter, QColor colour, double radius, double age);
/// Words that rise and fade as `age` runs from 0 to 1.
void draw_caption(QPainter& painter, const QString& text, QColor colour, bool struck_out, double age);

}  // namespace maze::art
