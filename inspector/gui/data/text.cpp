#include "inspector/gui/data/text.hpp"

#include <QStringList>

#include "inspector/report/report.hpp"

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

QString tooltip_text(const QString& text) {
    if (text.isEmpty()) return {};
    const QString spacing = text.size() > 400 ? "pre-wrap" : "pre";
    return "<p style='white-space:" + spacing + "'>" + text.toHtmlEscaped() + "</p>";
}

QString menu_text(QString text) {
    return text.replace("&", "&&");
}

QString counted(std::int64_t count, const QString& noun) {
    return QString::number(count) + " " + noun + (count == 1 ? "" : "s");
}

QString site_text(const detail::Site& site, bool whole) {
    const QString file = shown(site.file);
    return (whole ? file : file.section('/', -1)) + ":" + QString::number(site.line);
}

QString player_text(Player player) {
    return player == detail::shared_input ? "shared data" : "player " + QString::number(player);
}

std::filesystem::path to_path(const QString& path) {
    return path.toStdU16String();
}

}  // namespace forkpoint::gui
