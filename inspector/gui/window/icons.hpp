#pragma once

#include <QIcon>

namespace forkpoint::gui {

enum class Symbol : std::uint8_t { play, pause, step_back, step_forward, previous_difference, next_difference };

/// Drawn in the colours of the current theme.
QIcon icon_of(Symbol symbol);

/// The picture of forkpoint-inspector.svg, drawn here because reading SVG would take another Qt module.
QIcon application_icon();

}  // namespace forkpoint::gui
