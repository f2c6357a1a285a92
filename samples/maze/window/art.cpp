#include "samples/maze/window/art.hpp"

#include <QPainter>
#include <QPainterPath>
#include <cmath>
#include <forkpoint/xorshift.hpp>
#include <numbers>

namespace maze::art {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

QColor faded(QColor colour, double alpha) {
    colour.setAlphaF(static_cast<float>(alpha));
    return colour;
}

void fill_ellipse(QPainter& painter, const QBrush& brush, QPointF centre, double across, double down) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(brush);
    painter.drawEllipse(centre, across, down);
}

void draw_glow(QPainter& painter, QColor colour, QPointF centre, double radius, double strength) {
    QRadialGradient glow(centre, radius);
    glow.setStops({{0, faded(colour, strength)}, {0.4, faded(colour, strength / 3)}, {1, faded(colour, 0)}});
    fill_ellipse(painter, glow, centre, radius, radius);
}

/// Joins each hedge tile to those beside and below it with a thick, round line.
void draw_hedge_layer(QPainter& painter, QColor colour, double width, double lift) {
    const auto hedge = [](int column, int row) {
        return column < columns && row < rows && tile_at(column, row) == Tile::hedge;
    };
    painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap));
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            if (!hedge(column, row)) continue;
            const QPointF here(column, row - lift);
            if (hedge(column + 1, row)) painter.drawLine(here, here + QPointF(1, 0));
            if (hedge(column, row + 1)) painter.drawLine(here, here + QPointF(0, 1));
            painter.drawPoint(here);
        }
    }
}

void draw_leaves(QPainter& painter) {
    constexpr std::array<QColor, 4> greens{
        {{0x1f, 0x5c, 0x45}, {0x27, 0x6e, 0x4e}, {0x17, 0x4a, 0x3c}, {0x32, 0x80, 0x58}}};
    forkpoint::XorShift scatter(0x1EAF);  // Cosmetic: it is not in the state, so it is never recorded.
    const auto offset = [&](double reach) { return (static_cast<double>(scatter.below(201)) / 100 - 1) * reach; };
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            if (tile_at(column, row) != Tile::hedge) continue;
            const auto reach = [&](int across, int down) {
                return tile_at(column + across, row + down) == Tile::hedge ? 0.5 : 0.24;
            };
            for (int leaf = 0; leaf < 14; ++leaf) {
                const bool along_row = leaf % 2 == 0;
                const double side = offset(0.24);
                const double way = offset(1);
                const int sign = way < 0 ? -1 : 1;
                const QPointF at =
                    along_row ? QPointF(way * reach(sign, 0), side) : QPointF(side, way * reach(0, sign));
                painter.save();
                painter.translate(QPointF(column, row - 0.06) + at);
                painter.rotate(offset(90));
                fill_ellipse(painter, greens[scatter.below(greens.size())], {}, 0.13, 0.065);
                if (scatter.below(110) == 0) fill_ellipse(painter, QColor(0xd9, 0x8f, 0xb5), {}, 0.055, 0.055);
                painter.restore();
            }
        }
    }
}

/// A flame with a round foot, whose three tips flicker.
QPainterPath wisp_outline(double time) {
    const auto sway = [&](double phase) { return 0.07 * std::sin(time * 9 + phase); };
    QPainterPath outline({-0.38, 0.08});
    outline.quadTo({-0.42, -0.18}, {-0.3 + sway(0), -0.42});
    outline.quadTo({-0.24, -0.26}, {-0.15, -0.26});
    outline.quadTo({-0.16, -0.46}, {0.03 + sway(2), -0.66});
    outline.quadTo({0.06, -0.38}, {0.17, -0.26});
    outline.quadTo({0.26, -0.28}, {0.31 + sway(4), -0.45});
    outline.quadTo({0.42, -0.18}, {0.38, 0.08});
    outline.cubicTo({0.36, 0.52}, {-0.36, 0.52}, {-0.38, 0.08});
    return outline;
}

}  // namespace

QColor colour_of(forkpoint::Player player) {
    constexpr std::array<QRgb, max_players> colours{0xffd94a, 0x5ce1ff, 0xff8ad8, 0x9dff6b,
                                                    0xffa04d, 0xb79bff, 0x4dffc3, 0xf5f5f5};
    return colours[player % colours.size()];
}

void draw_garden(QPainter& painter) {
    const QPointF middle(well().x / double{tile}, well().y / double{tile});
    draw_glow(painter, QColor(0x3a, 0x4c, 0x96), middle, 15, 0.4);
    draw_hedge_layer(painter, QColor(0x05, 0x08, 0x10), 0.74, -0.1);
    draw_hedge_layer(painter, QColor(0x12, 0x3b, 0x32), 0.7, 0.04);
    draw_leaves(painter);

    painter.setBrush(QColor(0x04, 0x05, 0x0c));
    QPen stones(QColor(0x5b, 0x64, 0x80), 0.16, Qt::CustomDashLine, Qt::FlatCap);
    stones.setDashPattern({1.9, 0.3});
    painter.setPen(stones);
    painter.drawEllipse(middle, 0.5, 0.5);
}

void draw_dew(QPainter& painter, double time) {
    fill_ellipse(painter, faded(QColor(0xb8, 0xdc, 0xff), 0.72 + 0.25 * std::sin(time * 2)), {}, 0.095, 0.095);
}

void draw_moonflower(QPainter& painter, double time) {
    draw_glow(painter, QColor(0xdd, 0xe6, 0xff), {}, 1 + 0.15 * std::sin(time * 3), 0.6);
    painter.rotate(time * 20);
    for (int petal = 0; petal < 5; ++petal) {
        painter.rotate(72);
        fill_ellipse(painter, QColor(0xf2, 0xf4, 0xff), {0, -0.2}, 0.11, 0.18);
    }
    fill_ellipse(painter, QColor(0xff, 0xd0, 0x60), {}, 0.09, 0.09);
}

void draw_firefly(QPainter& painter, forkpoint::Player player, const Look& look, double time) {
    const QColor colour = colour_of(player);
    if (look.mood == Mood::safe) {
        painter.setPen(QPen(faded(colour, 0.55 + 0.35 * std::sin(time * 12)), 0.05));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(QPointF(), 0.66, 0.66);
    }
    const Point facing = step_of(look.heading == Dir::none ? Dir::up : look.heading);
    painter.rotate(std::atan2(facing.y, facing.x) * 360 / full_turn);  // From here on it looks along +x.

    draw_glow(painter, colour, {-0.15, 0}, 1.7 + 0.15 * std::sin(time * 5 + player), 0.6);
    fill_ellipse(painter, colour, {-0.16, 0}, 0.33, 0.25);
    fill_ellipse(painter, faded(Qt::white, 0.75), {-0.22, 0}, 0.16, 0.11);
    for (const int side : {-1, 1}) {
        painter.save();
        painter.translate(0.14, 0);
        painter.rotate(side * (52 + 20 * std::sin(time * 42)));
        fill_ellipse(painter, faded(Qt::white, 0.45), {-0.3, 0}, 0.3, 0.12);
        painter.restore();
        painter.setPen(QPen(colour, 0.035, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(QPointF(0.36, side * 0.06), QPointF(0.56, side * 0.2));
    }
    fill_ellipse(painter, colour.darker(190), {0.23, 0}, 0.2, 0.19);
    for (const int side : {-1, 1}) fill_ellipse(painter, Qt::white, {0.31, side * 0.09}, 0.055, 0.055);
}

void draw_ghost(QPainter& painter, int id, const Look& look, double time) {
    constexpr std::array<QRgb, 4> colours{0xff6a5c, 0xc86bff, 0xff9248, 0xff5c9e};
    const bool pale = look.mood == Mood::scared || (look.mood == Mood::recovering && std::sin(time * 18) > 0);
    const QColor colour = pale ? QColor(0x7f, 0x9b, 0xd6) : QColor(colours[id % colours.size()]);
    time += id;
    painter.translate(0, 0.05 * std::sin(time * 4));
    if (look.mood == Mood::asleep) {
        painter.translate(0.3 * std::cos(time + id * 0.57), 0.2 * std::sin(time + id * 0.57));
        painter.scale(0.55, 0.55);
    }

    draw_glow(painter, colour, {}, 1.1, pale ? 0.2 : 0.45);
    QRadialGradient flame({0, 0.15}, 0.75);
    flame.setStops({{0, colour.lighter(150)}, {0.5, colour}, {1, faded(colour, 0.6)}});
    painter.fillPath(wisp_outline(time), flame);

    const Point facing = step_of(look.heading);
    painter.translate(facing.x * 0.08, facing.y * 0.07);
    const double eyes_open = look.mood == Mood::asleep ? 0.02 : 0.1;
    for (const int side : {-1, 1}) fill_ellipse(painter, night, {side * 0.14, 0.02}, 0.065, eyes_open);
    if (pale) fill_ellipse(painter, night, {0, 0.22}, 0.06, 0.07);
}

void draw_burst(QPainter& painter, QColor colour, double radius, double age) {
    constexpr int sparks = 9;
    const double reach = radius * std::sqrt(age);
    const double size = (0.03 + 0.05 * radius) * (1 - age);
    for (int spark = 0; spark < sparks; ++spark) {
        const double angle = full_turn * spark / sparks;
        fill_ellipse(painter, faded(colour, 1 - age), {reach * std::cos(angle), reach * std::sin(angle)}, size, size);
    }
}

void draw_caption(QPainter& painter, const QString& text, QColor colour, bool struck_out, double age) {
    // Fonts come in whole pixels, so the outline is made large and scaled down.
    constexpr int pixels = 48;
    QFont font;
    font.setPixelSize(pixels);
    font.setBold(true);
    QPainterPath words;
    words.addText(0, 0, font, text);
    words.translate(-words.boundingRect().center());

    painter.translate(0, -0.6 - 0.6 * age);
    painter.scale(0.55 / pixels, 0.55 / pixels);
    painter.setOpacity(1 - age * age * age);
    painter.strokePath(words, QPen(night, 12, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.fillPath(words, colour);
    const double half = words.boundingRect().width() / 2 + 8;
    if (struck_out) painter.fillRect(QRectF(-half, -3, 2 * half, 6), Qt::white);
}

}  // namespace maze::art
