#pragma once

// The ways by which text from a file reaches the screen. None of them lets it act as markup.

#include <QString>
#include <filesystem>
#include <string_view>

namespace forkpoint::analysis {
struct Comparison;
}

namespace forkpoint::gui {

/// One line for a cell or a plain-text label: control characters become visible, and very long text is cut.
QString shown(std::string_view text);

/// As shown(), for a message that may have several lines.
QString shown_lines(std::string_view text);

/// The headline and, on a line of its own, what blame adds. Names are in quotes, not backticks.
QString headline_text(const analysis::Comparison& comparison);

/// Qt guesses whether a tooltip is HTML, so this makes it HTML that shows `text` literally. Empty stays empty.
QString tooltip_text(const QString& text);

/// Keeps "&" from becoming a shortcut in a menu or on a button.
QString menu_text(QString text);

std::filesystem::path to_path(const QString& path);

}  // namespace forkpoint::gui
