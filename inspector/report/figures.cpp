#include "inspector/report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inspector/compare/states.hpp"
#include "inspector/views/scene.hpp"
#include "inspector/views/spread.hpp"

namespace forkpoint::analysis::report {
namespace {

constexpr std::size_t most_drawn_entities = 4000;
constexpr Frame frames_followed = 240;
constexpr Frame frames_led_up = 30;
constexpr double plot_height = 100;

bool has_figures(const Comparison& comparison) {
    return comparison.first_diverging_frame && !comparison.fields.empty() && !comparison.conflict && !comparison.text;
}

/// From the divergence on, for as long as it lasts and is followed.
FrameRange followed_frames(const Comparison& comparison) {
    const Frame first = *comparison.first_diverging_frame;
    const Frame last = comparison.diverged_ranges.empty() ? first : comparison.diverged_ranges.front().last;
    return {first, std::min(last, first + frames_followed)};
}

std::vector<detail::Value> roots_of(FinalStates& states, const Tracks& tracks) {
    std::vector<detail::Value> roots;
    for (std::size_t track = 0; track < tracks.size(); ++track) roots.push_back(states.state(track));
    return roots;
}

/// Draws poses into a figure of the right shape for their bounds.
class Canvas {
public:
    explicit Canvas(const Bounds& bounds) : bounds_(bounds) {
        const double extent = std::max(bounds.right - bounds.left, (bounds.bottom - bounds.top) / tallest);
        scale_ = extent > 1e-9 ? (figure_width - 2 * margin) / extent : 1;
    }

    double height() const { return std::max((bounds_.bottom - bounds_.top) * scale_ + 2 * margin, 80.0); }

    std::string point(double x, double y) const {
        return fmt::format("{:.1f} {:.1f}", figure_width / 2 + (x - (bounds_.left + bounds_.right) / 2) * scale_,
                           height() / 2 + (y - (bounds_.top + bounds_.bottom) / 2) * scale_);
    }

    bool is_dot(const Pose& pose) const { return std::max(pose.width, pose.height) * scale_ < 4; }

    std::string outline(const Pose& pose) const {
        if (is_dot(pose)) return fmt::format("M{}h0", point(pose.x, pose.y));
        if (pose.round) {
            return fmt::format("M{0}a{1:.1f} {1:.1f} 0 1 0 0-.01z", point(pose.x + pose.width / 2, pose.y),
                               pose.width / 2 * scale_);
        }
        std::string path;
        for (const auto& [x, y] : corners_of(pose)) path += (path.empty() ? 'M' : 'L') + point(x, y);
        return path + 'z';
    }

private:
    static constexpr double margin = 16;
    static constexpr double tallest = 0.6;
    Bounds bounds_;
    double scale_;
};

Figure scene_figure(Frame frame, std::vector<Entity> entities, const Canvas& canvas) {
    const auto diverged = std::ranges::count(entities, true, &Entity::diverged);
    Figure figure{fmt::format("State {}: {} of {} differ", frame, diverged, entities.size()), canvas.height()};
    if (entities.size() > most_drawn_entities) {
        std::ranges::stable_partition(entities, &Entity::diverged);
        entities.resize(most_drawn_entities);
        figure.caption += fmt::format(", of which {} are drawn", most_drawn_entities);
    }
    std::map<std::string, std::string> paths;
    for (const Entity& entity : entities) {
        for (std::size_t side = 0; side < entity.poses.size(); ++side) {
            const std::optional<Pose>& pose = entity.poses[side];
            if (!pose) continue;
            const std::string kind = entity.diverged ? side_class(side) : "alike";
            paths[kind + (!canvas.is_dot(*pose) ? " body"
                          : entity.in_crowd     ? " speck"
                                                : " dot")] += canvas.outline(*pose);
            if (!entity.diverged) break;
            if (static_cast<std::size_t>(diverged) <= crowd_size / 4 && canvas.is_dot(*pose))
                paths["a-ring"] += canvas.outline(*pose);
        }
    }
    for (auto& [kind, path] : paths) figure.strokes.push_back({kind, std::move(path)});
    return figure;
}

/// A value for each frame of a plot, or NaN.
using Curve = std::vector<double>;

Figure plot_figure(std::string caption, const std::vector<Frame>& frames, const std::vector<Curve>& curves,
                   bool is_log) {
    Figure figure{std::move(caption), plot_height};
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Curve& curve : curves) {
        for (const double value : curve) {
            if (std::isfinite(value)) low = std::min(low, value), high = std::max(high, value);
        }
    }
    if (low > high) return figure;
    if (is_log) low = std::floor(low), high = std::max(std::ceil(high), low + 1);
    const auto share_of = [&](Frame frame) {
        return static_cast<double>(frame - frames.front()) / static_cast<double>(frames.back() - frames.front());
    };
    for (std::size_t side = 0; side < curves.size(); ++side) {
        Stroke& stroke = figure.strokes.emplace_back(Stroke{is_log ? "curve distance" : "curve " + side_class(side)});
        for (std::size_t i = 0; i < frames.size(); ++i) {
            const double value = curves[side][i];
            if (!std::isfinite(value)) continue;
            const double height = high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5;
            const bool goes_on = i > 0 && std::isfinite(curves[side][i - 1]);
            stroke.path += fmt::format("{}{:.1f} {:.1f}{}", goes_on ? 'L' : 'M', figure_width * share_of(frames[i]),
                                       plot_height * (1 - height), goes_on ? "" : "h0");
        }
    }
    const auto name = [&](double value) {
        return is_log ? fmt::format("{:g}", std::pow(10, value)) : fmt::format("{:.6g}", value);
    };
    figure.left =
        high > low ? std::vector<Label>{{0, name(high)}, {100, name(low)}} : std::vector<Label>{{50, name(low)}};
    for (const Frame frame : {frames.front(), (frames.front() + frames.back()) / 2, frames.back()}) {
        figure.below.push_back({100 * share_of(frame), std::to_string(frame)});
    }
    return figure;
}

}  // namespace

std::string side_class(std::size_t side) {
    return fmt::format("side{}", side % 4);
}

std::vector<Figure> scene_figures(const Tracks& tracks, const Comparison& comparison, const SceneSettings& settings) {
    if (!has_figures(comparison)) return {};
    const SceneReader reader(settings);
    detail::DiffOptions rules = comparison.rules;
    rules.limit = 1;
    std::vector<std::pair<Frame, std::vector<Entity>>> scenes;
    std::optional<Bounds> bounds;
    for (const Frame frame : sample_frames(tracks, followed_frames(comparison), 2)) {
        FinalStates states(tracks, frame, comparison.guessed_until);
        const std::vector<detail::Value> roots = roots_of(states, tracks);
        if (std::ranges::count_if(roots, [](const detail::Value& root) { return !!root; }) < 2) continue;
        const auto differs = [&](const std::string& path, std::span<const detail::Value> values) {
            std::vector<detail::Value> known;
            for (std::size_t side = 0; side < values.size(); ++side) {
                if (roots[side]) known.push_back(values[side]);
            }
            return !detail::diff_below(known, path, rules).fields.empty();
        };
        std::vector<Entity> entities = find_entities(roots, rules, reader, differs);
        bounds = Bounds::around(entities, bounds);
        if (!entities.empty()) scenes.emplace_back(frame, std::move(entities));
    }
    std::vector<Figure> figures;
    for (auto& [frame, entities] : scenes) figures.push_back(scene_figure(frame, std::move(entities), Canvas(*bounds)));
    return figures;
}

std::vector<Figure> plot_figures(const Tracks& tracks, const Comparison& comparison) {
    if (!has_figures(comparison)) return {};
    // Generators and hashes are the furthest apart of all, and their curves say nothing.
    const auto rank = [](const FieldFinding& field) {
        const double size = field.diff.difference.value_or(-1);
        return std::pair(field.diff.ulps.has_value(), field.diff.ulps || size < 1e6 ? size : -1);
    };
    const FieldFinding& field = *std::ranges::max_element(comparison.fields, {}, rank);
    const FrameRange followed = followed_frames(comparison);
    const std::vector<Frame> frames = sample_frames(tracks, {followed.first - frames_led_up, followed.last}, 120);
    if (rank(field).second < 0 || frames.size() < 3) return {};

    std::vector<Curve> values(tracks.size());
    Curve distances;
    for (const Frame frame : frames) {
        FinalStates states(tracks, frame, comparison.guessed_until);
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (std::size_t track = 0; track < tracks.size(); ++track) {
            const detail::Value root = states.state(track);
            const auto number =
                root ? detail::find_path(root, field.diff.path, comparison.rules).number() : std::nullopt;
            values[track].push_back(number.value_or(NAN));
            if (number) low = std::min(low, *number), high = std::max(high, *number);
        }
        distances.push_back(high > low ? std::log10(high - low) : NAN);
    }
    std::vector<Figure> figures{plot_figure(field.diff.path, frames, values, false),
                                plot_figure("How far apart it is, on a log scale", frames, {distances}, true)};
    std::erase_if(figures, [](const Figure& figure) { return figure.strokes.empty(); });
    return figures;
}

}  // namespace forkpoint::analysis::report
