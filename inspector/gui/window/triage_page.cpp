#include "inspector/gui/window/triage_page.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/panels/widgets.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {
namespace {

constexpr int match_role = Qt::UserRole;
constexpr int details_role = Qt::UserRole + 1;

QString tally_text(const analysis::Tally& tally) {
    QStringList parts;
    for (const auto& [name, count] : std::span(tally).first(std::min<std::size_t>(tally.size(), 4))) {
        parts << shown(analysis::abridged(name, 40)) + QString(" (%1)").arg(count);
    }
    return parts.join(", ") + (tally.size() > 4 ? ", …" : "");
}

QString details_of(const analysis::TriageGroup& group) {
    QStringList lines;
    for (const auto& [label, text] : {std::pair{"", shown(group.example.headline).remove('`')},
                                      {"Usual fix: ", shown(group.example.fix)},
                                      {"Builds: ", tally_text(group.builds)},
                                      {"Platforms: ", tally_text(group.platforms)}}) {
        if (!text.isEmpty()) lines << label + text;
    }
    return lines.join('\n');
}

template <class Parent>
QTreeWidgetItem* add_item(Parent* parent, const QStringList& texts, const QString& details,
                          std::optional<std::size_t> match) {
    auto* item = new QTreeWidgetItem(parent, texts);
    item->setData(0, details_role, details);
    if (match) item->setData(0, match_role, qulonglong{*match});
    return item;
}

}  // namespace

TriagePage::TriagePage()
    : headline_(plain_label("triage_headline")),
      groups_(new QTreeWidget),
      details_(plain_label("triage_details")),
      open_match_(new QPushButton("Open Match")) {
    setObjectName("triage_page");
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.4);
    headline_->setFont(large);
    groups_->setObjectName("triage");
    groups_->setHeaderLabels({"Bug", "Matches", "Where"});
    groups_->setUniformRowHeights(true);
    groups_->setAlternatingRowColors(true);
    groups_->setExpandsOnDoubleClick(false);
    groups_->header()->setStretchLastSection(false);
    groups_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    open_match_->setObjectName("triage_open");
    details_->setAlignment(Qt::AlignTop);
    details_->setMinimumHeight(6 * fontMetrics().height());

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 12, 16, 8);
    layout->addWidget(headline_);
    layout->addWidget(groups_, 1);
    auto* foot = new QHBoxLayout;
    foot->addWidget(details_, 1);
    foot->addWidget(open_match_, 0, Qt::AlignTop);
    layout->addLayout(foot);

    connect(groups_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        details_->setText(item ? item->data(0, details_role).toString() : "");
        open_match_->setEnabled(item && item->data(0, match_role).isValid());
    });
    connect(groups_, &QTreeWidget::itemActivated, this, &TriagePage::choose);
    connect(static_cast<QPushButton*>(open_match_), &QPushButton::clicked, this,
            [this] { choose(groups_->currentItem()); });
}

void TriagePage::open(const QString& folder) {
    reader_.submit([this, folder](const formats::Progress&) {
        return [this, result = std::make_shared<const TriageResult>(read_triage(folder))] {
            result_ = result;
            list();
            Q_EMIT opened();
        };
    });
}

void TriagePage::list() {
    const analysis::Triage& triage = result_->triage;
    const auto name_of = [&](std::size_t match) { return shown(triage.plan.matches[match].name); };
    headline_->setText(shown(analysis::headline_of(triage)) +
                       (triage.healthy > 0 ? QString(" Healthy: %1.").arg(triage.healthy) : ""));
    groups_->clear();
    open_match_->setEnabled(false);
    for (const analysis::TriageGroup& group : triage.groups) {
        const QString details = details_of(group);
        QTreeWidgetItem* bug = add_item(groups_,
                                        {"≠ " + shown(group.example.bug).remove('`'),
                                         QString::number(group.matches.size()), shown(group.example.location)},
                                        details, group.matches.front().first);
        for (const auto& [match, frame] : group.matches)
            add_item(bug, {name_of(match), {}, QString("frame %1").arg(frame)}, details, match);
    }
    if (!triage.undecided.empty()) {
        QTreeWidgetItem* open = add_item(groups_, {"? Undecided", QString::number(triage.undecided.size())},
                                         "These neither diverged nor were shown to be healthy.", {});
        for (const analysis::Undecided& each : triage.undecided)
            add_item(open, {name_of(each.match)}, shown(each.reason), each.match);
    }
    if (const auto& files = triage.plan.unreadable; !files.empty()) {
        QTreeWidgetItem* bad =
            add_item(groups_, {"? " + shown(analysis::counted(std::ssize(files), "unreadable file"))}, {}, {});
        for (const analysis::Unreadable& each : files) add_item(bad, {shown(each.file)}, shown(each.reason), {});
    }
    if (QTreeWidgetItem* first = groups_->topLevelItem(0)) {
        first->setExpanded(first->childCount() <= 12);
        groups_->setCurrentItem(first);
    }
    for (const int column : {1, 2}) groups_->resizeColumnToContents(column);
    groups_->setColumnWidth(2, std::clamp(groups_->columnWidth(2) + 16, 110, std::max(110, window()->width() / 5)));
}

void TriagePage::choose(const QTreeWidgetItem* item) {
    if (const QVariant match = item->data(0, match_role); match.isValid()) Q_EMIT match_chosen(match.toULongLong());
}

}  // namespace forkpoint::gui
