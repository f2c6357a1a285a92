#pragma once

#include <QWidget>

#include "samples/maze/match/match.hpp"

class QBoxLayout;
class QLabel;

namespace maze {

class Board;
class LocalMatch;

/// The board, the scores, the latest events and the status line. For a match in one process, also the link's
/// sliders and the opponent's view; for one on the network, who came and went.
class Window : public QWidget {
public:
    /// The match must outlive the window.
    Window(Match& match, const Settings& settings);

    /// Lets this much time pass in the match, and shows the outcome.
    void play(Seconds elapsed);
    /// What stopped the match, or success.
    const forkpoint::Status& failure() const { return failure_; }

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QWidget* make_panel();
    void add_opponent(QBoxLayout& panel, LocalMatch& match);
    QString name_of(forkpoint::Player player) const;
    QString scores_text() const;
    QString events_text() const;
    QString news_text() const;
    void show_status();

    Match& match_;
    int humans_;
    forkpoint::Status failure_;
    std::vector<Board*> boards_;
    QLabel* scores_ = nullptr;
    QLabel* events_ = nullptr;
    QLabel* news_ = nullptr;
    QLabel* status_ = nullptr;
};

}  // namespace maze
