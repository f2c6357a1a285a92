#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QSettings>
#include <cstdio>

#include "formats/base/output_file.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/window/main_window.hpp"

namespace {

using namespace forkpoint;

constexpr int exit_trouble = 2;

int refuse(const QString& message) {
    std::fprintf(stderr, "forkpoint-inspector: %s\n", qUtf8Printable(gui::shown(message.toStdString())));
    return exit_trouble;
}

void describe_arguments(QCommandLineParser& parser) {
    parser.setApplicationDescription(
        "Shows where the recordings of one match diverge, and why.\n\n"
        "Example:\n  forkpoint-inspector A.fprec B.fprec --source ~/my-game");
    parser.addPositionalArgument("files", "Recordings, JSON Lines logs or JSON state dumps.", "[FILE...]");
    parser.addOptions({
        {QStringList{"h", "help"}, "Print this help."},
        {"version", "Print the version."},
        {"frame", "Open on this frame, not on the divergence.", "N"},
        {"match", "Open this one of the matches that a log holds, not the first that diverges.", "N"},
        {"source", "The root of the game's source, to show lines in context.", "DIR"},
        {"game", "The game's program and arguments, for Replay and Diagnose.", "COMMAND"},
        {"ignore", "Leave out these fields; * is the only wildcard. May be repeated.", "PATH"},
        {"unordered", "A list whose order means nothing. May be repeated.", "PATH"},
        {"key", "A member to match elements by. May be repeated.", "NAME"},
        {"frame-path", "Where a line of JSON Lines has its frame number.", "PATH", "frame"},
        {"state-path", "Where a line of JSON Lines has its state.", "PATH", "state"},
        {"theme", "light or dark, for this run.", "NAME"},
    });
}

/// Answers what needs no window. Returns the exit code if that is all there is to do.
std::optional<int> read_arguments(QCommandLineParser& parser, int argc, char** argv) {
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
    if (parser.isSet("match") && parser.value("match").toULongLong() == 0) {
        return refuse("--match takes a number from 1, not \"" + parser.value("match") + "\"");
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

gui::Sources sources_of(const QCommandLineParser& parser) {
    const auto all = [&](const QString& option) {
        std::vector<std::string> values;
        for (const QString& value : parser.values(option)) values.push_back(value.toStdString());
        return values;
    };
    return {parser.positionalArguments(),
            {all("ignore"), all("unordered"), all("key")},
            {parser.value("frame-path").toStdString(), parser.value("state-path").toStdString()},
            parser.isSet("match") ? std::optional<std::size_t>(parser.value("match").toULongLong() - 1) : std::nullopt};
}

}  // namespace

int main(int argc, char** argv) {
    formats::survive_file_size_limit();
    QCommandLineParser parser;
    describe_arguments(parser);
    if (const auto exit_code = read_arguments(parser, argc, argv)) return *exit_code;

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("Forkpoint");
    QApplication::setApplicationName("inspector");
    QApplication::setDesktopFileName("forkpoint-inspector");
    const QString theme = parser.isSet("theme") ? parser.value("theme") : QSettings().value("theme").toString();
    gui::apply_theme(theme.isEmpty() ? gui::current_theme() : theme == "dark" ? gui::Theme::dark : gui::Theme::light);

    gui::MainWindow window;
    if (parser.isSet("source")) window.set_source_folder(parser.value("source"));
    if (parser.isSet("game")) window.set_game(parser.value("game"));
    if (!parser.positionalArguments().isEmpty()) {
        const auto frame =
            parser.isSet("frame") ? std::optional<Frame>(parser.value("frame").toLongLong()) : std::nullopt;
        window.workspace().open(sources_of(parser), frame);
    }
    window.show();
    return QApplication::exec();
}
