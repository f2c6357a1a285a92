#include "inspector/gui/data/text.hpp"

#include <QStringList>

#include "inspector/report/blame_tables.hpp"

namespace forkpoint::gui {

QString shown(std::string_view text) {
    constexpr std::size_t longest = 2000;
    const QString line = QString::fromStdString(analysis::printable(text.substr(0, longest)));
    return text.size() > longest ? line + "…" : line;
}

QString shown_lines(std::string_view text) {
    QStringList lines;
    for (const QByteArray& line : QByteArray(text.data(), std::ssize(text)).split('\n')) {
        lines << shown(line.toStdString());
    }
    return lines.join('\n');
}

QString headline_text(const analysis::Comparison& comparison) {
    QStringList lines;
    for (const std::string& line : analysis::report::headline_lines(comparison)) {
        lines.emplace_back();
        for (const analysis::report::Cell& span : analysis::report::spans_of(line, comparison.verdict)) {
            lines.back() += span.tone == analysis::report::Tone::code ? "‘" + shown(span.text) + "’" : shown(span.text);
        }
    }
    return lines.join('\n');
}

QString tooltip_text(const QString& text) {
    if (text.isEmpty()) return {};
    const QString spacing = text.size() > 400 ? "pre-wrap" : "pre";
    return "<p style='white-space:" + spacing + "'>" + text.toHtmlEscaped() + "</p>";
}

QString menu_text(QString text) {
    return text.replace("&", "&&");
}

std::filesystem::path to_path(const QString& path) {
    return path.toStdU16String();
}

}  // namespace forkpoint::gui
