#pragma once

#include <QTextBrowser>

namespace forkpoint::gui {

class Workspace;

/// What the verdict rests on. Frames and the source line are links.
class EvidencePanel : public QTextBrowser {
public:
    explicit EvidencePanel(Workspace& workspace);

protected:
    void changeEvent(QEvent* event) override;

private:
    void write();
    void follow(const QUrl& link);

    Workspace& workspace_;
};

}  // namespace forkpoint::gui
