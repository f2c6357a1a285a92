#include "samples/maze/window/run_window.hpp"

#include <QApplication>
#include <QElapsedTimer>
#include <QScreen>
#include <QTimer>

#include "samples/maze/match/terminal.hpp"
#include "samples/maze/window/window.hpp"

namespace maze {

forkpoint::Status can_open_window() {
#ifdef Q_OS_LINUX
    // Qt would abort.
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        return {forkpoint::Code::unsupported, "there is no display; use --headless"};
    }
#endif
    return {};
}

forkpoint::Status run_window(Match& match, const Settings& settings) {
    std::string name = game_name;
    std::array<char*, 2> arguments{name.data(), nullptr};
    int count = 1;
    const QApplication application(count, arguments.data());
    QApplication::setStyle("Fusion");

    Window window(match, settings);
    window.show();
    catch_interrupts();

    // The render loop. Its rate has nothing to do with the tick rate.
    QElapsedTimer clock;
    clock.start();
    std::chrono::nanoseconds updated{0};
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    QObject::connect(&timer, &QTimer::timeout, [&] {
        const std::chrono::nanoseconds now(clock.nsecsElapsed());
        window.play(now - std::exchange(updated, now));
        if (interrupted()) window.close();
    });
    timer.start(static_cast<int>(1000 / std::max(window.screen()->refreshRate(), 30.0)));
    QApplication::exec();
    return window.failure();
}

}  // namespace maze
