#pragma once

#include <QTimer>
#include <QWidget>

#include "inspector/gui/data/differences.hpp"
#include "inspector/gui/data/worker.hpp"

class QBoxLayout;

namespace forkpoint::gui {

class RowsView;
class SteadyLabel;
class Workspace;

/// All that differs in the current frame, by size or by first appearance.
class DifferencesPanel : public QWidget {
public:
    explicit DifferencesPanel(Workspace& workspace);

    bool busy() const { return delay_.isActive() || reader_.busy(); }

protected:
    void showEvent(QShowEvent* /*event*/) override { read(); }

private:
    void add_filters(QBoxLayout* layout);
    void read();
    void show_list(const Differences& differences);

    Workspace& workspace_;
    RowsView* table_;
    SteadyLabel* summary_;
    DifferenceOptions options_;
    std::vector<std::string> groups_;
    /// The frame that is listed. Selecting a field gives a new view of the same.
    std::optional<Frame> listed_;
    QTimer delay_;
    Worker reader_;
};

}  // namespace forkpoint::gui
