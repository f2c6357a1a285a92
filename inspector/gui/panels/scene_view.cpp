#include "inspector/gui/panels/scene_view.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QMouseEvent>
#include <QPainter>
#include <QToolButton>
#include <QToolTip>
#include <cmath>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/panels/widgets.hpp"

namespace forkpoint::gui {

SceneView::SceneView(Workspace& workspace)
    : workspace_(workspace),
      source_(new QComboBox),
      with_trails_(
          tool_button("scene_trails", "Trails", "Where things were in the last second", [this] { read_the_trails(); })),
      follows_(tool_button("scene_follow", "Follow", "Keep the selected entity in the middle", [this] { aim(); })) {
    setObjectName("scene");
    setMinimumHeight(90);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setContextMenuPolicy(Qt::PreventContextMenu);
    source_->setObjectName("scene_source");
    source_->setToolTip("Where positions come from");
    source_->addItems({"Automatic", "Fields", "Hints"});
    for (QToolButton* toggle : {with_trails_, follows_}) toggle->setCheckable(true);
    QWidget* setup = tool_button("scene_setup", "Set Up…", "Which fields are position, angle, size and shape",
                                 [this] { Q_EMIT setup_wanted(); });
    QBoxLayout* layout = panel_layout(this);
    layout->addStretch();
    add_controls(layout, {setup, with_trails_, follows_, source_});

    delay_.setSingleShot(true);
    delay_.setInterval(80);
    connect(&delay_, &QTimer::timeout, this, &SceneView::read_the_trails);
    connect(source_, &QComboBox::activated, this, &SceneView::ask_for_entities);
    connect(&reader_, &Worker::failed, &workspace, &Workspace::remarked);
    connect(&workspace, &Workspace::view_changed, this, &SceneView::show_view);
    connect(&workspace, &Workspace::selection_changed, this, [this] {
        aim();
        if (with_trails_->isChecked()) delay_.start();
    });
}

bool SceneView::event(QEvent* event) {
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide) ask_for_entities();
    if (event->type() == QEvent::Resize) aim();
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Entity* entity = entity_at(help->pos());
    QToolTip::showText(help->globalPos(), entity ? tooltip_text(describe(*entity)) : "", this);
    return true;
}

void SceneView::paintEvent(QPaintEvent* /*event*/) {
    if (!view_) return;
    if (view_->scene.entities.empty()) {
        const bool has_state =
            std::ranges::any_of(view_->states->sides(), [](const Side& side) { return !!side.state; });
        return paint_placeholder(this, has_state
                                           ? "Nothing in this frame has a position. Set Up says which fields are one."
                                           : "No state was kept for this frame.");
    }
    QPainter painter(this);
    const int legend = fontMetrics().height() + 4;
    paint_scene_legend(painter, *view_, {6, 0, width() - 12, legend});
    painter.setClipRect(0, legend, width(), source_->y() - legend - 2);
    paint_scene(painter, *view_, trails_, camera_, workspace_.selected());
}

void SceneView::mousePressEvent(QMouseEvent* event) {
    drag_from_ = event->position();
    const Entity* entity = event->button() == Qt::LeftButton ? entity_at(drag_from_) : nullptr;
    if (!entity) return;
    const auto has_field = [&](const detail::Value& root) {
        return root && detail::find_path(root, entity->name, view_->states->rules());
    };
    if (std::ranges::any_of(view_->states->roots(), has_field)) return workspace_.reveal(entity->name);
    Q_EMIT workspace_.remarked("The hint " + shown(entity->name) + " is not named after a field of the state.");
}

void SceneView::mouseMoveEvent(QMouseEvent* event) {
    if (!(event->buttons() & (Qt::RightButton | Qt::MiddleButton))) return;
    camera_.centre -= (event->position() - std::exchange(drag_from_, event->position())) / camera_.scale;
    fits_bounds_ = false;
    follows_->setChecked(false);
    update();
}

void SceneView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    bounds_.reset();
    follows_->setChecked(false);
    show_view();
}

void SceneView::wheelEvent(QWheelEvent* event) {
    const QPointF offset = event->position() - camera_.canvas.center();
    const QPointF anchor = camera_.centre + offset / camera_.scale;
    camera_.scale = std::clamp(camera_.scale * std::pow(1.3, event->angleDelta().y() / 120.0), 1e-15, 1e9);
    camera_.centre = anchor - offset / camera_.scale;
    fits_bounds_ = false;
    aim();
}

void SceneView::ask_for_entities() {
    constexpr SceneSource sources[] = {SceneSource::automatic, SceneSource::fields, SceneSource::hints};
    workspace_.set_scene_source(isVisible() ? sources[source_->currentIndex()] : SceneSource::none);
}

void SceneView::show_view() {
    const FrameViewPtr before = std::exchange(view_, workspace_.view());
    const std::optional<analysis::Bounds> now = view_ ? view_->scene.bounds : std::nullopt;
    // Hints and fields need not share their units, nor do other settings.
    const bool is_another_plane = !view_ || (before && ((now && before->scene.from_hints != view_->scene.from_hints) ||
                                                        before->scene.settings != view_->scene.settings));
    if (is_another_plane) bounds_.reset();
    if (is_another_plane || !before || std::abs(before->frame - view_->frame) > 8) trails_.clear();
    if (now) {
        fits_bounds_ |= !bounds_;
        bounds_ = bounds_.value_or(*now).with(*now);
    }
    if (with_trails_->isChecked() && !delay_.isActive()) delay_.start();
    aim();
}

void SceneView::aim() {
    const int legend = fontMetrics().height() + 4;
    camera_.canvas =
        QRectF(14, legend + 10, std::max(1, width() - 28), std::max(1, height() - source_->height() - legend - 26));
    update();
    if (!bounds_) return;
    if (fits_bounds_) {
        const double per_pixel = std::max((bounds_->right - bounds_->left) / camera_.canvas.width(),
                                          (bounds_->bottom - bounds_->top) / camera_.canvas.height());
        camera_.scale = per_pixel > 1e-9 ? 1 / per_pixel : 1;
        camera_.centre = {(bounds_->left + bounds_->right) / 2, (bounds_->top + bounds_->bottom) / 2};
    }
    if (!follows_->isChecked()) return;
    const std::vector<Entity>& entities = view_->scene.entities;
    const auto selected = std::ranges::find_if(
        entities, [this](const Entity& each) { return is_within(workspace_.selected(), each.name); });
    if (selected != entities.end()) camera_.centre = {selected->first_pose().x, selected->first_pose().y};
}

void SceneView::read_the_trails() {
    if (!with_trails_->isChecked() || !view_) {
        reader_.cancel();
        trails_.clear();
        return update();
    }
    reader_.submit_next([this, document = workspace_.document(), view = view_,
                         selected = workspace_.selected()](const formats::Progress& progress) {
        return [this, trails = read_trails(*document, view->frame, view->scene, selected, progress)] {
            trails_ = trails;
            update();
        };
    });
}

const Entity* SceneView::entity_at(QPointF pixel) const {
    if (!view_) return nullptr;
    const Entity* nearest = nullptr;
    double least = HUGE_VAL;
    for (const Entity& entity : view_->scene.entities) {
        for (const std::optional<analysis::Pose>& pose : entity.poses) {
            if (!pose) continue;
            const double distance = QLineF(camera_.to_pixels(*pose), pixel).length();
            // In a crowd, the user most likely means the one that diverged.
            const double weighed = distance - (entity.diverged ? 3 : 0);
            if (weighed >= least || weighed >= std::max(12.0, std::max(pose->width, pose->height) / 2 * camera_.scale))
                continue;
            least = weighed;
            nearest = &entity;
        }
    }
    return nearest;
}

QString SceneView::describe(const Entity& entity) const {
    const analysis::SceneReader reader(view_->scene.settings);
    QString text = (entity.diverged ? "≠ " : "") + shown(entity.name);
    for (std::size_t side = 0; side < entity.poses.size(); ++side) {
        const std::optional<analysis::Pose>& pose = entity.poses[side];
        text += "\n" + view_->states->sides()[side].title + ": " + (pose ? shown(reader.describe(*pose)) : "absent");
    }
    return text;
}

}  // namespace forkpoint::gui
