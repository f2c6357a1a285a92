#pragma once

// What the Open dialog shows of logs before they are opened.

#include "inspector/gui/data/document.hpp"

namespace forkpoint::gui {

struct TrackPreview {
    /// The track's name, how many frames it has, and which.
    QStringList summary;
    /// For its first frames: the number, the size, and how the state begins.
    QList<QStringList> frames;
};

struct Preview {
    std::vector<TrackPreview> tracks;
    /// The headline, or why there is none.
    QString result;
    QStringList warnings;
    bool can_open = false;
    /// As in TextFacts.
    std::vector<std::pair<std::string, std::string>> suggestions;
};

/// Blocks. Throws formats::Error only to cancel.
Preview preview_of(const Sources& sources, const formats::Progress& progress);

}  // namespace forkpoint::gui
