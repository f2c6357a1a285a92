#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QSettings>
#include <cstdio>

#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "inspector/cli/project.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/window/main_window.hpp"
#include "inspector/intake/builds.hpp"

namespace {

using namespace forkpoint;

constexpr int exit_trouble = 2;

int refuse(const QString& message) {
    std::fprintf(stderr, "forkpoint-inspector: %s\n", qUtf8Printable(gui::shown(message.toStdString())));
    return exit_trouble;
}

/// The options that `forkpoint` takes too. They store into `sources`, with the match counted from 1.
cli::Options shared_options(gui::Sources& sources, analysis::SceneSettings& scene) {
    return cli::joined(
        {{cli::match_option(sources.match,
                            "Open this one of the matches that a log holds, not the first that diverges."),
          cli::from_option(sources.from)},
         cli::rule_options(sources.rules),
         cli::log_options(sources.reading),
         cli::naming_options(sources.games.naming),
         cli::scene_options(scene)});
}

QString name_without_dashes(const cli::Option& option) {
    return QString::fromStdString(option.name.substr(2));
}

void describe_arguments(QCommandLineParser& parser, const cli::Options& shared) {
    parser.setApplicationDescription(
        "Shows where the recordings of one match diverge, and why.\n\n"
        "Example:\n  forkpoint-inspector A.fprec B.fprec --source ~/my-game");
    parser.addPositionalArgument(
        "files",
        "Recordings, logs or dumps; folders or archives of those; or the folder that `forkpoint triage` wrote.",
        "[FILE...]");
    parser.addOptions({
        {QStringList{"h", "help"}, "Print this help."},
        {"version", "Print the version."},
        {"frame", "Open on this frame, not on the divergence.", "N"},
        {"source", "The root of the game's source, to show lines in context.", "DIR"},
        {"game", "The game's program and arguments, for Replay and Diagnose.", "COMMAND"},
        {"builds", "Find each track's program below this folder, by its build id.", "DIR"},
        {"theme", "light or dark, for this run.", "NAME"},
    });
    for (const cli::Option& option : shared) {
        parser.addOption({name_without_dashes(option), QString::fromStdString(option.help),
                          QString::fromStdString(option.value_name)});
    }
}

/// Answers what needs no window. Returns the exit code if that is all there is to do.
std::optional<int> read_arguments(QCommandLineParser& parser, cli::ProjectChoice& project, gui::Sources& sources,
                                  analysis::SceneSettings& scene, int argc, char** argv) {
    const cli::Options shared = project.declare(shared_options(sources, scene));
    describe_arguments(parser, shared);
    const QCoreApplication without_display(argc, argv);
    if (!parser.parse(QCoreApplication::arguments())) return refuse(parser.errorText() + " See --help.");
    if (parser.isSet("help") || parser.isSet("version")) {
        const QString text =
            parser.isSet("help") ? parser.helpText() : "forkpoint-inspector " + gui::shown(version()) + "\n";
        std::fputs(qUtf8Printable(text), stdout);
        return 0;
    }
    bool is_number = true;
    if (parser.isSet("frame")) parser.value("frame").toLongLong(&is_number);
    if (!is_number) return refuse("--frame takes a frame number, not \"" + parser.value("frame") + "\"");
    try {
        for (const cli::Option& option : shared) {
            if (option.arity == cli::Arity::none && parser.isSet(name_without_dashes(option))) option.store({});
            if (option.arity == cli::Arity::none) continue;
            for (const QString& value : parser.values(name_without_dashes(option))) option.store(value.toStdString());
        }
        project.settle(shared_options(sources, scene));
    } catch (const formats::Error& error) {
        return refuse(error.what());
    }
    if (parser.isSet("theme") && parser.value("theme") != "light" && parser.value("theme") != "dark") {
        return refuse("--theme takes light or dark, not \"" + parser.value("theme") + "\"");
    }
    if (parser.isSet("source") && !QFileInfo(parser.value("source")).isDir()) {
        return refuse("--source takes a folder, and " + parser.value("source") + " is none");
    }
#ifdef Q_OS_LINUX
    // Qt would abort, with a message about plug-ins.
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        return refuse("there is no display; `forkpoint diff` and `forkpoint report` work without one");
    }
#endif
    return std::nullopt;
}

}  // namespace

int main(int argc, char** argv) {
    formats::survive_file_size_limit();
    QCommandLineParser parser;
    gui::Sources sources;
    analysis::SceneSettings scene;
    cli::ProjectChoice project;
    if (const auto exit_code = read_arguments(parser, project, sources, scene, argc, argv)) return *exit_code;
    std::optional<analysis::Builds>& builds = sources.games.builds;
    if (parser.isSet("game")) sources.games.commands = {parser.value("game").toStdString()};
    try {
        if (parser.isSet("builds")) builds.emplace(formats::path_from_text(parser.value("builds").toStdString()));
    } catch (const formats::Error& error) {
        return refuse(error.what());
    }
    sources.files = parser.positionalArguments();
    if (sources.match) --*sources.match;

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("Forkpoint");
    QApplication::setApplicationName("inspector");
    QApplication::setDesktopFileName("forkpoint-inspector");
    const QString theme = parser.isSet("theme") ? parser.value("theme") : QSettings().value("theme").toString();
    gui::apply_theme(theme.isEmpty() ? gui::current_theme() : theme == "dark" ? gui::Theme::dark : gui::Theme::light);

    gui::MainWindow window;
    window.set_defaults(sources, QString::fromStdString(formats::path_text(project.file())));
    window.workspace().set_scene_settings(scene);
    if (parser.isSet("source")) window.set_source_folder(parser.value("source"));
    if (parser.isSet("game")) window.set_game(parser.value("game"));
    if (builds) window.set_builds(*builds);
    if (!parser.positionalArguments().isEmpty()) {
        const auto frame =
            parser.isSet("frame") ? std::optional<Frame>(parser.value("frame").toLongLong()) : std::nullopt;
        window.open(sources, frame);
    }
    window.show();
    return QApplication::exec();
}
