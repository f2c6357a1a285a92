#include "inspector/gui/data/source_excerpt.hpp"

#include <QDir>

#include "inspector/gui/data/document.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/report/source.hpp"

namespace forkpoint::gui {

SourceView view_source(const Document& document, Frame frame, const QString& folder, const detail::Site& site,
                       const std::vector<Cell>& remarks) {
    constexpr std::uint32_t reach = 100;
    const analysis::SourceExcerpt excerpt = analysis::read_source_excerpt(to_path(folder), site, reach);
    Rows lines{{"Line", "Text"}};
    std::uint32_t number = excerpt.first_line;
    for (const std::string& line : excerpt.lines) {
        const bool is_site = number == site.line;
        if (is_site) lines.focus = static_cast<int>(lines.rows.size());
        lines.rows.push_back(
            {{{(is_site ? "▸" : " ") + QString::number(number++), is_site ? Tone::notable : Tone::muted},
              {shown(line), is_site ? Tone::notable : Tone::plain}}});
        const QString indent(static_cast<qsizetype>(std::min<std::size_t>(line.find_first_not_of(' '), 4)), ' ');
        for (const Cell& remark : remarks) {
            if (!remark.site || *remark.site != detail::Site{site.file, number - 1}) continue;
            lines.rows.push_back({{{}, {indent + "↳ " + remark.text, remark.tone}}});
        }
    }
    return {std::move(lines),
            shown(analysis::source_doubt(
                excerpt, {document.tracks(), document.comparison(), document.judgement().games, frame - 1})),
            QDir(folder).absoluteFilePath(QString::fromStdString(excerpt.file))};
}

}  // namespace forkpoint::gui
