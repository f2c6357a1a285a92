#pragma once

#include <QTextBrowser>

#include "inspector/report/document.hpp"

namespace forkpoint::gui {

class Workspace;

/// What the verdict rests on. It draws the reports' facts and tables, with their frames, fields and line as links.
class EvidencePanel : public QTextBrowser {
public:
    explicit EvidencePanel(Workspace& workspace);

protected:
    void changeEvent(QEvent* event) override;

private:
    void write();
    void follow(const QUrl& link);

    Workspace& workspace_;
    /// An anchor holds its index here.
    std::vector<analysis::report::Link> links_;
};

}  // namespace forkpoint::gui
