#include "inspector/gui/panels/history_plot.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/widgets.hpp"

namespace forkpoint::gui {

HistoryPlot::HistoryPlot(Workspace& workspace) : workspace_(workspace) {
    setObjectName("plot");
    setMinimumSize(120, 48);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(&workspace, &Workspace::frame_changed, this, qOverload<>(&QWidget::update));
}

void HistoryPlot::set_history(FieldHistory history) {
    history_ = std::move(history);
    lowest_ = HUGE_VAL;
    highest_ = -HUGE_VAL;
    for (const HistorySample& sample : history_.samples) {
        for (const auto& point : sample.tracks) {
            if (!point || !std::isfinite(point->height)) continue;
            lowest_ = std::min(lowest_, point->height);
            highest_ = std::max(highest_, point->height);
        }
    }
    const bool is_log = history_.heights == FieldHistory::Heights::logarithm;
    message_ = lowest_ <= highest_ ? ""
               : is_log            ? "The field does not differ by any amount in these frames."
                                   : "No stored state near this frame has a value to plot for the field.";
    if (is_log) {
        lowest_ = std::floor(lowest_);
        highest_ = std::max(std::ceil(highest_), lowest_ + 1);
    }
    picture_ = {};
    update();
}

void HistoryPlot::set_message(const QString& text) {
    history_ = {};
    message_ = text;
    update();
}

bool HistoryPlot::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::Resize) picture_ = {};
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tooltip_text(tooltip_at(help->x())), this);
    return true;
}

void HistoryPlot::paintEvent(QPaintEvent* /*event*/) {
    if (!message_.isEmpty() || history_.samples.empty()) return paint_placeholder(this, message_);
    if (picture_.isNull()) draw_picture();
    QPainter painter(this);
    painter.drawPixmap(0, 0, picture_);
    if (!history_.range.contains(workspace_.frame())) return;
    painter.fillRect(QRectF(std::floor(geometry_.centre_of(workspace_.frame())), 0, 1, area_.bottom() + 6),
                     palette().text());
}

void HistoryPlot::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void HistoryPlot::mouseMoveEvent(QMouseEvent* event) {
    if (message_.isEmpty() && (event->buttons() & Qt::LeftButton)) {
        workspace_.set_frame(geometry_.frame_at(event->position().x()));
    }
}

void HistoryPlot::draw_picture() {
    picture_ = QPixmap(size() * devicePixelRatio());
    picture_.setDevicePixelRatio(devicePixelRatio());
    picture_.fill(palette().color(QPalette::Base));
    QPainter painter(&picture_);
    const auto axis_text = [&](double height) {
        if (history_.heights == FieldHistory::Heights::logarithm) return QString::number(std::pow(10, height));
        const QString number = QString::number(height, 'g',
                                               history_.are_differences ? 3
                                               : std::abs(height) < 1e7 ? 7
                                                                        : 2);
        return history_.heights == FieldHistory::Heights::ordinal ? "#" + number : number;
    };
    const QFontMetrics metrics = fontMetrics();
    area_ = QRectF(rect()).adjusted(0, 10, -12, -metrics.height() - 10);
    const std::vector<double> heights = labelled_heights();
    int margin = 0;
    for (const double height : heights) margin = std::max(margin, 10 + metrics.horizontalAdvance(axis_text(height)));
    area_.setLeft(margin);
    geometry_ = {history_.range, area_.left(), std::max(1.0, area_.width())};
    geometry_.fit();

    const Colours& colour = colours();
    const QColor wash = tint(colour.diverged, 0.1);
    std::optional<double> first_red;
    for (const HistorySample& sample : history_.samples) {
        if (!sample.differs) continue;
        const auto pixels = geometry_.pixels_of({sample.frame, sample.frame + history_.stride - 1}, 2);
        painter.fillRect(QRectF(pixels->left, 0, pixels->width, area_.bottom() + 6), wash);
        painter.fillRect(QRectF(pixels->left, area_.bottom() + 4, pixels->width, 2), colour.diverged);
        first_red = first_red.value_or(pixels->left);
    }
    painter.setPen(colour.muted);
    for (const double height : heights) {
        painter.fillRect(QRectF(area_.left(), y_of(height), area_.width(), 1), colour.grid);
        painter.drawText(QRectF(0, y_of(height) - 10, margin - 5, 20), Qt::AlignRight | Qt::AlignVCenter,
                         axis_text(height));
    }
    for (const Frame frame : geometry_.ruler(metrics.horizontalAdvance(QString::number(history_.range.last)) + 24)) {
        if (geometry_.centre_of(frame) + metrics.horizontalAdvance(QString::number(frame)) / 2.0 > width()) break;
        painter.drawText(QRectF(geometry_.centre_of(frame) - 50, area_.bottom() + 7, 100, metrics.height()),
                         Qt::AlignCenter, QString::number(frame));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t track = 0; track < history_.samples.front().tracks.size(); ++track) draw_track(painter, track);
    painter.setPen(colour.diverged);
    if (first_red) painter.drawText(QPointF(*first_red + 6, metrics.ascent() - 2), "≠");
}

void HistoryPlot::draw_track(QPainter& painter, std::size_t track) const {
    // Earlier tracks are drawn wider, so that where lines coincide all of them still show.
    const auto later = static_cast<double>(history_.samples.front().tracks.size() - track - 1);
    const double width = 1.2 + std::min(later, 3.0) * 1.4;
    const QPen solid(track_colour(track), width, Qt::SolidLine, Qt::RoundCap);
    const QPen across_unknown_frames(track_colour(track), 1, Qt::DotLine);
    painter.setPen(solid);
    std::optional<QPointF> previous;
    Frame previous_frame = 0;
    for (const HistorySample& sample : history_.samples) {
        const auto& point = sample.tracks[track];
        if (!point || !std::isfinite(point->height)) {
            previous.reset();
            continue;
        }
        const QPointF here(geometry_.centre_of(sample.frame), y_of(point->height));
        if (previous && sample.frame - previous_frame > history_.stride) {
            painter.setPen(across_unknown_frames);
            painter.drawLine(*previous, here);
            painter.setPen(solid);
            previous.reset();
        }
        previous ? painter.drawLine(*previous, here) : painter.drawPoint(here);
        previous = here;
        previous_frame = sample.frame;
    }
}

std::vector<double> HistoryPlot::labelled_heights() const {
    std::vector<double> heights{lowest_, highest_};
    const auto add_if_clear = [&](double height) {
        const auto is_near = [&](double other) {
            return std::abs(y_of(other) - y_of(height)) < 1.5 * fontMetrics().height();
        };
        if (height > lowest_ && height < highest_ && std::ranges::none_of(heights, is_near)) heights.push_back(height);
    };
    if (history_.heights == FieldHistory::Heights::logarithm) {
        for (auto decade = static_cast<int>(lowest_); decade < highest_; ++decade) add_if_clear(decade);
    } else if (history_.are_differences) {
        add_if_clear(0);
    }
    return heights;
}

double HistoryPlot::y_of(double height) const {
    // Halved, so that the difference of two extreme doubles stays finite.
    const double spread = highest_ / 2 - lowest_ / 2;
    return area_.bottom() - area_.height() * (spread > 0 ? (height / 2 - lowest_ / 2) / spread : 0.5);
}

QString HistoryPlot::tooltip_at(double x) const {
    if (!message_.isEmpty() || history_.samples.empty()) return {};
    const Frame frame = geometry_.frame_at(x);
    const HistorySample& sample = *std::partition_point(history_.samples.begin(), history_.samples.end() - 1,
                                                        [&](const HistorySample& s) { return s.frame < frame; });
    QString text = "Frame " + QString::number(sample.frame) + (sample.differs ? ": ≠" : "");
    const std::vector<TrackFacts>& facts = workspace_.document()->facts;
    for (std::size_t track = history_.are_differences ? 1 : 0; track < sample.tracks.size(); ++track) {
        const auto& point = sample.tracks[track];
        text += "\n" + (history_.are_differences ? facts[0].name + " − " : "") + facts[track].name + ": " +
                (point ? point->text : "absent");
    }
    return text;
}

}  // namespace forkpoint::gui
