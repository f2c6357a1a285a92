#include "inspector/gui/window/recent.hpp"

#include <QDir>
#include <QSettings>

#include "inspector/cli/project.hpp"
#include "inspector/gui/data/text.hpp"

namespace forkpoint::gui {

std::vector<Sources> recent_comparisons() {
    std::vector<Sources> recent;
    for (const QVariant& stored : QSettings().value("recent").toList()) {
        const QVariantMap entry = stored.toMap();
        Sources sources{entry["files"].toStringList()};
        cli::Project options;
        for (const auto& [name, values] : entry.asKeyValueRange()) {
            for (const QString& value : values.toStringList())
                options[name.toStdString()].push_back(value.toStdString());
        }
        try {
            cli::apply_project(options, sources.reading, sources.rules);
        } catch (const formats::Error&) {
            continue;  // Someone has edited the settings.
        }
        if (!sources.files.isEmpty()) recent.push_back(std::move(sources));
    }
    return recent;
}

void remember_comparison(Sources sources) {
    constexpr qsizetype most_kept = 8;
    for (QString& file : sources.files) file = QFileInfo(file).absoluteFilePath();
    QVariantMap entry{{"files", sources.files}};
    for (const auto& [name, values] : cli::project_of(sources.reading, sources.rules)) {
        QStringList list;
        for (const std::string& value : values) list << QString::fromStdString(value);
        entry[QString::fromStdString(name)] = list;
    }
    QSettings settings;
    QVariantList recent = settings.value("recent").toList();
    recent.removeIf([&](const QVariant& old) { return old.toMap().value("files").toStringList() == sources.files; });
    recent.prepend(entry);
    settings.setValue("recent", recent.mid(0, most_kept));
}

QString file_names(const Sources& sources) {
    QStringList names;
    for (const QString& file : sources.files) names << shown(QFileInfo(file).fileName().toStdString());
    return names.join(", ");
}

QString comparison_name(const Sources& sources) {
    const QString folder = QDir::toNativeSeparators(QFileInfo(sources.files.front()).path());
    return file_names(sources) + "  in " + shown(folder.toStdString());
}

}  // namespace forkpoint::gui
