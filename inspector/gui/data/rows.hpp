#pragma once

#include <QStringList>
#include <forkpoint/detail/record.hpp>

namespace forkpoint::gui {

/// How a piece of text stands out. Only `diverged` is red.
enum class Tone : std::uint8_t { plain, muted, heading, notable, good, diverged, first_mismatch };

struct Cell {
    QString text;
    Tone tone = Tone::plain;
    /// The source line that the cell speaks of, or null.
    detail::SitePtr site;
    /// The field that it speaks of, or empty.
    std::string path{};
    /// Which experiment, pass or group it stands for, among those of its table.
    std::optional<std::size_t> item{};
};

struct Row {
    std::vector<Cell> cells;
};

/// A table of ready-made text.
struct Rows {
    QStringList header;
    std::vector<Row> rows;
    /// The row to bring into view.
    std::optional<int> focus;
};

}  // namespace forkpoint::gui
