#include "inspector/gui/data/source_doubt.hpp"

#include <QFileInfo>
#include <algorithm>

#include "inspector/gui/data/document.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {
namespace {

std::optional<detail::TickRecord> record_at(const Document& document, Frame frame, const detail::Site& site) {
    const auto& guilty =
        document.comparison.stray_tick ? document.comparison.stray_tick : document.comparison.guilty_tick;
    for (const Frame tick : {frame - 1, guilty ? guilty->tick : -1}) {
        for (const formats::Track& track : document.tracks()) {
            const auto read = tick < 0 ? std::nullopt : track.read(tick, {.state = false});
            if (!read) continue;
            for (const detail::Step& step : read->steps) {
                for (const detail::TickRecord& record : step.records) {
                    if (record.site && *record.site == site) return record;
                }
            }
        }
    }
    return std::nullopt;
}

/// The library's own calls, and what games tend to name the functions and macros that they wrap around them.
QStringList words_of_call(const detail::TickRecord& record) {
    QStringList words;
    switch (record.kind) {
        case detail::RecordKind::draw: return {"below", "next", "draw", "rand", "rng", "roll"};
        case detail::RecordKind::query: return {"query", "input"};
        case detail::RecordKind::checkpoint: words = QStringList{"trace", "checkpoint"}; break;
        case detail::RecordKind::event: words = QStringList{"emit", "event"}; break;
        default: words = QStringList{"hint", "trail"};
    }
    return words << '"' + shown(record.name) + '"';
}

/// The code of the statement that the focus lies in: compilers differ in which line of a long call they name.
QString statement_at_focus(const Rows& lines) {
    constexpr int reach = 4;
    const auto code = [&](int row) { return lines.rows[row].cells[1].text.section("//", 0, 0).trimmed(); };
    const auto ends = [&](int row) { return code(row).isEmpty() || QString(";{}").contains(code(row).back()); };
    const int focus = *lines.focus;
    QString text = code(focus);
    if (text.isEmpty()) return text;
    for (int row = focus - 1; row >= std::max(0, focus - reach) && !ends(row); --row) text.prepend(code(row));
    for (int row = focus + 1; row < std::ssize(lines.rows) && row <= focus + reach && !ends(row - 1); ++row) {
        text += code(row);
    }
    return text;
}

/// When the last of the recordings began, or was written if it does not say.
QDateTime time_of_recording(const Document& document) {
    QDateTime latest;
    for (const formats::Track& track : document.tracks_from_files()) {
        if (track.info().origin == detail::Origin::replay) continue;
        const auto started = track.info().environment.find("started");
        QDateTime time;
        // It is given in whole seconds.
        if (started != track.info().environment.end())
            time = QDateTime::fromString(shown(started->second), Qt::ISODate).addSecs(1);
        if (!time.isValid()) time = QFileInfo(track.source()).lastModified();
        if (!latest.isValid() || time > latest) latest = time;
    }
    return latest;
}

}  // namespace

QString source_doubt(const Document& document, Frame frame, const detail::Site& site, const SourceExcerpt& excerpt) {
    const QDateTime recorded = time_of_recording(document);
    const bool is_newer = recorded.isValid() && excerpt.modified > recorded;
    if (const auto record = record_at(document, frame, site)) {
        const QString statement = statement_at_focus(excerpt.lines);
        const auto is_there = [&](const QString& word) { return statement.contains(word, Qt::CaseInsensitive); };
        if (std::ranges::none_of(words_of_call(*record), is_there)) {
            return QString("Line %1 does not look like the %2 that was recorded there. %3")
                .arg(site.line)
                .arg(shown(analysis::name_of(record->kind)), is_newer
                                                                 ? "The file was saved after the recording was made."
                                                                 : "The folder may hold another version of the game.");
        }
    }
    return is_newer ? "This file was saved after the recording was made, so its lines may have moved." : "";
}

}  // namespace forkpoint::gui
