#pragma once

#include <QFrame>

class QComboBox;
class QLabel;

namespace forkpoint::gui {

class Workspace;

/// The verdict in one sentence, coloured by what kind of answer it is.
class Banner : public QFrame {
public:
    /// Its buttons trigger the actions that `commands` has as children.
    Banner(Workspace& workspace, const QObject& commands);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void show_verdict();
    void list_matches();
    void recolour();

    Workspace& workspace_;
    QLabel* standing_;
    QLabel* sentence_;
    QComboBox* match_;
    QWidget* diagnose_ = nullptr;
    QWidget* show_line_ = nullptr;
    QWidget* log_options_ = nullptr;
    QColor colour_;
};

}  // namespace forkpoint::gui
