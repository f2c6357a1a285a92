#include "inspector/gui/data/scene.hpp"

#include <algorithm>

#include "inspector/compare/states.hpp"

namespace forkpoint::gui {
namespace {

using Poses = std::vector<std::optional<analysis::Pose>>;

/// Of each entity's last hint in each pass.
std::map<std::string, Poses> hinted_poses(std::span<const detail::Step* const> passes,
                                          const analysis::SceneReader& reader) {
    std::map<std::string, Poses> latest;
    for (std::size_t side = 0; side < passes.size(); ++side) {
        if (!passes[side]) continue;
        for (const detail::TickRecord& record : passes[side]->records) {
            if (record.kind != detail::RecordKind::hint || !record.schema) continue;
            const auto value = detail::Value::open(*record.schema, record.data);
            const auto pose = value ? reader.pose_of(*value) : std::nullopt;
            if (pose) latest.try_emplace(record.name, passes.size()).first->second[side] = pose;
        }
    }
    return latest;
}

std::vector<Entity> collect_hints(const FrameStates& states, std::span<const detail::Step* const> passes,
                                  const analysis::SceneReader& reader) {
    std::vector<Entity> entities;
    for (auto& [name, poses] : hinted_poses(passes, reader)) {
        const std::optional<analysis::Pose>* reference = nullptr;
        bool diverged = false;
        for (std::size_t side = 0; side < passes.size(); ++side) {
            if (!passes[side] || !states.sides()[side].compared) continue;
            diverged = diverged || (reference && *reference != poses[side]);
            reference = &poses[side];
        }
        entities.push_back({name, std::move(poses), diverged});
    }
    return entities;
}

/// Everything that has a position in one track's frame.
std::map<std::string, Poses> poses_at(const Document& document, std::size_t track, Frame frame, bool from_hints,
                                      const analysis::SceneReader& reader) {
    auto record = document.tracks()[track].read(frame - (from_hints ? 1 : 0),
                                                from_hints ? analysis::all_but_state : analysis::state_only);
    if (!record) return {};
    if (from_hints) return hinted_poses(std::array{record->last_pass()}, reader);
    std::map<std::string, Poses> poses;
    if (const HeldStatePtr state =
            hold_state(frame, document.facts[track].info.state_schema, std::move(record->state))) {
        const auto never = [](const std::string&, std::span<const detail::Value>) { return false; };
        for (Entity& entity : analysis::find_entities(std::array{state->root}, document.sources.rules, reader, never)) {
            poses.emplace(std::move(entity.name), std::move(entity.poses));
        }
    }
    return poses;
}

}  // namespace

Scene read_scene(const FrameStates& states, std::span<const detail::Step* const> passes, const SceneRequest& request) {
    Scene scene{.settings = request.settings};
    if (request.source == SceneSource::none) return scene;
    const analysis::SceneReader reader(request.settings);
    std::vector<Entity>& all = scene.entities;
    if (request.source != SceneSource::hints) {
        all =
            analysis::find_entities(states.roots(), states.rules(), reader,
                                    [&](const std::string& path, auto values) { return states.differs(path, values); });
    }
    scene.from_hints = request.source != SceneSource::fields && all.empty();
    if (scene.from_hints) all = collect_hints(states, passes, reader);
    if (std::cmp_greater(std::ranges::count(all, false, &Entity::in_crowd), analysis::crowd_size)) {
        for (Entity& entity : all) entity.in_crowd = true;
    }
    scene.bounds = analysis::Bounds::around(all);
    return scene;
}

std::vector<Trail> read_trails(const Document& document, Frame frame, const Scene& scene, const std::string& selected,
                               const formats::Progress& progress) {
    std::vector<const Entity*> chosen;
    for (const Entity& entity : scene.entities) {
        if (entity.diverged || !entity.in_crowd || is_within(selected, entity.name)) chosen.push_back(&entity);
    }
    std::ranges::stable_sort(chosen, std::greater(), [&](const Entity* entity) {
        return std::pair(is_within(selected, entity->name), entity->diverged);
    });
    chosen.resize(std::min(chosen.size(), analysis::crowd_size));

    constexpr Frame points = 20;
    const Frame stride = std::max(1, document.tick_rate() / 20);
    const analysis::SceneReader reader(scene.settings);
    std::vector<Trail> trails;
    for (std::size_t track = 0; track < document.facts.size(); ++track) {
        const std::size_t first = trails.size();
        for (const Entity* entity : chosen) trails.push_back({track, entity->diverged});
        for (Frame at = frame - points * stride; at <= frame; at += stride) {
            formats::report_progress(progress, "reading the trails", 0);
            const std::map<std::string, Poses> poses = poses_at(document, track, at, scene.from_hints, reader);
            for (std::size_t i = 0; i < chosen.size(); ++i) {
                const auto found = poses.find(chosen[i]->name);
                if (found != poses.end()) trails[first + i].points << QPointF(found->second[0]->x, found->second[0]->y);
            }
        }
    }
    return trails;
}

}  // namespace forkpoint::gui
