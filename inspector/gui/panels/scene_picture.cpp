#include "inspector/gui/panels/scene_picture.hpp"

#include <QGuiApplication>
#include <QPainter>
#include <QPalette>
#include <algorithm>
#include <cmath>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/models/theme.hpp"

namespace forkpoint::gui {
namespace {

using analysis::Pose;

/// Beyond this many figures, they are drawn as outlines with no smoothing, or a step would take too long.
constexpr std::size_t most_smooth_figures = 500;

QColor faded(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

class ScenePainter {
public:
    ScenePainter(QPainter& painter, const Scene& scene, const Camera& camera)
        : painter_(painter),
          entities_(scene.entities),
          camera_(camera),
          is_smooth_(entities_.size() <= most_smooth_figures) {
        for (const Entity& entity : entities_) (entity.is_apart() ? apart_ : alike_).push_back(&entity);
    }

    void trails(const std::vector<Trail>& trails) {
        painter_.setRenderHint(QPainter::Antialiasing);
        for (const Trail& trail : trails) {
            if (!trail.diverged && trail.track > 0) continue;
            QPolygonF line;
            for (const QPointF& point : trail.points) line << camera_.to_pixels(point);
            // Qt takes long over a line that is many screens long.
            if (line.boundingRect().width() + line.boundingRect().height() > 1e5) continue;
            painter_.setPen(QPen(faded(trail.diverged ? track_colour(trail.track) : colours().muted, 170), 1));
            painter_.drawPolyline(line);
        }
    }

    void alike() {
        const QColor grey = colours().muted;
        for (const bool in_crowd : {true, false}) {
            painter_.setRenderHint(QPainter::Antialiasing, false);
            for (const Entity* entity : alike_) {
                if (entity->in_crowd == in_crowd)
                    figure(entity->first_pose(), in_crowd ? speck_ : grey, in_crowd ? 0 : 4);
            }
        }
    }

    void apart(std::size_t sides) {
        const bool crowded = apart_.size() > analysis::crowd_size;
        for (std::size_t side = 0; side < sides; ++side) {
            const QColor colour = track_colour(side);
            painter_.setRenderHint(QPainter::Antialiasing, false);
            // Later sides are smaller, so that markers on one spot all show.
            const double radius = crowded ? 0 : std::max(1.5, 5 - 1.7 * static_cast<double>(side));
            for (const Entity* entity : apart_) {
                if (!entity->poses[side]) continue;
                if (entity->diverged && !crowded) ring(*entity, *entity->poses[side]);
                figure(*entity->poses[side], colour, radius);
            }
        }
    }

    void names(const std::string& selected) {
        const auto rank = [&](const Entity* entity) {
            return is_within(selected, entity->name) ? 0 : entity->diverged ? 1 : 2;
        };
        std::vector<const Entity*> named;
        for (const Entity& entity : entities_) {
            // Names would hide the shapes.
            if (rank(&entity) > 0 && (entity.in_crowd || has_shape(entity.first_pose()))) continue;
            named.push_back(&entity);
            taken_.emplace_back(camera_.to_pixels(entity.first_pose()) - QPointF(4, 4), QSizeF(8, 8));
        }
        std::ranges::stable_sort(named, {}, rank);
        for (const Entity* entity : named) name(*entity, rank(entity) == 0);
    }

private:
    double reach_of(const Pose& pose) const { return std::hypot(pose.width, pose.height) / 2 * camera_.scale; }
    bool has_shape(const Pose& pose) const { return std::max(pose.width, pose.height) * camera_.scale >= 4; }

    /// With no shape it is a dot of that radius, or for 0 a speck.
    void figure(const Pose& pose, const QColor& colour, double radius) {
        const QPointF at = camera_.to_pixels(pose);
        const double reach = pose.width == 0 ? 8 : reach_of(pose) + 8;
        if (!camera_.canvas.adjusted(-reach - 14, -reach - 14, reach + 14, reach + 14).contains(at) || reach > 1e5)
            return;
        if (!has_shape(pose) && radius == 0)
            return painter_.fillRect(qRound(at.x()) - 1, qRound(at.y()) - 1, 2, 2, colour);
        painter_.setRenderHint(QPainter::Antialiasing, is_smooth_ || !has_shape(pose));
        painter_.setPen(QPen(colour, is_smooth_ ? 1 : 0));
        painter_.setBrush(!has_shape(pose) ? QBrush(colour) : is_smooth_ ? QBrush(faded(colour, 70)) : Qt::NoBrush);
        if (has_shape(pose) && !pose.round) {
            std::array<QPointF, 4> corners;
            std::ranges::transform(analysis::corners_of(pose), corners.begin(), [&](const auto& corner) {
                return camera_.to_pixels(QPointF(corner[0], corner[1]));
            });
            return painter_.drawConvexPolygon(corners.data(), 4);
        }
        if (has_shape(pose)) radius = pose.width / 2 * camera_.scale;
        painter_.drawEllipse(at, radius, radius);
        const double spoke = has_shape(pose) ? radius : radius + 6;
        if (pose.angle) painter_.drawLine(at, at + spoke * QPointF(std::cos(*pose.angle), std::sin(*pose.angle)));
    }

    void ring(const Entity& entity, const Pose& pose) {
        const QPointF at = camera_.to_pixels(pose);
        const QLineF link(camera_.to_pixels(entity.first_pose()), at);
        if (!camera_.canvas.adjusted(-30, -30, 30, 30).contains(at)) return;
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(QPen(colours().diverged, 1.2));
        painter_.setBrush(Qt::NoBrush);
        if (!has_shape(pose)) painter_.drawEllipse(at, 8, 8);
        if (link.length() > 16 && link.length() < 1e5)
            painter_.drawLine(link.pointAt(8 / link.length()), link.pointAt(1 - 8 / link.length()));
    }

    void name(const Entity& entity, bool is_selected) {
        const QPalette palette = QGuiApplication::palette();
        const QPointF at = camera_.to_pixels(entity.first_pose());
        const QString text = (entity.diverged ? "≠ " : "") + shown(entity.name);
        const double half = std::clamp(reach_of(entity.first_pose()) + 2, 10.0, 1e4);
        const double gap = is_selected ? half + 1 : entity.diverged ? 11 : 5;
        const QRectF room = camera_.canvas.adjusted(-14, -14, 14, 14);
        const auto is_free = [&](const QRectF& box) {
            return box.left() >= room.left() && box.right() <= room.right() &&
                   std::ranges::none_of(taken_, [&](const QRectF& other) { return other.intersects(box); });
        };
        QRectF box(0, 0, painter_.fontMetrics().horizontalAdvance(text) + 4, painter_.fontMetrics().height());
        box.moveCenter(at + QPointF(box.width() / 2 + gap, 0));
        if (!is_free(box) && at.x() - gap >= box.width()) box.moveRight(at.x() - gap);
        if (!is_free(box) && !is_selected) return;
        if (is_selected && has_shape(entity.first_pose()))
            box.moveBottom(std::max(at.y() - half, room.top() + box.height()));
        taken_.push_back(box);
        if (is_selected) {
            painter_.setPen(QPen(palette.color(QPalette::Text), 1));
            painter_.setBrush(Qt::NoBrush);
            painter_.drawRect(QRectF(at - QPointF(half, half), QSizeF(2 * half, 2 * half)));
        }
        painter_.fillRect(box, faded(palette.color(QPalette::Base), is_selected ? 230 : 200));
        painter_.setPen(entity.diverged ? colours().diverged : palette.color(QPalette::Text));
        painter_.drawText(box, Qt::AlignCenter, text);
    }

    QPainter& painter_;
    const std::vector<Entity>& entities_;
    const Camera& camera_;
    const bool is_smooth_;
    const QColor speck_ = tint(colours().muted, 0.7);
    std::vector<const Entity*> alike_;
    std::vector<const Entity*> apart_;
    std::vector<QRectF> taken_;
};

}  // namespace

void paint_scene(QPainter& painter, const FrameView& view, const std::vector<Trail>& trails, const Camera& camera,
                 const std::string& selected) {
    ScenePainter draw(painter, view.scene, camera);
    draw.trails(trails);
    draw.alike();
    draw.apart(view.states->sides().size());
    draw.names(selected);
}

void paint_scene_legend(QPainter& painter, const FrameView& view, QRect room) {
    const auto add = [&](const QString& text, const QColor& colour) {
        const int width = painter.fontMetrics().horizontalAdvance(text);
        if (width > room.width()) return;
        painter.setPen(colour);
        painter.drawText(room, Qt::AlignVCenter, text);
        room.setLeft(room.left() + width + 10);
    };
    const std::vector<Entity>& entities = view.scene.entities;
    const auto diverged = std::ranges::count(entities, true, &Entity::diverged);
    if (diverged > 0) add(QString("≠ %1 of %2").arg(diverged).arg(entities.size()), colours().diverged);
    const std::vector<Side>& sides = view.states->sides();
    if (sides.size() > 1 && view.states->compared_count() < 2) return add("not compared", colours().muted);
    for (std::size_t side = 0; side < sides.size(); ++side) add("● " + sides[side].title, track_colour(side));
    if (sides.size() > 1) add("● alike", colours().muted);
}

}  // namespace forkpoint::gui
