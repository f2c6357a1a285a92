#include "inspector/gui/data/scene.hpp"

#include <algorithm>
#include <cmath>

namespace forkpoint::gui {
namespace {

std::optional<QPointF> point_of(const detail::Value& x, const detail::Value& y) {
    const auto across = x.number();
    const auto down = y.number();
    constexpr double furthest = 1e15;  // Also turns away NaN.
    if (!across || !down || !(std::abs(*across) < furthest && std::abs(*down) < furthest)) return std::nullopt;
    return QPointF(*across, *down);
}

std::optional<QPointF> position_of(const detail::Value& value) {
    if (value.shape() != detail::Shape::object) return std::nullopt;
    if (const auto point = point_of(value.member("x"), value.member("y"))) return point;
    for (const char* name : {"pos", "position", "at", "location", "translation"}) {
        const detail::Value member = value.member(name);
        if (member.shape() == detail::Shape::list && member.size() >= 2 && member.size() <= 4) {
            const auto axes = member.members();
            return point_of(axes[0].value, axes[1].value);
        }
        if (const auto point = position_of(member)) return point;
    }
    return std::nullopt;
}

/// Vectors that have an x and a y but are no place.
bool is_direction(std::string_view label) {
    static constexpr std::string_view prefixes[] = {"vel", "dir", "accel", "speed", "size", "scale", "facing"};
    return std::any_of(std::begin(prefixes), std::end(prefixes), [&](auto start) { return label.starts_with(start); });
}

/// Tile maps and other long lists of numbers are not worth aligning.
bool may_hold_entities(const detail::Value& value) {
    if (value.shape() != detail::Shape::list) return value.shape() == detail::Shape::object;
    return value.bytes().size() >= 2 * value.size();
}

void collect_fields(const FrameStates& states, std::span<const detail::Value> values, const std::string& path,
                    std::vector<Entity>& entities) {
    auto children = detail::align_children(values, path, states.rules());
    for (detail::AlignedChild& child : children) {
        if (is_direction(child.label) || std::none_of(child.sides.begin(), child.sides.end(), may_hold_entities))
            continue;
        Entity entity{.in_crowd = children.size() > crowd};
        entity.positions.reserve(child.sides.size());
        for (const detail::Value& value : child.sides) entity.positions.push_back(position_of(value));
        if (std::none_of(entity.positions.begin(), entity.positions.end(), [](auto p) { return p.has_value(); })) {
            collect_fields(states, child.sides, child.path, entities);
            continue;
        }
        entity.diverged = states.differs(child.path, child.sides);
        entity.name = std::move(child.path);
        entities.push_back(std::move(entity));
    }
}

std::vector<Entity> collect_hints(const FrameStates& states, std::span<const detail::Step* const> passes) {
    std::map<std::string, std::vector<std::optional<QPointF>>> latest;
    for (std::size_t side = 0; side < passes.size(); ++side) {
        if (!passes[side]) continue;
        for (const detail::TickRecord& record : passes[side]->records) {
            if (record.kind != detail::RecordKind::hint || !record.schema) continue;
            const auto value = detail::Value::open(*record.schema, record.data);
            const auto position = value ? position_of(*value) : std::nullopt;
            if (position) latest.try_emplace(record.name, passes.size()).first->second[side] = position;
        }
    }
    std::vector<Entity> entities;
    for (auto& [name, positions] : latest) {
        const std::optional<QPointF>* reference = nullptr;
        bool diverged = false;
        for (std::size_t side = 0; side < passes.size(); ++side) {
            if (!passes[side] || !states.sides()[side].compared) continue;
            diverged = diverged || (reference && *reference != positions[side]);
            reference = &positions[side];
        }
        entities.push_back({name, std::move(positions), diverged});
    }
    return entities;
}

}  // namespace

Scene find_entities(const FrameStates& states, std::span<const detail::Step* const> passes, SceneSource source) {
    Scene scene;
    if (source == SceneSource::none) return scene;
    if (source != SceneSource::hints) collect_fields(states, states.roots(), "", scene.entities);
    if (source != SceneSource::fields && scene.entities.empty()) scene = {collect_hints(states, passes), true};
    auto& all = scene.entities;
    if (std::count_if(all.begin(), all.end(), [](const Entity& e) { return !e.in_crowd; }) > std::ptrdiff_t{crowd}) {
        for (Entity& entity : all) entity.in_crowd = true;
    }
    return scene;
}

}  // namespace forkpoint::gui
