#include "inspector/gui/window/icons.hpp"

#include <QGuiApplication>
#include <QPainter>
#include <QPalette>

#include "inspector/gui/models/theme.hpp"

namespace forkpoint::gui {
namespace {

/// Lets `draw` paint on a square of 64 units.
template <class Draw>
QIcon drawn_icon(int pixels, Draw draw) {
    QPixmap picture(pixels, pixels);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setWindow(0, 0, 64, 64);
    painter.setPen(Qt::NoPen);
    draw(painter);
    painter.end();
    return picture;
}

}  // namespace

QIcon icon_of(Symbol symbol) {
    return drawn_icon(64, [&](QPainter& painter) {
        const QColor ink = QGuiApplication::palette().color(QPalette::ButtonText);
        painter.setBrush(ink);
        const auto triangle = [&](int left, int right) {
            painter.drawPolygon(QPolygon({{left, 12}, {right, 32}, {left, 52}}));
        };
        if (symbol == Symbol::step_back || symbol == Symbol::previous_difference) painter.setWindow(64, 0, -64, 64);
        if (symbol == Symbol::play) {
            triangle(16, 54);
        } else if (symbol == Symbol::pause) {
            for (const int left : {16, 38}) painter.drawRect(left, 12, 12, 40);
        } else if (symbol == Symbol::step_back || symbol == Symbol::step_forward) {
            triangle(12, 42);
            painter.drawRect(44, 12, 8, 40);
        } else {
            triangle(2, 26);
            painter.setPen(QPen(colours().diverged, 6));
            for (const int y : {24, 40}) painter.drawLine(33, y, 60, y);
            painter.drawLine(symbol == Symbol::next_difference ? QLine(53, 12, 40, 52) : QLine(40, 12, 53, 52));
        }
    });
}

QIcon application_icon() {
    return drawn_icon(256, [](QPainter& painter) {
        painter.setBrush(QColor(0x232a35));
        painter.drawRoundedRect(0, 0, 64, 64, 13, 13);
        const auto stroke = [&](QRgb colour, const QPolygon& points) {
            painter.setPen(QPen(QColor(colour), 6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter.drawPolyline(points);
        };
        stroke(0xe8ecf2, QPolygon() << QPoint(10, 32) << QPoint(27, 32));
        stroke(0x5aa9ff, QPolygon({{27, 32}, {42, 17}, {54, 17}}));
        stroke(0xf0a830, QPolygon({{27, 32}, {42, 47}, {54, 47}}));
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(0xf0524f));
        painter.drawEllipse(QPoint(27, 32), 7, 7);
    });
}

}  // namespace forkpoint::gui
