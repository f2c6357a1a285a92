#include "inspector/gui/panels/timeline.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {

Timeline::Timeline(Workspace& workspace) : workspace_(workspace) {
    setObjectName("timeline");
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setContextMenuPolicy(Qt::PreventContextMenu);
    connect(&workspace, &Workspace::document_changed, this, &Timeline::load);
    connect(&workspace, &Workspace::verdict_changed, this, &Timeline::redraw);
    connect(&workspace, &Workspace::frame_changed, this, &Timeline::follow_cursor);
    connect(&reader_, &Worker::failed, &workspace, &Workspace::remarked);
}

void Timeline::zoom(double factor) {
    geometry_.zoom(geometry_.centre_of(workspace_.frame()), factor);
    geometry_.reveal(workspace_.frame());
    redraw();
}

void Timeline::fit() {
    geometry_.fit();
    redraw();
}

QString Timeline::tooltip_at(QPoint point) const {
    if (!workspace_.document() || point.y() < LaneLayout::ruler_height) return {};
    const auto lane = static_cast<std::size_t>((point.y() - LaneLayout::ruler_height) / layout_.lane_height);
    if (lane >= marks_.size()) return {};
    const TrackFacts& track = workspace_.document()->facts[lane];
    if (point.x() < geometry_.left) {
        return track.name + "\n" + shown(analysis::counted(track.summary.rollbacks, "rollback")) + ", the longest of " +
               shown(analysis::counted(track.summary.longest_rollback, "frame")) +
               (track.info.light ? "\nlight recording" : "");
    }
    // A badge reaches to the right of its frame.
    const bool on_badges = point.y() - layout_.top_of(lane) > fontMetrics().height() + 4;
    const FrameRange near{geometry_.frame_at(point.x() - (on_badges ? 13 : 3)), geometry_.frame_at(point.x() + 3)};
    QString text = describe_lane(track, marks_[lane], geometry_.frame_at(point.x()), near);
    for (const KeyRollback& rollback : workspace_.document()->judgement().rollbacks) {
        if (rollback.track != lane || rollback.from < near.first || rollback.to >= near.last) continue;
        text += QString("\nThe rollback from %1 to %2 ").arg(rollback.from).arg(rollback.to) +
                (rollback.proven ? "does the damage." : "is the last to run the guilty tick.");
    }
    return text;
}

bool Timeline::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) redraw();
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tooltip_text(tooltip_at(help->pos())), this);
    return true;
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
    if (picture_.isNull()) {
        picture_ = QPixmap(size() * devicePixelRatio());
        picture_.setDevicePixelRatio(devicePixelRatio());
        picture_.fill(palette().color(QPalette::Base));
        QPainter painter(&picture_);
        if (workspace_.document()) paint_timeline(painter, *workspace_.document(), marks_, geometry_, layout_);
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, picture_);
    painted_cursor_ = cursor_area();
    if (geometry_.visible().contains(workspace_.frame())) paint_cursor(painter);
}

void Timeline::resizeEvent(QResizeEvent* /*event*/) {
    lay_out();
}

void Timeline::mousePressEvent(QMouseEvent* event) {
    drag_x_ = event->position().x();
    if (drag_x_ >= geometry_.left) mouseMoveEvent(event);
}

void Timeline::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    if (event->buttons() & Qt::LeftButton) {
        const FrameRange visible = geometry_.visible();
        workspace_.set_frame(std::clamp(geometry_.frame_at(x), visible.first, visible.last));
    } else if (event->buttons() & (Qt::RightButton | Qt::MiddleButton)) {
        geometry_.pan(x - std::exchange(drag_x_, x));
        redraw();
    }
}

void Timeline::wheelEvent(QWheelEvent* event) {
    // Over the names, the wheel is left to scroll through the lanes.
    if (event->position().x() < geometry_.left) return event->ignore();
    geometry_.zoom(event->position().x(), std::pow(1.5, event->angleDelta().y() / 120.0));
    geometry_.pan(event->angleDelta().x());
    redraw();
}

void Timeline::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) return QWidget::keyPressEvent(event);
    workspace_.set_frame(workspace_.frame() + (event->key() == Qt::Key_Left ? -1 : 1));
}

void Timeline::load(bool other_files) {
    const DocumentPtr document = workspace_.document();
    const bool showed_all = geometry_.visible() == geometry_.extent;
    geometry_.extent = document->extent;
    other_files || showed_all ? geometry_.fit() : geometry_.pan(0);
    marks_.assign(document->facts.size(), {});
    setMinimumHeight(LaneLayout{LaneLayout::smallest_lane}.top_of(marks_.size()));
    lay_out();
    reader_.submit([this, document](const formats::Progress& progress) {
        return [this, marks = read_lane_marks(*document, progress)]() mutable {
            marks_ = std::move(marks);
            redraw();
        };
    });
}

void Timeline::follow_cursor() {
    if (geometry_.reveal(workspace_.frame())) return redraw();
    update(painted_cursor_);
    update(cursor_area());
}

void Timeline::lay_out() {
    if (!workspace_.document()) return;
    QFont bold = font();
    bold.setBold(true);
    int names = 0;
    for (const TrackFacts& track : workspace_.document()->facts) {
        names = std::max(names, QFontMetrics(bold).horizontalAdvance(track.name));
    }
    geometry_.left = std::clamp(names + 32, 66, 180);
    geometry_.width = std::max(1.0, width() - geometry_.left - 26);
    const int lanes = std::max(1, static_cast<int>(marks_.size()));
    layout_.lane_height = std::clamp((height() - LaneLayout::ruler_height) / lanes, LaneLayout::smallest_lane,
                                     2 * LaneLayout::usual_lane);
    redraw();
}

void Timeline::redraw() {
    picture_ = {};
    update();
}

QRect Timeline::cursor_area() const {
    const auto pixels = geometry_.pixels_of({workspace_.frame(), workspace_.frame()});
    // Wide enough for the flag, and for the numbers of the ruler that it hides.
    const int flag = 2 * fontMetrics().horizontalAdvance(QString::number(geometry_.extent.last)) + 20;
    return pixels ? QRect(qRound(pixels->left) - flag, 0, qRound(pixels->width) + 2 * flag, height()) : QRect();
}

void Timeline::paint_cursor(QPainter& painter) const {
    const Frame frame = workspace_.frame();
    const double x =
        std::floor(std::clamp(geometry_.centre_of(frame), geometry_.left, geometry_.left + geometry_.width));
    const QColor ink = palette().color(QPalette::Text);
    const QString number = QString::number(frame);
    const double flag_width = fontMetrics().horizontalAdvance(number) + 12;
    const QRectF flag(std::min(x - flag_width / 2, width() - flag_width), 1, flag_width, LaneLayout::ruler_height - 3);
    for (const RulerLabel& label : ruler_labels(fontMetrics(), geometry_)) {
        if (label.box.intersects(flag)) painter.fillRect(label.box, palette().base());
    }
    if (const auto pixels = geometry_.pixels_of({frame, frame}, 1)) {
        painter.fillRect(QRectF(pixels->left, 0, pixels->width, height()),
                         QColor(ink.red(), ink.green(), ink.blue(), 28));
    }
    painter.fillRect(QRectF(x, 0, 1, height()), ink);
    painter.fillRect(flag, ink);
    painter.setPen(palette().color(QPalette::Base));
    painter.drawText(flag, Qt::AlignCenter, number);
}

}  // namespace forkpoint::gui
