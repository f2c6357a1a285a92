#include "inspector/gui/data/source_excerpt.hpp"

#include <QDir>
#include <QTextStream>

#include "formats/base/error.hpp"
#include "inspector/gui/data/text.hpp"

namespace forkpoint::gui {
namespace {

QString source_inside(const QString& folder, const std::string& file) {
    const auto leads_out = [](const QString& path) {
        return QDir::isAbsolutePath(path) || path.section('/', 0, 0) == "..";
    };
    const formats::Error outside(Code::refused, file + " lies outside the source folder, so it is not opened.");
    // Checked before the disk is touched, as merely looking up a network path has effects.
    const QString relative = QDir::cleanPath(QString::fromStdString(file));
    if (leads_out(relative)) throw formats::Error(outside);
    const QDir root(QDir(folder).canonicalPath());
    const QFileInfo found(QDir(folder).filePath(relative));
    if (!found.isFile()) throw formats::Error(Code::not_found, file + " is not in the source folder.");
    if (leads_out(root.relativeFilePath(found.canonicalFilePath()))) throw formats::Error(outside);
    return found.canonicalFilePath();
}

}  // namespace

SourceExcerpt read_source_excerpt(const QString& folder, const detail::Site& site) {
    QFile file(source_inside(folder, site.file));
    if (!file.open(QIODevice::ReadOnly))
        throw formats::Error(Code::io, site.file + ": " + file.errorString().toStdString());
    constexpr std::int64_t context = 100;
    const std::int64_t wanted = site.line;
    Rows excerpt{{"Line", "Text"}};
    QTextStream stream(&file);
    QString line;
    for (std::int64_t number = 1; number <= wanted + context && stream.readLineInto(&line); ++number) {
        if (number < wanted - context) continue;
        const bool is_site = number == wanted;
        if (is_site) excerpt.focus = static_cast<int>(excerpt.rows.size());
        excerpt.rows.push_back(
            {{{(is_site ? "▸" : " ") + QString::number(number), is_site ? Tone::notable : Tone::muted},
              {shown(line.replace('\t', "    ").toStdString()), is_site ? Tone::notable : Tone::plain}}});
    }
    if (!excerpt.focus) {
        throw formats::Error(Code::not_found, site.file + " has no line " + std::to_string(site.line) +
                                                  ". The folder may hold another version of the game.");
    }
    return {std::move(excerpt), QFileInfo(file).lastModified()};
}

}  // namespace forkpoint::gui
