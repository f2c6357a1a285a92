#pragma once

// What the window runs a game for. Each blocks, throws formats::Error, and gives what to do with its result.

#include "inspector/gui/data/workspace.hpp"

namespace forkpoint::gui {

struct GameJob {
    /// On the GUI thread alone, so only for the delivery.
    Workspace& workspace;
    DocumentPtr document;
    analysis::Games games;
    formats::Progress progress;
};

struct GameResult {
    /// A few sentences.
    QString outcome;
    /// Runs on the GUI thread. May be empty.
    Worker::Delivery deliver{};
    /// The checks of `verify`.
    Rows checks{};
    /// A recording that has been written, to be opened if the user wants.
    QString file{};
};

GameResult diagnose_match(const GameJob& job);
/// Adds the replay to the comparison.
GameResult replay_track(const GameJob& job, std::size_t track, formats::ReplayMode mode);
/// The same for one of the verdict's experiments.
GameResult replay_experiment(const GameJob& job, std::size_t experiment);
GameResult find_writers(const GameJob& job, std::size_t track, Frame frame, const std::string& path);
/// `frame` is the one that the pass made.
GameResult replay_discarded(const GameJob& job, PassOfTrack pass, Frame frame);
/// Keeps the runs of a failure in `file`.
GameResult verify_build(const GameJob& job, const QString& file);
GameResult shrink_match(const GameJob& job, const QString& file, bool overwrite);

}  // namespace forkpoint::gui
