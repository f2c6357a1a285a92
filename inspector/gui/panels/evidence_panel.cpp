#include "inspector/gui/panels/evidence_panel.hpp"

#include <QEvent>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/report/document.hpp"

namespace forkpoint::gui {
namespace {

/// Builds the page from plain text and formats, so nothing is ever parsed as HTML.
class Page {
public:
    explicit Page(QTextDocument* document) : cursor_(document) {}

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

    Page& link(const QString& words, const QString& target) {
        QTextCharFormat format;
        format.setAnchor(true);
        format.setAnchorHref(target);
        format.setForeground(colours().info);
        format.setFontUnderline(true);
        cursor_.insertText(words, format);
        return *this;
    }

    Page& frame(Frame number) { return link(QString::number(number), "frame:" + QString::number(number)); }

private:
    void start_block(int indent, int gap) {
        QTextBlockFormat format;
        format.setLeftMargin(indent);
        format.setTopMargin(gap);
        cursor_.atStart() ? cursor_.setBlockFormat(format) : cursor_.insertBlock(format);
    }

    QTextCursor cursor_;
    QString heading_;
};

QString joined(const std::vector<std::string>& names) {
    QStringList list;
    for (const std::string& name : names) list << shown(name);
    return list.join(", ");
}

void write_verdict(Page& page, const analysis::Comparison& comparison, bool can_replay) {
    const analysis::Verdict& verdict = comparison.verdict;
    page.heading("Verdict");
    page.line().label("Symptom").text(shown(name_of(verdict.symptom)));
    page.line().label("Cause").text(shown(name_of(verdict.cause)));
    if (!verdict.suspects.empty()) page.line().label("Suspects").text(joined(verdict.suspects));
    if (!verdict.outliers.empty()) {
        page.line().label("Outliers").text(joined(verdict.outliers) + " (being outvoted proves nothing)");
    }
    if (verdict.location) page.line().label("Line").link(site_text(site_of(*verdict.location), true), "line:");
    page.heading("Evidence");
    for (const std::string& sentence : evidence_of(verdict)) page.line().text(shown(sentence));
    page.heading("Next step");
    if (!verdict.next_step.empty()) page.line().text(shown_lines(verdict.next_step));
    if (can_replay && verdict.next_step.find("--game") != std::string::npos && verdict.experiments.empty()) {
        page.line().label("In this window, Diagnose does what --game does.");
    }
    page.heading("Usual fix");
    if (verdict.cause != analysis::Cause::undetermined) page.line().text(shown(usual_fix(comparison)));
    page.heading("Experiments");
    for (const analysis::Experiment& experiment : verdict.experiments) {
        page.line().label(shown(experiment.track + ", " + experiment.name)).text(shown(experiment.outcome));
        if (!experiment.command.empty()) page.line().coloured(shown(experiment.command), colours().muted, code_font());
    }
}

void write_fields(Page& page, const analysis::Comparison& comparison) {
    constexpr std::size_t most_listed = 12;
    const auto& fields = comparison.fields;
    page.heading("The first fields to differ");
    for (std::size_t i = 0; i < std::min(fields.size(), most_listed); ++i) {
        page.line().link(shown(fields[i].diff.path), "field:" + QString::number(i));
    }
    if (fields.size() > most_listed) page.line().text(QString("and %1 more").arg(fields.size() - most_listed));
}

void write_frames(Page& page, const analysis::Comparison& comparison) {
    constexpr std::size_t most_listed = 50;
    page.heading("Frames");
    const auto milestone = [&](const QString& name, std::optional<Frame> frame) {
        if (frame) page.line().label(name).frame(*frame);
    };
    milestone("Last equal", comparison.last_equal_frame);
    milestone(comparison.exact ? "First diverging" : "First known to diverge", comparison.first_diverging_frame);
    milestone("The game's checksums first differ", comparison.first_checksum_mismatch);
    if (comparison.other_bytes) milestone("Bytes outside the layout first differ", comparison.other_bytes->frame);
    const auto in_tick = [&](const QString& name, Frame tick) {
        page.line().label(name).link("tick " + QString::number(tick), "frame:" + QString::number(tick + 1));
    };
    if (comparison.first_event_mismatch) in_tick("Events first differ", *comparison.first_event_mismatch);
    if (comparison.checkpoint_mismatch) in_tick("Checkpoints first differ", comparison.checkpoint_mismatch->tick);
    if (comparison.stray_tick) in_tick("The stray draw", comparison.stray_tick->tick);
    for (const auto& [name, ranges] :
         {std::pair{"Diverged", &comparison.diverged_ranges}, std::pair{"Compared", &comparison.compared}}) {
        if (!ranges->empty()) page.line().label(name);
        for (const FrameRange& range : std::span(*ranges).first(std::min(ranges->size(), most_listed))) {
            page.frame(range.first);
            // The word joiner keeps a range on one line.
            if (range.last != range.first) page.text("–\u2060").frame(range.last);
            page.text("   ");
        }
        if (ranges->size() > most_listed) page.text(QString("and %1 more").arg(ranges->size() - most_listed));
    }
    page.heading("Fallout: the fields that followed");
    const std::span fallout(comparison.fallout);
    for (const analysis::Fallout& field : fallout.first(std::min(fallout.size(), most_listed))) {
        page.line().frame(field.frame).text("  " + shown(field.path) + (field.widespread ? ", in many places" : ""));
    }
    if (fallout.size() > most_listed) page.line().text(QString("and %1 more").arg(fallout.size() - most_listed));
}

void write_setup(Page& page, const Document& document) {
    page.heading("Fields that only some tracks have");
    for (const FieldDiff& field : document.comparison.schema_only) page.line().text(shown(field.path));
    page.heading("Rules in force");
    for (const analysis::report::Fact& rule : analysis::report::rule_facts(document.sources.rules)) {
        page.line().label(shown(rule.label)).text(shown(rule.text));
    }
    page.heading("Matches in these files");
    for (std::size_t i = 0; i < document.matches.size(); ++i) {
        page.line().label(QString::number(i + 1)).text(shown(document.matches[i].headline));
    }
    page.heading("Setup");
    for (const analysis::SetupRow& row : document.comparison.setup) {
        QStringList values;
        for (std::size_t i = 0; i < row.values.size() && (row.differs || i == 0); ++i) {
            const bool is_named = row.differs && i < document.facts.size();
            values << (is_named ? document.facts[i].name + ": " : "") + shown(row.values[i].value_or("none"));
        }
        page.line().label(shown(row.name));
        if (row.differs && row.part == analysis::SetupPart::must_match) {
            page.coloured("≠ " + values.join(",  "), colours().diverged);
        } else {
            page.text(values.join(",  "));
        }
    }
}

}  // namespace

EvidencePanel::EvidencePanel(Workspace& workspace) : workspace_(workspace) {
    setObjectName("evidence");
    setOpenLinks(false);
    document()->setDocumentMargin(8);
    connect(this, &QTextBrowser::anchorClicked, this, &EvidencePanel::follow);
    connect(&workspace, &Workspace::document_changed, this, &EvidencePanel::write);
}

void EvidencePanel::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && workspace_.document()) write();
}

void EvidencePanel::write() {
    clear();
    const Document& open = *workspace_.document();
    Page page(document());
    page.heading("Warnings");
    if (!open.refusal.isEmpty()) page.line().coloured(open.refusal, colours().warning);
    for (const std::string& warning : open.comparison.warnings) {
        page.line().coloured(shown_lines(warning), colours().warning);
    }
    if (open.comparison.diverged) {
        write_verdict(page, open.comparison, open.facts[0].info.origin != detail::Origin::imported);
    }
    write_fields(page, open.comparison);
    write_frames(page, open.comparison);
    write_setup(page, open);
    moveCursor(QTextCursor::Start);
}

void EvidencePanel::follow(const QUrl& link) {
    if (link.scheme() == "frame") workspace_.set_frame(link.path().toLongLong());
    if (link.scheme() == "field") {
        const analysis::Comparison& comparison = workspace_.document()->comparison;
        workspace_.set_frame(comparison.fields_frame.value_or(workspace_.frame()));
        workspace_.reveal(comparison.fields.at(link.path().toULongLong()).diff.path);
    }
    if (link.scheme() == "line")
        Q_EMIT workspace_.site_chosen(site_of(*workspace_.document()->comparison.verdict.location));
}

}  // namespace forkpoint::gui
