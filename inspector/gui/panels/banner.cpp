#include "inspector/gui/panels/banner.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QLabel>
#include <QPainter>
#include <QToolButton>
#include <algorithm>

#include "core/state/outline.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/widgets.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {
namespace {

std::pair<QString, QColor> look_of(Standing standing) {
    switch (standing) {
        case Standing::diverged: return {"≠ Diverged", colours().diverged};
        case Standing::identical: return {"✓ Identical", colours().agrees};
        case Standing::inconclusive: return {"? No difference found", colours().warning};
        case Standing::ends_early: return {"◐ Recording ends early", colours().info};
        case Standing::alone: return {"○ One track", colours().muted};
        case Standing::not_comparable: break;
    }
    return {"? Cannot be compared", colours().warning};
}

QString sentence_of(const Document& document) {
    if (!document.refusal.isEmpty()) return document.refusal;
    QString text = headline_text(document.comparison());
    if (document.desyncs.size() > 1)
        text.prepend(QString("Desync %1 of %2: ").arg(document.desync + 1).arg(document.desyncs.size()));
    for (const TrackFacts& track : document.facts) {
        if (!track.ends_early || document.comparison().diverged) continue;
        text += " " + track.name + (track.summary.complete ? " stops at frame " : " was cut off at frame ") +
                QString::number(track.summary.last_recorded) + ".";
    }
    if (document.desync + 1 < document.desyncs.size()) {
        text += QString(" The next begins at frame %1.").arg(document.desyncs[document.desync + 1].frames.first);
    }
    // What is hidden by a rule, or lies in another match, must never pass for agreement.
    const detail::DiffOptions& rules = document.sources.rules;
    for (const auto& [words, patterns] :
         {std::pair{" Ignoring ", &rules.ignore}, {" Ignoring the order of ", &rules.unordered}}) {
        if (patterns->empty()) continue;
        text += words +
                (patterns->size() == 1 ? shown(patterns->front())
                                       : shown(analysis::counted(std::ssize(*patterns), "pattern"))) +
                ".";
    }
    if (!document.sources.without.empty())
        text += " Without " + shown(analysis::listed(document.sources.without)) + ".";
    if (!document.matches.empty()) {
        const auto diverged =
            std::ranges::count(document.matches, analysis::MatchStatus::diverged, &analysis::MatchResult::status);
        text += QString(" Of the %1 matches in these files, %2 diverged.").arg(document.matches.size()).arg(diverged);
    }
    return text;
}

}  // namespace

Banner::Banner(Workspace& workspace, const QObject& commands)
    : workspace_(workspace),
      standing_(plain_label("standing")),
      sentence_(plain_label("verdict")),
      match_(new QComboBox) {
    QFont larger = font();
    larger.setPointSizeF(larger.pointSizeF() * 1.12);
    larger.setBold(true);
    standing_->setFont(larger);
    standing_->setWordWrap(false);
    standing_->setMinimumWidth(0);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 6, 8, 6);
    layout->addWidget(standing_);
    layout->addSpacing(8);
    layout->addWidget(sentence_, 1);
    layout->addWidget(match_);
    match_->setObjectName("match");
    match_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(match_, &QComboBox::activated, this, [&workspace](int index) {
        Sources sources = workspace.document()->sources;
        sources.match = static_cast<std::size_t>(index);
        workspace.open(sources);
    });
    const auto add_button = [&](const QString& command, const QString& text) {
        QToolButton* button = tool_button(command + "_button", text, {},
                                          [action = commands.findChild<QAction*>(command)] { action->trigger(); });
        layout->addWidget(button);
        return button;
    };
    log_options_ = add_button("open_logs", "Log Options…");
    diagnose_ = add_button("diagnose", "Diagnose");
    show_line_ = add_button("show_line", "Line");
    add_button("show_evidence", "Evidence");
    add_button("copy_verdict", "Copy")->setToolTip("Copy the verdict as Markdown");
    connect(&workspace, &Workspace::verdict_changed, this, &Banner::show_verdict);
}

bool Banner::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && workspace_.document()) recolour();
    return QFrame::event(event);
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), tint(colour_, 0.13));
    painter.fillRect(0, 0, 5, height(), colour_);
}

void Banner::show_verdict() {
    const Document& document = *workspace_.document();
    standing_->setText(look_of(document.standing()).first);
    sentence_->setText(sentence_of(document));
    // A long verdict must leave room for the panels.
    QFont fitting = font();
    if (sentence_->text().size() < 140) fitting.setPointSizeF(standing_->font().pointSizeF());
    sentence_->setFont(fitting);
    const bool is_text = detail::is_of_lines(document.facts.front().info.state_schema);
    diagnose_->setVisible(document.judgement().wants_diagnosis);
    show_line_->setVisible(document.comparison().verdict.location.has_value());
    log_options_->setVisible(is_text);
    list_matches();
    recolour();
}

void Banner::list_matches() {
    const Document& document = *workspace_.document();
    match_->clear();
    for (const analysis::MatchResult& result : document.matches) {
        // In the order of MatchStatus.
        const QString sign = QString("?✓○?≠").at(static_cast<int>(result.status));
        match_->addItem(sign + " Match " + QString::number(match_->count() + 1));
        match_->setItemData(match_->count() - 1, tooltip_text(shown(result.headline)), Qt::ToolTipRole);
    }
    match_->setCurrentIndex(static_cast<int>(document.sources.match.value_or(0)));
    match_->setVisible(!document.matches.empty());
}

void Banner::recolour() {
    colour_ = look_of(workspace_.document()->standing()).second;
    QPalette coloured;
    coloured.setColor(QPalette::WindowText, colour_);
    standing_->setPalette(coloured);
    update();
}

}  // namespace forkpoint::gui
