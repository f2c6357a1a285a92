#include "inspector/gui/panels/scene_view.hpp"

#include <QBoxLayout>
#include <QComboBox>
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

QPointF first_position(const Entity& entity) {
    return **std::find_if(entity.positions.begin(), entity.positions.end(), [](auto& p) { return p.has_value(); });
}

/// Whether the sides need a marker each. A state that is not final may stand elsewhere without having diverged.
bool is_apart(const Entity& entity) {
    const QPointF first = first_position(entity);
    return entity.diverged ||
           std::any_of(entity.positions.begin(), entity.positions.end(), [&](auto& p) { return p && *p != first; });
}

}  // namespace

SceneView::SceneView(Workspace& workspace) : workspace_(workspace), source_(new QComboBox) {
    setObjectName("scene");
    setMinimumSize(120, 70);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setContextMenuPolicy(Qt::PreventContextMenu);
    source_->setObjectName("scene_source");
    source_->setToolTip("Where positions come from");
    source_->addItems({"Automatic", "Fields", "Hints"});
    panel_layout(this)->addWidget(source_, 0, Qt::AlignBottom | Qt::AlignRight);
    connect(source_, &QComboBox::activated, this, &SceneView::ask_for_entities);
    connect(&workspace, &Workspace::view_changed, this, &SceneView::show_view);
    connect(&workspace, &Workspace::selection_changed, this, qOverload<>(&QWidget::update));
}

bool SceneView::event(QEvent* event) {
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide) ask_for_entities();
    if (event->type() == QEvent::Resize && follows_bounds_) fit();
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Entity* entity = entity_at(help->pos());
    QToolTip::showText(help->globalPos(), entity ? tooltip_text(describe(*entity)) : "", this);
    return true;
}

void SceneView::paintEvent(QPaintEvent* /*event*/) {
    if (!view_) return;
    if (view_->scene.entities.empty()) {
        const auto roots = view_->states->roots();
        if (std::none_of(roots.begin(), roots.end(), [](const detail::Value& root) { return !!root; })) {
            return paint_placeholder(this, "No state was kept for this frame.");
        }
        return paint_placeholder(
            this, "Nothing in this frame has a position. The scene shows fields and hints with an x and a y.");
    }
    QPainter painter(this);
    painter.setClipRect(0, 0, width(), source_->y());
    painter.setPen(colours().grid);
    painter.drawRect(QRectF(to_pixels(bounds_->topLeft()), to_pixels(bounds_->bottomRight()))
                         .intersected(rect().adjusted(-2, -2, 2, 2)));
    paint_agreeing(painter);
    paint_apart(painter);
    paint_names(painter);
    painter.setClipping(false);
    paint_legend(painter);
}

void SceneView::mousePressEvent(QMouseEvent* event) {
    drag_from_ = event->position();
    const Entity* entity = event->button() == Qt::LeftButton ? entity_at(drag_from_) : nullptr;
    if (!entity) return;
    const auto roots = view_->states->roots();
    const auto has_field = [&](const detail::Value& root) {
        return root && detail::find_path(root, entity->name, view_->states->rules());
    };
    if (std::any_of(roots.begin(), roots.end(), has_field)) return workspace_.reveal(entity->name);
    Q_EMIT workspace_.remarked("The hint " + shown(entity->name) + " is not named after a field of the state.");
}

void SceneView::mouseMoveEvent(QMouseEvent* event) {
    if (!(event->buttons() & (Qt::RightButton | Qt::MiddleButton))) return;
    centre_ -= (event->position() - drag_from_) / scale_;
    drag_from_ = event->position();
    follows_bounds_ = false;
    update();
}

void SceneView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    bounds_.reset();
    show_view();
}

void SceneView::wheelEvent(QWheelEvent* event) {
    const QPointF offset = event->position() - canvas().center();
    const QPointF anchor = centre_ + offset / scale_;
    scale_ = std::clamp(scale_ * std::pow(1.3, event->angleDelta().y() / 120.0), 1e-15, 1e9);
    centre_ = anchor - offset / scale_;
    follows_bounds_ = false;
    update();
}

void SceneView::ask_for_entities() {
    constexpr SceneSource sources[] = {SceneSource::automatic, SceneSource::fields, SceneSource::hints};
    workspace_.set_scene_source(isVisible() ? sources[source_->currentIndex()] : SceneSource::none);
}

void SceneView::show_view() {
    const FrameViewPtr before = std::exchange(view_, workspace_.view());
    update();
    // Hints and fields need not share their units.
    const bool has_entities = view_ && !view_->scene.entities.empty();
    if (!view_ || (has_entities && before && before->scene.from_hints != view_->scene.from_hints)) bounds_.reset();
    if (!has_entities) return;
    if (!bounds_) {
        bounds_ = QRectF(first_position(view_->scene.entities.front()), QSizeF(0, 0));
        follows_bounds_ = true;
    }
    for (const Entity& entity : view_->scene.entities) {
        for (const auto& at : entity.positions) {
            if (!at) continue;
            bounds_->setCoords(std::min(bounds_->left(), at->x()), std::min(bounds_->top(), at->y()),
                               std::max(bounds_->right(), at->x()), std::max(bounds_->bottom(), at->y()));
        }
    }
    if (follows_bounds_) fit();
}

void SceneView::fit() {
    if (!bounds_) return;
    const QRectF room = canvas();
    const double per_pixel = std::max(bounds_->width() / room.width(), bounds_->height() / room.height());
    scale_ = per_pixel > 1e-9 ? 1 / per_pixel : 1;
    centre_ = bounds_->center();
}

QRectF SceneView::canvas() const {
    return {14, 14, std::max(1, width() - 28) * 1.0, std::max(1, height() - source_->height() - 30) * 1.0};
}

const Entity* SceneView::entity_at(QPointF pixel) const {
    if (!view_) return nullptr;
    const Entity* nearest = nullptr;
    double reach = 12;
    for (const Entity& entity : view_->scene.entities) {
        for (const auto& at : entity.positions) {
            // In a crowd, the user most likely means the one that diverged.
            const double distance = at ? QLineF(to_pixels(*at), pixel).length() - (entity.diverged ? 3 : 0) : reach;
            if (distance >= reach) continue;
            reach = distance;
            nearest = &entity;
        }
    }
    return nearest;
}

QString SceneView::describe(const Entity& entity) const {
    QString text = (entity.diverged ? "≠ " : "") + shown(entity.name);
    for (std::size_t side = 0; side < entity.positions.size(); ++side) {
        const auto& at = entity.positions[side];
        text += "\n" + view_->states->sides()[side].title + ": " +
                (at ? QString::number(at->x(), 'g', 9) + ", " + QString::number(at->y(), 'g', 9) : "absent");
    }
    return text;
}

void SceneView::paint_agreeing(QPainter& painter) const {
    const QColor speck = tint(colours().muted, 0.6);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours().muted);
    for (const bool in_crowd : {true, false}) {
        painter.setRenderHint(QPainter::Antialiasing, !in_crowd);
        for (const Entity& entity : view_->scene.entities) {
            const QPointF at = to_pixels(first_position(entity));
            if (entity.in_crowd != in_crowd || is_apart(entity) || !QRectF(rect()).contains(at)) continue;
            in_crowd ? painter.fillRect(qRound(at.x()) - 1, qRound(at.y()) - 1, 2, 2, speck)
                     : painter.drawEllipse(at, 4, 4);
        }
    }
}

void SceneView::paint_apart(QPainter& painter) const {
    const auto& entities = view_->scene.entities;
    const bool crowded = static_cast<std::size_t>(std::count_if(entities.begin(), entities.end(), is_apart)) > crowd;
    painter.setRenderHint(QPainter::Antialiasing, !crowded);
    const QColor red = colours().diverged;
    for (std::size_t side = 0; side < view_->states->sides().size(); ++side) {
        const QColor colour = track_colour(side);
        // Later sides are smaller, so that markers on one spot all show.
        const double radius = std::max(1.5, 5 - 1.7 * static_cast<double>(side));
        for (const Entity& entity : entities) {
            if (!entity.positions[side] || !is_apart(entity)) continue;
            const QPointF at = to_pixels(*entity.positions[side]);
            if (!QRectF(rect()).contains(at)) continue;
            if (crowded) {
                painter.fillRect(qRound(at.x()) - 1, qRound(at.y()) - 1, 2, 2, colour);
                continue;
            }
            if (entity.diverged) {
                const QLineF link(to_pixels(first_position(entity)), at);
                painter.setPen(QPen(red, 1.2));
                painter.setBrush(Qt::NoBrush);
                painter.drawEllipse(at, 8, 8);
                if (link.length() > 16)
                    painter.drawLine(link.pointAt(8 / link.length()), link.pointAt(1 - 8 / link.length()));
            }
            painter.setPen(Qt::NoPen);
            painter.setBrush(colour);
            painter.drawEllipse(at, radius, radius);
        }
    }
}

void SceneView::paint_names(QPainter& painter) const {
    const auto rank = [this](const Entity* entity) {
        return is_within(workspace_.selected(), entity->name) ? 0 : entity->diverged ? 1 : 2;
    };
    std::vector<const Entity*> named;
    std::vector<QRectF> taken;
    for (const Entity& entity : view_->scene.entities) {
        if (entity.in_crowd && rank(&entity) > 0) continue;
        named.push_back(&entity);
        taken.emplace_back(to_pixels(first_position(entity)) - QPointF(4, 4), QSizeF(8, 8));
    }
    std::stable_sort(named.begin(), named.end(), [&](auto a, auto b) { return rank(a) < rank(b); });
    const auto is_free = [&](const QRectF& box) {
        return box.left() >= 0 && box.right() <= width() &&
               std::none_of(taken.begin(), taken.end(), [&](const QRectF& other) { return other.intersects(box); });
    };
    for (const Entity* entity : named) {
        const bool is_selected = rank(entity) == 0;
        const QPointF at = to_pixels(first_position(*entity));
        const QString name = (entity->diverged ? "≠ " : "") + shown(entity->name);
        const double gap = rank(entity) < 2 ? 11 : 5;
        QRectF box(0, 0, fontMetrics().horizontalAdvance(name) + 4, fontMetrics().height());
        box.moveCenter(at + QPointF(box.width() / 2 + gap, 0));
        if (!is_free(box) && (at.x() - gap >= box.width())) box.moveRight(at.x() - gap);
        if (!is_free(box) && !is_selected) continue;
        taken.push_back(box);
        if (is_selected) {
            painter.setPen(QPen(palette().color(QPalette::Text), 1));
            painter.setBrush(Qt::NoBrush);
            painter.drawRect(QRectF(at - QPointF(10, 10), QSizeF(20, 20)));
        }
        QColor backing = palette().color(QPalette::Base);
        backing.setAlpha(is_selected ? 255 : 200);
        painter.fillRect(box, backing);
        painter.setPen(entity->diverged ? colours().diverged : palette().color(QPalette::Text));
        painter.drawText(box, Qt::AlignCenter, name);
    }
}

void SceneView::paint_legend(QPainter& painter) const {
    QRect rest(6, source_->y(), source_->x() - 10, source_->height());
    const auto add = [&](const QString& text, const QColor& colour) {
        const int width = fontMetrics().horizontalAdvance(text);
        if (width > rest.width()) return;
        painter.setPen(colour);
        painter.drawText(rest, Qt::AlignVCenter, text);
        rest.setLeft(rest.left() + width + 10);
    };
    const auto& entities = view_->scene.entities;
    const auto diverged = std::count_if(entities.begin(), entities.end(), [](const Entity& e) { return e.diverged; });
    if (diverged > 0) add(QString("≠ %1 of %2").arg(diverged).arg(entities.size()), colours().diverged);
    const auto& sides = view_->states->sides();
    if (sides.size() > 1 && view_->states->compared_count() < 2) return add("not compared", colours().muted);
    for (std::size_t side = 0; side < sides.size(); ++side) add("● " + sides[side].title, track_colour(side));
    if (sides.size() > 1) add("● alike", colours().muted);
}

}  // namespace forkpoint::gui
