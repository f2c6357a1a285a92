#include "samples/maze/window/board.hpp"

#include <QPainter>
#include <cmath>

#include "samples/maze/window/art.hpp"

namespace maze {
namespace {

/// Calls `draw` with the origin at a place given in steps. Whoever is in the tunnel shows at both of its ends.
template <class Draw>
void draw_at(QPainter& painter, double x, double y, const Draw& draw) {
    const double column = x / tile;
    for (const double copy : {column - columns, column, column + columns}) {
        if (copy < -1 || copy > columns) continue;
        painter.save();
        painter.translate(copy, y / tile);
        draw();
        painter.restore();
    }
}

void draw_effect(QPainter& painter, const Effect& effect, double seconds) {
    const QColor colour = art::colour_of(effect.deed.player);
    const QString points = QString::asprintf("%+d", effect.deed.points);
    if (effect.withdrawn) {
        art::draw_caption(painter, points, art::withdrawn, true, seconds);
    } else if (effect.type == event::dew) {
        if (seconds < 0.35) art::draw_burst(painter, colour, 0.55, seconds / 0.35);
    } else {
        art::draw_burst(painter, colour, effect.type == event::cleared ? 6 : 1.8, seconds);
        art::draw_caption(painter, points, colour, false, seconds);
    }
}

}  // namespace

Board::Board(Match& match, std::size_t peer, QWidget* parent)
    : QWidget(parent),
      match_(match),
      peer_(peer),
      session_(match.peers()[peer]->session()),
      effects_(match.peers()[peer]->session()) {
    setAttribute(Qt::WA_OpaquePaintEvent);
}

QTransform Board::view() const {
    const double size = std::min(width() / double{columns}, height() / double{rows});
    return QTransform::fromTranslate(width() / 2.0, height() / 2.0)
        .scale(size, size)
        .translate(-(columns - 1) / 2.0, -(rows - 1) / 2.0);
}

void Board::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    draw_garden(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(view().mapRect(QRectF(-0.5, -0.5, columns, rows)).toRect());
    painter.setTransform(view());
    const double time = match_.time_of(peer_);
    draw_treats(painter, time);
    draw_figures(painter, time);
    draw_effects(painter, time);
    if (const std::string waiting = match_.health().waiting; !waiting.empty()) {
        painter.fillRect(QRectF(-1, -1, columns + 1, rows + 1), QColor(0, 0, 0, 140));
        painter.translate((columns - 1) / 2.0, rows / 2.0);
        painter.scale(1.8, 1.8);
        art::draw_caption(painter, QString::fromStdString(waiting), Qt::white, false, 0);
    }
}

void Board::draw_garden(QPainter& painter) {
    if (const QSize pixels = size() * devicePixelRatioF(); garden_.size() != pixels) {
        garden_ = QPixmap(pixels);
        garden_.setDevicePixelRatio(devicePixelRatioF());
        garden_.fill(art::night);
        QPainter cache(&garden_);
        cache.setRenderHint(QPainter::Antialiasing);
        cache.setTransform(view());
        art::draw_garden(cache);
    }
    painter.drawPixmap(0, 0, garden_);
}

void Board::draw_treats(QPainter& painter, double time) const {
    for (const Treat& treat : session_.world().treats) {
        const auto draw = treat.moonflower ? art::draw_moonflower : art::draw_dew;
        draw_at(painter, treat.at.x, treat.at.y, [&] { draw(painter, time + (treat.at.x + treat.at.y) / 40.0); });
    }
}

/// The world says who is there. The hints say where they are between two ticks.
void Board::draw_figures(QPainter& painter, double time) const {
    for (const Ghost& ghost : session_.world().ghosts) {
        if (const auto look = session_.hints().sample<Look>({"ghost", ghost.id}, time)) {
            draw_at(painter, look->x, look->y, [&] { art::draw_ghost(painter, ghost.id, *look, time); });
        }
    }
    for (const Firefly& firefly : session_.world().fireflies) {
        if (const auto look = session_.hints().sample<Look>({"firefly", firefly.id}, time)) {
            draw_at(painter, look->x, look->y, [&] { art::draw_firefly(painter, firefly.id, *look, time); });
        }
    }
    if (const auto look = session_.hints().sample<Look>("sparkle", time)) {
        draw_at(painter, look->x, look->y, [&] { art::draw_burst(painter, Qt::white, 0.6, std::fmod(time * 2, 1)); });
    }
}

void Board::draw_effects(QPainter& painter, double time) const {
    for (const Effect& effect : effects_.latest()) {
        const double seconds = std::max(0.0, time - static_cast<double>(effect.since) / tick_rate);
        if (seconds >= 1) continue;
        draw_at(painter, effect.deed.at.x, effect.deed.at.y, [&] { draw_effect(painter, effect, seconds); });
    }
}

}  // namespace maze
