#include "inspector/views/scene.hpp"

#include <algorithm>
#include <cmath>

#include "core/state/children.hpp"

namespace forkpoint::analysis {
namespace {

/// Vectors that have an x and a y but are no place.
bool is_direction(std::string_view label) {
    static constexpr std::string_view prefixes[] = {"vel", "dir", "accel", "speed", "size", "scale", "facing"};
    return std::ranges::any_of(prefixes, [&](std::string_view start) { return label.starts_with(start); });
}

/// Tile maps and other long lists of numbers are not worth aligning.
bool may_hold_entities(const detail::Value& value) {
    if (value.shape() != detail::Shape::list) return value.shape() == detail::Shape::object;
    return value.bytes().size() >= 2 * value.size();
}

struct EntitySearch {
    void look_below(std::span<const detail::Value> values, const std::string& path) {
        std::vector<detail::AlignedChild> children = detail::align_children(values, path, rules);
        for (detail::AlignedChild& child : children) {
            if (is_direction(child.label) || std::ranges::none_of(child.sides, may_hold_entities)) continue;
            Entity entity{.in_crowd = children.size() > crowd};
            entity.poses.reserve(child.sides.size());
            for (const detail::Value& value : child.sides) entity.poses.push_back(reader.pose_of(value));
            if (std::ranges::none_of(entity.poses, &std::optional<Pose>::has_value)) {
                look_below(child.sides, child.path);
                continue;
            }
            entity.diverged = differs(child.path, child.sides);
            entity.name = std::move(child.path);
            found.push_back(std::move(entity));
        }
    }

    const detail::DiffOptions& rules;
    const SceneReader& reader;
    const DiffersAt& differs;
    std::vector<Entity> found{};
};

/// `within` is the path from the nearest element or top-level object.
void list_members(const detail::Value& value, const std::string& within, int depth, std::vector<std::string>& names) {
    constexpr std::size_t most_names = 200;
    constexpr std::size_t most_children = 64;
    const bool is_list = value.shape() == detail::Shape::list;
    detail::ChildCursor cursor(value);
    detail::Child child;
    for (std::size_t i = 0; depth < 6 && i < (is_list ? 1 : most_children) && cursor.next(child); ++i) {
        const bool starts_anew =
            is_list || depth == 0 || !(child.declared || child.value.number() || value.size() < 16);
        const std::string path = starts_anew ? "" : (within.empty() ? "" : within + '.') + child.name();
        if (!path.empty() && names.size() < most_names && std::ranges::count(names, path) == 0) names.push_back(path);
        if (!(depth == 0 && child.raw_name.starts_with('$'))) list_members(child.value, path, depth + 1, names);
    }
}

}  // namespace

const Pose& Entity::first_pose() const {
    return **std::ranges::find_if(poses, &std::optional<Pose>::has_value);
}

bool Entity::is_apart() const {
    return diverged || std::ranges::any_of(poses, [this](const auto& pose) { return pose && *pose != first_pose(); });
}

std::vector<Entity> find_entities(std::span<const detail::Value> roots, const detail::DiffOptions& rules,
                                  const SceneReader& reader, const DiffersAt& differs) {
    EntitySearch search{rules, reader, differs};
    search.look_below(roots, "");
    return std::move(search.found);
}

Bounds Bounds::with(const Bounds& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
}

std::optional<Bounds> Bounds::around(std::span<const Entity> entities, std::optional<Bounds> so_far) {
    for (const Entity& entity : entities) {
        for (const std::optional<Pose>& pose : entity.poses) {
            if (!pose) continue;
            const double across = (pose->angle ? std::max(pose->width, pose->height) : pose->width) / 2;
            const double down = pose->angle ? across : pose->height / 2;
            const Bounds own{pose->x - across, pose->y - down, pose->x + across, pose->y + down};
            so_far = so_far.value_or(own).with(own);
        }
    }
    return so_far;
}

std::array<std::array<double, 2>, 4> corners_of(const Pose& pose) {
    const double cos = std::cos(pose.angle.value_or(0));
    const double sin = std::sin(pose.angle.value_or(0));
    const auto corner = [&](double across, double down) {
        return std::array{pose.x + (across * pose.width * cos - down * pose.height * sin) / 2,
                          pose.y + (across * pose.width * sin + down * pose.height * cos) / 2};
    };
    return {corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)};
}

std::vector<std::string> members_of_elements(const detail::Value& root) {
    std::vector<std::string> names;
    list_members(root, "", 0, names);
    return names;
}

}  // namespace forkpoint::analysis
