#include "inspector/gui/panels/clock_view.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/timeline_picture.hpp"
#include "inspector/gui/panels/widgets.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {
namespace {

QString duration_text(double milliseconds) {
    return milliseconds < 1000 ? QString("%1 ms").arg(milliseconds, 0, 'f', 0)
                               : QString("%1 s").arg(milliseconds / 1000, 0, 'g', 4);
}

/// Within what a geometry can take, whatever a file claims.
Frame whole(double milliseconds) {
    return static_cast<Frame>(std::floor(std::clamp(milliseconds, -1e15, 1e15)));
}

}  // namespace

ClockView::ClockView(Workspace& workspace) : workspace_(workspace) {
    setObjectName("wall_clock");
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setContextMenuPolicy(Qt::PreventContextMenu);
    connect(&reader_, &Worker::failed, &workspace, &Workspace::remarked);
    connect(&workspace, &Workspace::frame_changed, this, qOverload<>(&QWidget::update));
    connect(&workspace, &Workspace::document_changed, this, [this] {
        reader_.cancel();
        lanes_.clear();
        read();
    });
}

bool ClockView::event(QEvent* event) {
    if (event->type() == QEvent::Show) read();
    if (event->type() == QEvent::Resize) lay_out();
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tooltip_text(tooltip_at(help->pos())), this);
    return true;
}

void ClockView::read() {
    if (!isVisible() || !lanes_.empty() || !workspace_.document()) return;
    reader_.submit([this, document = workspace_.document()](const formats::Progress&) {
        std::vector<Lane> lanes;
        double end = 1;
        for (std::size_t i = 0; i < document->from_files; ++i) {
            const formats::Track& track = document->tracks()[i];
            Lane& lane = lanes.emplace_back(Lane{i, {track, document->tick_rate()}});
            lane.stalls = lane.clock.stalls();
            for (const formats::Rollback& rollback : track.rollbacks(document->extent)) {
                lane.reruns.push_back({lane.clock.time_of(rollback.from), rollback.from - rollback.to});
            }
            std::ranges::sort(lane.reruns, {}, &Rerun::time);
            end = std::max(end, lane.clock.time_of(track.summary().last_recorded));
        }
        return [this, lanes, end] {
            lanes_ = lanes;
            geometry_.extent = {0, whole(end)};
            setMinimumHeight(LaneLayout{LaneLayout::smallest_lane}.top_of(lanes_.size()));
            lay_out();
            geometry_.fit();
        };
    });
}

void ClockView::lay_out() {
    geometry_.left = 90;
    geometry_.width = std::max(1.0, width() - geometry_.left - 26);
    update();
}

int ClockView::lane_height() const {
    return std::clamp((height() - LaneLayout::ruler_height) / std::max(1, static_cast<int>(lanes_.size())),
                      LaneLayout::smallest_lane, 2 * LaneLayout::usual_lane);
}

const ClockView::Lane* ClockView::lane_at(double y) const {
    const auto index = static_cast<std::size_t>(std::max(0.0, y - LaneLayout::ruler_height) / lane_height());
    return index < lanes_.size() ? &lanes_[index] : nullptr;
}

double ClockView::bucket() const {
    return 125 * std::exp2(std::max(0.0, std::ceil(std::log2(5 * geometry_.span / geometry_.width / 125))));
}

std::map<Frame, Frame> ClockView::reruns_by_bucket(const Lane& lane) const {
    const double length = bucket();
    std::map<Frame, Frame> ticks;
    auto rerun = std::ranges::lower_bound(lane.reruns, geometry_.first - length, {}, &Rerun::time);
    for (; rerun != lane.reruns.end() && rerun->time <= geometry_.first + geometry_.span + length; ++rerun) {
        ticks[whole(rerun->time / length)] += rerun->ticks;
    }
    return ticks;
}

void ClockView::paintEvent(QPaintEvent* /*event*/) {
    if (lanes_.empty()) return paint_placeholder(this, "Reading…");
    QPainter painter(this);
    paint_ruler(painter);
    Frame most_ticks = 1;
    for (const Lane& lane : lanes_) {
        for (const auto& [place, ticks] : reruns_by_bucket(lane)) most_ticks = std::max(most_ticks, ticks);
    }
    for (std::size_t i = 0; i < lanes_.size(); ++i)
        paint_lane(painter, lanes_[i], LaneLayout{lane_height()}.top_of(i), most_ticks);
}

void ClockView::paint_ruler(QPainter& painter) const {
    painter.setPen(colours().muted);
    for (const Frame time : geometry_.ruler(fontMetrics().horizontalAdvance("00:00.000") + 30)) {
        const double x = geometry_.x_of(static_cast<double>(time));
        QString text = QString("%1:%2").arg(time / 60'000).arg(time / 1000 % 60, 2, 10, QChar('0'));
        if (time % 1000 != 0) text += QString::number(static_cast<double>(time % 1000) / 1000).mid(1);
        painter.drawText(QRectF(x - 50, 0, 100, LaneLayout::ruler_height - 3), Qt::AlignCenter, text);
        painter.fillRect(QRectF(x, LaneLayout::ruler_height - 3, 1, height()), colours().grid);
    }
}

void ClockView::paint_lane(QPainter& painter, const Lane& lane, int top, Frame most_ticks) const {
    const TrackFacts& track = workspace_.document()->facts[lane.track];
    const QRectF room(geometry_.left, top + 2, geometry_.width, lane_height() - 5);
    const auto strip = [&](double from, double to, double least) {
        const auto pixels = geometry_.pixels_of({whole(from), whole(to)}, least);
        return pixels ? QRectF(pixels->left, room.top(), pixels->width, room.height()) : QRectF();
    };
    painter.setPen(track_colour(lane.track));
    painter.drawText(QRectF(8, room.top(), geometry_.left - 14, room.height()), Qt::AlignVCenter,
                     fontMetrics().elidedText(track.name, Qt::ElideMiddle, qRound(geometry_.left) - 14));
    painter.fillRect(QRectF(room.left(), room.bottom(), room.width(), 1), colours().grid);

    const double length = bucket();
    const double tallest = room.height() - fontMetrics().height();
    for (const auto& [place, ticks] : reruns_by_bucket(lane)) {
        QRectF bar = strip(static_cast<double>(place) * length, static_cast<double>(place + 1) * length - 1, 2);
        if (bar.isNull()) continue;
        bar.setTop(room.bottom() -
                   std::max(2.0, tallest * static_cast<double>(ticks) / static_cast<double>(most_ticks)));
        painter.fillRect(bar.adjusted(0, 0, -1, 0), tint(track_colour(lane.track), 0.7));
    }
    for (const analysis::WallClock::Stall& stall : lane.stalls) {
        QRectF block = strip(stall.begins, stall.begins + stall.lasts, 3);
        if (block.isNull()) continue;
        block.setTop(room.bottom() - tallest);
        painter.fillRect(block, tint(colours().warning, 0.25));
        painter.fillRect(block, QBrush(colours().warning, Qt::BDiagPattern));
    }
    for (const FrameRange& range : track.diverged) {
        const QRectF line = strip(lane.clock.time_of(range.first - 1), lane.clock.time_of(range.last), 3);
        if (!line.isNull()) painter.fillRect(QRectF(line.left(), room.bottom(), line.width(), 2), colours().diverged);
    }

    const auto longest = std::ranges::max_element(lane.stalls, {}, &analysis::WallClock::Stall::lasts);
    const QString stalls =
        !lane.clock.is_recorded()
            ? QString("no times are recorded, so this takes %1 ticks a second").arg(workspace_.document()->tick_rate())
        : lane.stalls.empty() ? "no stall"
                              : shown(analysis::counted(std::ssize(lane.stalls), "stall")) + ", hatched, of up to " +
                                    duration_text(longest->lasts);
    const QString bars =
        lane.reruns.empty()
            ? "No rollback"
            : QString("A full bar is %1 ticks run again in %2").arg(most_ticks).arg(duration_text(length));
    painter.setPen(colours().muted);
    painter.drawText(room.adjusted(4, 0, 0, 0), Qt::AlignTop, bars + "; " + stalls);
    const QRectF cursor =
        strip(lane.clock.time_of(workspace_.frame() - 1), lane.clock.time_of(workspace_.frame() - 1), 1);
    if (!cursor.isNull())
        painter.fillRect(QRectF(std::floor(cursor.left()), room.top(), 1, room.height() + 2), palette().text());
}

void ClockView::mousePressEvent(QMouseEvent* event) {
    drag_x_ = event->position().x();
    mouseMoveEvent(event);
}

void ClockView::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    const Lane* lane = lane_at(event->position().y());
    if ((event->buttons() & Qt::LeftButton) && lane) {
        workspace_.set_frame(lane->clock.tick_at(static_cast<double>(geometry_.frame_at(x))) + 1);
    } else if (event->buttons() & (Qt::RightButton | Qt::MiddleButton)) {
        geometry_.pan(x - std::exchange(drag_x_, x));
        update();
    }
}

void ClockView::wheelEvent(QWheelEvent* event) {
    if (event->position().x() < geometry_.left) return event->ignore();
    geometry_.zoom(event->position().x(), std::pow(1.5, event->angleDelta().y() / 120.0));
    update();
}

QString ClockView::tooltip_at(QPoint point) const {
    const Lane* lane = lane_at(point.y());
    if (!lane || point.x() < geometry_.left) return {};
    const auto time = static_cast<double>(geometry_.frame_at(point.x()));
    QStringList lines{QString("%1 in: tick %2").arg(duration_text(time)).arg(lane->clock.tick_at(time))};
    const double slack = 2 * geometry_.span / geometry_.width;
    for (const analysis::WallClock::Stall& stall : lane->stalls) {
        if (time < stall.begins - slack || time > stall.begins + stall.lasts + slack || lines.size() > 4) continue;
        lines << QString("stalled for %1 before tick %2").arg(duration_text(stall.lasts)).arg(stall.tick);
    }
    const std::map<Frame, Frame> reruns = reruns_by_bucket(*lane);
    if (const auto found = reruns.find(whole(time / bucket())); found != reruns.end()) {
        lines << shown(analysis::counted(found->second, "tick")) + " ran again in " + duration_text(bucket());
    }
    return lines.join('\n');
}

}  // namespace forkpoint::gui
