#include "inspector/gui/window/recent.hpp"

#include <QDir>
#include <QSettings>

#include "inspector/gui/data/text.hpp"

namespace forkpoint::gui {
namespace {

constexpr std::pair<const char*, std::vector<std::string> detail::DiffOptions::*> stored_rules[] = {
    {"ignore", &detail::DiffOptions::ignore},
    {"unordered", &detail::DiffOptions::unordered},
    {"keys", &detail::DiffOptions::keys}};

}  // namespace

std::vector<Sources> recent_comparisons() {
    std::vector<Sources> recent;
    for (const QVariant& stored : QSettings().value("recent").toList()) {
        const QVariantMap entry = stored.toMap();
        Sources sources{entry["files"].toStringList(),
                        {},
                        {entry["frame_path"].toString().toStdString(), entry["state_path"].toString().toStdString()}};
        for (const auto& [name, list] : stored_rules) {
            for (const QString& rule : entry[name].toStringList()) (sources.rules.*list).push_back(rule.toStdString());
        }
        if (!sources.files.isEmpty()) recent.push_back(std::move(sources));
    }
    return recent;
}

void remember_comparison(Sources sources) {
    constexpr qsizetype most_kept = 8;
    for (QString& file : sources.files) file = QFileInfo(file).absoluteFilePath();
    QVariantMap entry{{"files", sources.files},
                      {"frame_path", QString::fromStdString(sources.reading.frame_path)},
                      {"state_path", QString::fromStdString(sources.reading.state_path)}};
    for (const auto& [name, list] : stored_rules) {
        QStringList rules;
        for (const std::string& rule : sources.rules.*list) rules << QString::fromStdString(rule);
        entry[name] = rules;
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
