#include "inspector/gui/panels/evidence_panel.hpp"

#include <QEvent>
#include <QGuiApplication>
#include <algorithm>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/report/blame_tables.hpp"

namespace forkpoint::gui {
namespace {

namespace report = analysis::report;

constexpr std::size_t most_evidence_fields = 12;
constexpr std::size_t most_evidence_rows = 50;
constexpr std::size_t longest_evidence_row = 400;

/// Builds the page from plain text and formats, so nothing is ever parsed as HTML.
class Page {
public:
    Page(QTextDocument* document, std::vector<report::Link>& links) : cursor_(document), links_(links) {}

    /// It appears with the first line under it, so an empty section leaves no trace.
    void heading(const QString& text) { heading_ = text; }

    Page& line() {
        if (!heading_.isEmpty()) {
            QTextCharFormat bold;
            bold.setFontWeight(QFont::Bold);
            start_block(0, 10);
            cursor_.insertText(std::exchange(heading_, {}), bold);
        }
        start_block(12, 3);
        return *this;
    }

    Page& text(const QString& words) {
        cursor_.insertText(words, QTextCharFormat());
        return *this;
    }

    Page& coloured(const QString& words, const QColor& colour, const QFont& font = {}) {
        QTextCharFormat format;
        format.setFont(font);
        format.setForeground(colour);
        cursor_.insertText(words, format);
        return *this;
    }

    Page& label(const QString& words) { return coloured(words + "  ", colours().muted); }

    Page& cell(const report::Cell& content) {
        const auto* frames = std::get_if<FrameRange>(&content.link);
        if (frames && frames->first != frames->last) {
            // The word joiner keeps a range on one line.
            frame(frames->first).text("–\u2060").frame(frames->last);
        } else if (!std::holds_alternative<std::monostate>(content.link)) {
            link(shown(content.text), content.link);
        } else if (content.tone == report::Tone::faint) {
            coloured("(" + shown(content.text) + ")", colours().muted);
        } else {
            text(shown(content.text));
        }
        return content.aside.empty() ? *this : coloured(" (" + shown(content.aside) + ")", colours().muted);
    }

    void facts(const QString& title, const std::vector<report::Fact>& all) {
        heading(title);
        for (const report::Fact& fact : all)
            line().label(shown(fact.label)).cell({fact.text, fact.tone, {}, fact.link});
    }

    /// A line for each row, as a panel is too narrow for a grid. From column `first_named` on, cells follow their
    /// column's name, unless the row has nothing to tell apart.
    void table(const report::Table& content, std::size_t first_named = SIZE_MAX) {
        heading(shown(content.title));
        for (const report::Row& row : content.rows) {
            const report::Cell& first = row.cells.front();
            line();
            if (row.differs) coloured("≠ ", colours().diverged);
            std::holds_alternative<std::monostate>(first.link) ? label(shown(first.text)) : cell(first).text("  ");
            const std::span named = std::span(row.cells).subspan(std::min(first_named, row.cells.size()));
            const bool alike = !row.differs && std::ranges::adjacent_find(named, std::not_equal_to()) == named.end();
            for (std::size_t i = 1; i < row.cells.size() && (i <= first_named || !alike); ++i) {
                if (i > 1) text("   ");
                if (i >= first_named && !alike) coloured(shown(content.header.at(i)) + ":\u00a0", colours().muted);
                cell(row.cells[i]);
            }
        }
        if (!content.note.empty()) line().label(shown(content.note));
    }

    /// A line for each cell that says something, under its row's first.
    void list(const report::Table& content) {
        heading(shown(content.title));
        for (const report::Row& row : content.rows) {
            line().coloured(shown(row.cells.front().text), QGuiApplication::palette().text().color(), code_font());
            for (std::size_t i = 1; i < row.cells.size(); ++i) {
                if (row.cells[i].tone == report::Tone::faint) continue;
                start_block(24, 1);
                label(shown(content.header.at(i))).cell(row.cells[i]);
            }
        }
        if (!content.note.empty()) line().label(shown(content.note));
    }

private:
    Page& link(const QString& words, const report::Link& target) {
        QTextCharFormat format;
        format.setAnchor(true);
        format.setAnchorHref("link:" + QString::number(links_.size()));
        links_.push_back(target);
        format.setForeground(colours().info);
        format.setFontUnderline(true);
        cursor_.insertText(words, format);
        return *this;
    }

    Page& frame(Frame number) { return link(QString::number(number), FrameRange{number, number}); }

    void start_block(int indent, int gap) {
        QTextBlockFormat format;
        format.setLeftMargin(indent);
        format.setTopMargin(gap);
        cursor_.atStart() ? cursor_.setBlockFormat(format) : cursor_.insertBlock(format);
    }

    QTextCursor cursor_;
    std::vector<report::Link>& links_;
    QString heading_;
};

void write_verdict(Page& page, const analysis::Comparison& comparison) {
    const analysis::Verdict& verdict = comparison.verdict;
    page.facts("Verdict", report::verdict_facts(comparison));
    page.list(report::variables_table(comparison, true, most_evidence_rows));
    if (verdict.location) page.table(report::stack_table(*verdict.location, most_evidence_rows));
    page.list(report::variables_table(comparison, false, most_evidence_fields));
    page.heading("Evidence");
    for (const analysis::Finding& finding : verdict.findings) page.line().text(shown(finding.text));
    for (const report::Fact& advice : report::advice_of(comparison)) {
        page.heading(shown(advice.label));
        page.line().text(shown_lines(advice.text));
    }
    if (verdict.wants_game) page.line().label("In this window, Diagnose does what --game does.");
}

void write_details(Page& page, const Document& document) {
    const analysis::Comparison& comparison = document.comparison();
    page.table(report::fields_table(comparison, most_evidence_fields), 1);
    page.table(report::frames_table(comparison, most_evidence_rows));
    page.table(report::fallout_table(comparison, most_evidence_rows, longest_evidence_row));
    page.table(report::schema_table(comparison, report::most_report_rows));
    page.facts("Rules in force", report::rule_facts(document.facts.front().info, document.sources.rules));
    page.table(report::matches_table({document.matches, document.sources.match.value_or(0)}, report::most_report_rows));
    std::vector<std::string> names;
    for (const TrackFacts& track : document.facts) {
        if (!track.replay_of) names.push_back(track.raw_name);
    }
    page.table(report::setup_table(names, comparison.setup), 2);
}

}  // namespace

EvidencePanel::EvidencePanel(Workspace& workspace) : workspace_(workspace) {
    setObjectName("evidence");
    setOpenLinks(false);
    document()->setDocumentMargin(8);
    connect(this, &QTextBrowser::anchorClicked, this, &EvidencePanel::follow);
    connect(&workspace, &Workspace::verdict_changed, this, &EvidencePanel::write);
}

void EvidencePanel::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && workspace_.document()) write();
}

void EvidencePanel::write() {
    clear();
    const Document& open = *workspace_.document();
    links_.clear();
    Page page(document(), links_);
    page.heading("Warnings");
    if (!open.refusal.isEmpty()) page.line().coloured(open.refusal, colours().warning);
    for (const std::string& warning : open.comparison().warnings) {
        page.line().coloured(shown_lines(warning), colours().warning);
    }
    if (open.comparison().diverged) write_verdict(page, open.comparison());
    write_details(page, open);
    moveCursor(QTextCursor::Start);
}

void EvidencePanel::follow(const QUrl& link) {
    const report::Link target = links_.at(link.path().toULongLong());
    if (const auto* frames = std::get_if<FrameRange>(&target)) workspace_.set_frame(frames->first);
    if (const auto* path = std::get_if<std::string>(&target)) {
        workspace_.set_frame(workspace_.document()->comparison().fields_frame.value_or(workspace_.frame()));
        workspace_.reveal(*path);
    }
    if (const auto* line = std::get_if<analysis::Location>(&target)) Q_EMIT workspace_.site_chosen(site_of(*line));
}

}  // namespace forkpoint::gui
