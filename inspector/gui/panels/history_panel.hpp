#pragma once

#include <QTimer>
#include <QWidget>

#include "inspector/gui/data/field_history.hpp"
#include "inspector/gui/data/worker.hpp"

class QComboBox;
class QLabel;

namespace forkpoint::gui {

class HistoryPlot;
class Workspace;

/// The selected field over time.
class HistoryPanel : public QWidget {
public:
    explicit HistoryPanel(Workspace& workspace);

    void go_to_previous_change();
    void go_to_first_divergence();
    /// Runs those two searches.
    Worker& searcher() { return searcher_; }
    bool busy() const { return delay_.isActive() || reader_.busy() || searcher_.busy(); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    using Search = std::function<std::optional<Frame>(const Document&, const std::string&, const formats::Progress&)>;

    void jump(Search search, const QString& if_none);
    void start_over();
    void follow_frame();
    void show_history();
    void read();

    Workspace& workspace_;
    QLabel* title_;
    QComboBox* span_;
    QComboBox* curves_;
    HistoryPlot* plot_;
    std::optional<FieldHistory> history_;
    /// The frames that were last asked for.
    std::optional<FrameRange> wanted_;
    QTimer delay_;
    Worker reader_;
    Worker searcher_;
};

}  // namespace forkpoint::gui
