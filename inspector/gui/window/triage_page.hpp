#pragma once

#include <QWidget>

#include "inspector/gui/data/triage_result.hpp"
#include "inspector/gui/data/worker.hpp"

class QLabel;
class QTreeWidget;
class QTreeWidgetItem;

namespace forkpoint::gui {

/// What `forkpoint triage` has found: the bugs, each with its matches.
class TriagePage : public QWidget {
    Q_OBJECT

public:
    TriagePage();

    void open(const QString& folder);
    /// Null until one has been read.
    const TriageResult* result() const { return result_.get(); }
    Worker& reader() { return reader_; }

Q_SIGNALS:
    void opened();
    /// A place in the plan.
    void match_chosen(std::size_t match);

private:
    void list();
    void choose(const QTreeWidgetItem* item);

    QLabel* headline_;
    QTreeWidget* groups_;
    QLabel* details_;
    QWidget* open_match_;
    std::shared_ptr<const TriageResult> result_;
    Worker reader_;
};

}  // namespace forkpoint::gui
