// For the benchmark: opens the real window on the given files and prints lines of "name milliseconds".
// Each time runs from the request until the panels have been painted with the frame that was asked for.

#include <QApplication>
#include <QDockWidget>
#include <QElapsedTimer>
#include <QSettings>
#include <QTemporaryDir>
#include <QThread>
#include <QToolButton>
#include <algorithm>
#include <cstdio>
#include <forkpoint/xorshift.hpp>

#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/window/main_window.hpp"

namespace {

using namespace forkpoint;

constexpr int samples = 101;

/// Times each event that the window's thread handles. While it is at one, the window is blocked.
class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        if (QThread::currentThread() != thread()) return QApplication::notify(receiver, event);
        QElapsedTimer timer;
        timer.start();
        const bool handled = QApplication::notify(receiver, event);
        longest = std::max(longest, static_cast<double>(timer.nsecsElapsed()) / 1e6);
        return handled;
    }

    double longest = 0;
};

class Stopwatch {
public:
    explicit Stopwatch(gui::Workspace& workspace) : workspace_(workspace) {
        for (const auto trouble : {&gui::Workspace::failed, &gui::Workspace::remarked}) {
            QObject::connect(&workspace, trouble, &context_, [this](const QString& message) { failure_ = message; });
        }
    }

    double until_shown(const std::function<void()>& request) {
        QElapsedTimer timer;
        timer.start();
        request();
        while (!workspace_.settled()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        if (!failure_.isEmpty()) throw std::runtime_error(failure_.toStdString());
        // The first round lays the panels out and the second paints them.
        for (int round = 0; round < 2; ++round) QCoreApplication::processEvents();
        return static_cast<double>(timer.nsecsElapsed()) / 1e6;
    }

    /// Starts at `from`, which is not timed, and goes to each frame that `next` gives.
    double median(Frame from, const std::function<Frame()>& next) {
        until_shown([&] { workspace_.set_frame(from); });
        std::vector<double> times(samples);
        for (double& time : times) time = until_shown([&] { workspace_.set_frame(next()); });
        std::nth_element(times.begin(), times.begin() + samples / 2, times.end());
        return times[samples / 2];
    }

private:
    gui::Workspace& workspace_;
    QObject context_;
    QString failure_;
};

void measure(TimedApplication& application, const QStringList& files) {
    const auto print = [](const char* name, double milliseconds) { std::printf("%s %.3f\n", name, milliseconds); };
    gui::MainWindow window;
    window.resize(1920, 1080);
    gui::Workspace& workspace = window.workspace();
    Stopwatch stopwatch(workspace);
    print("open-on-divergence", stopwatch.until_shown([&] {
        workspace.open({files});
        window.show();
    }));
    const gui::FrameRange extent = workspace.document()->extent;
    const Frame divergence = workspace.frame();
    if (!workspace.document()->comparison().diverged || divergence < extent.first + samples ||
        divergence > extent.last - samples) {
        throw std::runtime_error("the files must diverge at least " + std::to_string(samples) +
                                 " frames from both ends");
    }
    application.longest = 0;
    print("median-step", stopwatch.median(divergence, [&] { return workspace.frame() + 1; }));
    print("median-step-back", stopwatch.median(divergence, [&] { return workspace.frame() - 1; }));
    XorShift random(1);
    print("median-seek", stopwatch.median(divergence, [&] {
        return extent.first + static_cast<Frame>(random.below(extent.last - extent.first + 1));
    }));
    print("median-step-when-all-differs",
          stopwatch.median(extent.last - samples - 20, [&] { return workspace.frame() + 1; }));
    const Frame late = extent.last - (extent.last - divergence) / 2;
    print("median-seek-when-all-differs",
          stopwatch.median(late, [&] { return late + static_cast<Frame>(random.below(extent.last - late)); }));

    // The panels that work in the background, each until it has finished.
    window.findChild<QToolButton*>("scene_trails")->click();
    for (const char* title : {"Differences", "Spread", "Wall Clock"}) window.findChild<QDockWidget*>(title)->raise();
    for (const Frame frame : {late, late + 1, divergence}) {
        workspace.set_frame(frame);
        do QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        while (window.busy());
    }
    print("longest-block", application.longest);
}

}  // namespace

int main(int argc, char** argv) {
    TimedApplication application(argc, argv);
    const QTemporaryDir settings;
    QApplication::setOrganizationName("Forkpoint");
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.path());
    gui::apply_theme(gui::Theme::light);
    try {
        if (argc < 2) throw std::runtime_error("usage: inspector-timing FILE...");
        measure(application, QApplication::arguments().mid(1));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "inspector-timing: %s\n", error.what());
        return 2;
    }
    return 0;
}
