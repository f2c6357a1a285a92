#include "inspector/gui/window/start_page.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/widgets.hpp"
#include "inspector/gui/window/icons.hpp"
#include "inspector/gui/window/recent.hpp"

namespace forkpoint::gui {
namespace {

void add_recent_list(QBoxLayout* column, Workspace& workspace) {
    const std::vector<Sources> recent = recent_comparisons();
    if (recent.empty()) return;
    auto* list = new QListWidget;
    list->setObjectName("recent");
    list->setTextElideMode(Qt::ElideMiddle);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setSpacing(2);
    for (const Sources& sources : recent) list->addItem(comparison_name(sources));
    list->setFixedHeight((list->sizeHintForRow(0) + 4) * list->count() + 6);
    for (const auto chosen : {&QListWidget::clicked, &QListWidget::activated}) {
        QObject::connect(list, chosen, &workspace,
                         [=, &workspace](const QModelIndex& at) { workspace.open(recent[at.row()]); });
    }
    column->addWidget(plain_label({}, "Recent comparisons"));
    column->addWidget(list);
}

}  // namespace

QWidget* make_start_page(Workspace& workspace, QAction* open, QAction* open_logs) {
    auto* content = new QWidget;
    content->setFixedWidth(560);
    auto* column = new QVBoxLayout(content);
    column->setSpacing(12);

    auto* logo = new QLabel;
    logo->setPixmap(application_icon().pixmap(56));
    QLabel* title = plain_label({}, "Forkpoint Inspector");
    QFont large = title->font();
    large.setPointSizeF(large.pointSizeF() * 2);
    title->setFont(large);
    add_controls(column, {logo, title}, title);
    column->addWidget(plain_label({},
                                  "Open or drop the recordings of one match, a file from each peer. The inspector goes "
                                  "straight to the first frame at which they differ.\n\nIt reads .fprec recordings, "
                                  "and logs and dumps in text or JSON, also in folders and archives. One file is "
                                  "enough if it holds a desync alarm "
                                  "or a failed sync test."));
    auto* button = new QPushButton("Open Recordings…");
    QObject::connect(button, &QPushButton::clicked, open, &QAction::trigger);
    auto* logs = new QPushButton("Open Logs…");
    QObject::connect(logs, &QPushButton::clicked, open_logs, &QAction::trigger);
    add_controls(column, {button, logs});
    add_recent_list(column, workspace);
    column->addWidget(
        plain_label({}, "No recording yet? Let each peer write a .jsonl file, with a line like this for each frame:"));
    QLabel* example = plain_label("example_line", R"({"frame": 0, "state": {"x": 1.5, "hp": 100}})");
    example->setFont(code_font());
    column->addWidget(example);

    auto* page = new QWidget;
    page->setObjectName("start_page");
    auto* centred = new QGridLayout(page);
    centred->addWidget(content, 1, 1);
    centred->setRowStretch(0, 2);
    centred->setRowStretch(2, 3);
    for (const int side : {0, 2}) centred->setColumnStretch(side, 1);
    return page;
}

}  // namespace forkpoint::gui
