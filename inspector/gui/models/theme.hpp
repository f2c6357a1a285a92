#pragma once

#include <QColor>

#include "inspector/gui/data/rows.hpp"

class QFont;
class QVariant;

namespace forkpoint::gui {

enum class Theme : std::uint8_t { light, dark };

/// Sets the whole application's style and palette.
void apply_theme(Theme theme);
Theme current_theme();

/// The colours that carry meaning, for the current theme.
struct Colours {
    QColor diverged;  ///< Red. For nothing else.
    QColor agrees;
    QColor warning;
    QColor info;
    QColor muted;
    QColor grid;
};
const Colours& colours();

/// Tells tracks apart. Never red.
QColor track_colour(std::size_t track);

/// A wash of `colour` over the background of a view; `strength` is from 0 to 1.
QColor tint(const QColor& colour, double strength);

/// What an item model answers for the colour and font roles of a cell in this tone.
QVariant tone_data(Tone tone, int role);

QFont code_font();

}  // namespace forkpoint::gui
