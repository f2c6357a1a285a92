#pragma once

// The ways by which text from a file reaches the screen. None of them lets it act as markup.

#include <QString>
#include <filesystem>
#include <forkpoint/detail/record.hpp>

namespace forkpoint::gui {

/// One line for a cell or a plain-text label: control characters become visible, and very long text is cut.
QString shown(std::string_view text);

/// As shown(), for a message that may have several lines.
QString shown_lines(std::string_view text);

/// Qt guesses whether a tooltip is HTML, so this makes it HTML that shows `text` literally. Empty stays empty.
QString tooltip_text(const QString& text);

/// Keeps "&" from becoming a shortcut in a menu or on a button.
QString menu_text(QString text);

/// "1 field", "3 fields".
QString counted(std::int64_t count, const QString& noun);

/// "game.cpp:57", with the folders if `whole`.
QString site_text(const detail::Site& site, bool whole = false);

/// "player 1", or what stands for data that all players share.
QString player_text(Player player);

std::filesystem::path to_path(const QString& path);

}  // namespace forkpoint::gui
