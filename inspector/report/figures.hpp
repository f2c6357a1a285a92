#pragma once

// The HTML report's pictures of the game, as paths for SVG.

#include "inspector/model/comparison.hpp"
#include "inspector/views/scene_reader.hpp"

namespace forkpoint::analysis::report {

struct Stroke {
    /// Its classes in the page's style.
    std::string kind;
    std::string path;
};

/// Text beside a picture. `at` is a percentage of its width or its height.
struct Label {
    double at = 0;
    std::string text;
};

struct Figure {
    std::string caption;
    /// In the units of the strokes, in which the width is `figure_width`.
    double height = 0;
    std::vector<Stroke> strokes{};
    /// A plot has these, and is stretched to the page. A scene keeps its shape.
    std::vector<Label> left{};
    std::vector<Label> below{};
};
inline constexpr double figure_width = 1000;

/// The class that gives a stroke the colour of its track.
std::string side_class(std::size_t side);

/// The scene at the divergence and some seconds later. Empty if nothing has a position.
std::vector<Figure> scene_figures(const Tracks& tracks, const Comparison& comparison, const SceneSettings& settings);

/// The number that is furthest apart at the divergence: its values, and their distance. Empty if there is none.
std::vector<Figure> plot_figures(const Tracks& tracks, const Comparison& comparison);

}  // namespace forkpoint::analysis::report
