#include "inspector/gui/panels/spread_view.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/widgets.hpp"

namespace forkpoint::gui {
namespace {

constexpr std::size_t most_picture_rows = 256;
constexpr int shades = 32;

float size_at(const analysis::Spread& spread, std::size_t column, std::size_t entity) {
    return entity < spread.sizes[column].size() ? spread.sizes[column][entity] : 0;
}

}  // namespace

SpreadView::SpreadView(Workspace& workspace) : workspace_(workspace) {
    setObjectName("spread");
    setMinimumSize(120, 70);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(&workspace, &Workspace::spread_changed, this, &SpreadView::fetch);
    for (const auto moved : {&Workspace::frame_changed, &Workspace::selection_changed}) {
        connect(&workspace, moved, this, qOverload<>(&QWidget::update));
    }
}

QRect SpreadView::area() const {
    const int line = fontMetrics().height();
    return rect().adjusted(8, line + 8, -8, -2 * line - 12);
}

bool SpreadView::event(QEvent* event) {
    if (event->type() == QEvent::Show) fetch();
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text;
    if (const auto cell = cell_at(help->pos())) {
        const float size = size_at(*spread_, cell->first, cell->second);
        text = shown(spread_->entities[cell->second]) + QString(", frame %1: ").arg(spread_->frames[cell->first]) +
               (size == 0             ? "agrees"
                : std::isfinite(size) ? QString("≠ up to %1 apart").arg(size, 0, 'g', 3)
                                      : "≠ differs");
    }
    QToolTip::showText(help->globalPos(), tooltip_text(text), this);
    return true;
}

void SpreadView::fetch() {
    painter_.cancel();
    spread_ = nullptr;
    update();
    const std::shared_ptr<const analysis::Spread> spread = isVisible() ? workspace_.spread() : nullptr;
    if (!spread) return;
    painter_.submit([this, spread](const formats::Progress&) {
        return [this, spread, picture = draw(*spread)] {
            spread_ = spread;
            picture_ = picture;
            update();
        };
    });
}

SpreadView::Picture SpreadView::draw(const analysis::Spread& spread) {
    Picture picture{.least = HUGE_VAL};
    for (const std::vector<float>& column : spread.sizes) {
        for (const float size : column) {
            if (size == 0 || !std::isfinite(size)) continue;
            picture.least = std::min<double>(picture.least, size);
            picture.most = std::max<double>(picture.most, size);
        }
    }
    // One hash or one denormal must not take the whole scale.
    picture.most = std::min(picture.most, std::max(picture.least, 1e6));
    picture.least = std::max(picture.least, picture.most * 1e-12);
    const std::size_t rows = std::min(spread.entities.size(), most_picture_rows);
    picture.image = QImage(static_cast<int>(spread.frames.size()), static_cast<int>(rows), QImage::Format_Indexed8);
    picture.image.fill(0);
    const double decades = std::log(picture.most / picture.least);
    for (std::size_t column = 0; column < spread.sizes.size(); ++column) {
        for (std::size_t entity = 0; entity < spread.sizes[column].size(); ++entity) {
            const double size = spread.sizes[column][entity];
            if (size == 0) continue;
            const double share = decades > 0 ? std::clamp(std::log(size / picture.least) / decades, 0.0, 1.0) : 1;
            uchar& pixel = picture.image.scanLine(static_cast<int>(entity * rows / spread.entities.size()))[column];
            pixel = std::max(pixel, static_cast<uchar>(1 + std::lround(share * (shades - 2))));
        }
    }
    return picture;
}

void SpreadView::paintEvent(QPaintEvent* /*event*/) {
    if (!spread_) return paint_placeholder(this, "Following the divergence…");
    if (spread_->entities.empty()) return paint_placeholder(this, "No stored states of two tracks differ.");
    QList<QRgb> scale{tint(colours().agrees, 0.08).rgb()};
    for (int shade = 1; shade < shades; ++shade)
        scale << tint(colours().diverged, 0.18 + 0.82 * (shade - 1) / (shades - 2)).rgb();
    picture_.image.setColorTable(scale);

    QPainter painter(this);
    const QRect room = area();
    // Shrunk by skipping, it would lose the first frames, which are the ones that matter.
    painter.setRenderHint(QPainter::SmoothPixmapTransform, picture_.image.width() > room.width());
    painter.drawImage(room, picture_.image);
    paint_scales(painter);

    const std::vector<Frame>& frames = spread_->frames;
    if (spread_->range.contains(workspace_.frame())) {
        const auto column = static_cast<double>(std::ranges::lower_bound(frames, workspace_.frame()) - frames.begin());
        const double x =
            room.left() + room.width() * std::min(1.0, (column + 0.5) / static_cast<double>(frames.size()));
        painter.fillRect(QRectF(std::floor(x), room.top(), 1, room.height()), palette().text());
    }
    const auto selected = std::ranges::find(spread_->entities, analysis::entity_of(workspace_.selected()));
    if (selected == spread_->entities.end()) return;
    const double row = static_cast<double>(selected - spread_->entities.begin()) + 0.5;
    painter.fillRect(QRectF(room.left() - 6,
                            room.top() + room.height() * row / static_cast<double>(spread_->entities.size()) - 1, 6, 3),
                     palette().text());
}

void SpreadView::paint_scales(QPainter& painter) const {
    const QRect room = area();
    const int line = fontMetrics().height();
    const std::vector<Frame>& frames = spread_->frames;
    const QString title = (spread_->truncated ? "≠ Over " : "≠ ") + QString::number(spread_->entities.size()) +
                          (spread_->entities.size() == 1 ? " entity" : " entities, the first to differ on top");
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(QRect(room.left(), 4, room.width(), line), Qt::AlignLeft,
                     fontMetrics().elidedText(title, Qt::ElideRight, room.width()));

    painter.setPen(colours().muted);
    const QRect below(room.left(), room.bottom() + 3, room.width(), line);
    painter.drawText(below, Qt::AlignLeft, QString::number(frames.front()));
    if (frames.size() > 8) painter.drawText(below, Qt::AlignHCenter, QString::number(frames[frames.size() / 2]));
    if (frames.size() > 1) painter.drawText(below, Qt::AlignRight, QString::number(frames.back()));
    if (!(picture_.least <= picture_.most)) return;

    const QString least = QString::number(picture_.least, 'g', 1);
    const QString most = QString::number(picture_.most, 'g', 2) + " apart";
    const QRect key = below.translated(0, line + 3);
    const int start = key.left() + fontMetrics().horizontalAdvance(least) + 6;
    painter.drawText(key, Qt::AlignLeft, least);
    for (int shade = 1; shade < shades; ++shade)
        painter.fillRect(start + 2 * shade, key.top() + 3, 2, line - 6, QColor(picture_.image.color(shade)));
    painter.drawText(key.adjusted(start - key.left() + 2 * shades + 8, 0, 0, 0), Qt::AlignLeft, most);
}

void SpreadView::mousePressEvent(QMouseEvent* event) {
    const auto cell = cell_at(event->pos());
    if (!cell) return;
    workspace_.set_frame(spread_->frames[cell->first]);
    workspace_.reveal(spread_->entities[cell->second]);
}

std::optional<std::pair<std::size_t, std::size_t>> SpreadView::cell_at(QPoint point) const {
    const QRect room = area();
    if (!spread_ || spread_->entities.empty() || !room.contains(point)) return std::nullopt;
    const auto place = [](int pixel, int pixels, std::size_t count) {
        return static_cast<std::size_t>(pixel) * count / static_cast<std::size_t>(pixels);
    };
    return std::pair(place(point.x() - room.left(), room.width(), spread_->frames.size()),
                     place(point.y() - room.top(), room.height(), spread_->entities.size()));
}

}  // namespace forkpoint::gui
