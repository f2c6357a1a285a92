#pragma once

#include <QTemporaryDir>
#include <QWidget>

#include "inspector/gui/data/game_jobs.hpp"

class QLabel;

namespace forkpoint::gui {

class GameForm;
class RowsView;

/// Runs the game, for its own buttons and for the other panels, and says what came of it.
class ReplayPanel : public QWidget {
    Q_OBJECT

public:
    explicit ReplayPanel(Workspace& workspace);

    GameForm& form() { return *form_; }
    void diagnose();
    void verify();
    /// Asks for the file to write.
    void shrink();
    Worker& runner() { return runner_; }

Q_SIGNALS:
    /// It has something to say that no other panel shows.
    void wants_attention();

private:
    QWidget* make_buttons();
    void run(std::function<GameResult(const GameJob&)> job);
    void show_result(const GameResult& result);

    Workspace& workspace_;
    GameForm* form_;
    QLabel* outcome_;
    QWidget* open_;
    RowsView* checks_;
    /// What `open_` opens.
    QString written_;
    /// For the runs that fail `verify`.
    QTemporaryDir failures_;
    int verifications_ = 0;
    Worker runner_;
};

}  // namespace forkpoint::gui
