#include "inspector/analysis/diagnosis/process.hpp"

#include <QProcess>
#include <csignal>

#if defined(Q_OS_UNIX)
#include <unistd.h>
#endif
#if defined(Q_OS_LINUX)
#include <sys/prctl.h>
#endif

namespace forkpoint::analysis {
namespace {

constexpr qsizetype kept_output_bytes = 2000;
constexpr int process_poll_ms = 50;

bool start_process(QProcess& process, const std::vector<std::string>& command) {
    QStringList arguments;
    for (const std::string& argument : command) arguments << QString::fromStdString(argument);
    const QString program = arguments.takeFirst();
    process.start(program, arguments);
    return process.waitForStarted(-1);
}

ProcessResult failure_to_start(const QProcess& process) {
    return {.output = process.errorString().section(": ", -1).toStdString()};
}

ProcessEnd end_of(const QProcess& process) {
    return process.exitStatus() == QProcess::CrashExit ? ProcessEnd::crashed : ProcessEnd::exited;
}

/// A game is often started by a script, so the whole process group has to go.
class ProcessGroup : public QProcess {
public:
    ProcessGroup() {
#if defined(Q_OS_UNIX)
        setChildProcessModifier([] {
            setpgid(0, 0);
#if defined(Q_OS_LINUX)
            prctl(PR_SET_PDEATHSIG, SIGKILL);  // Outside our group, Ctrl+C no longer reaches it.
#endif
        });
#endif
    }
    ~ProcessGroup() override {
        if (state() == NotRunning) return;
#if defined(Q_OS_UNIX)
        if (processId() > 0) ::kill(-static_cast<pid_t>(processId()), SIGKILL);
#endif
        kill();
        closeReadChannel(StandardOutput);
        waitForFinished();
    }
};

}  // namespace

std::vector<std::string> split_command(const std::string& text) {
    std::vector<std::string> words;
    for (const QString& word : QProcess::splitCommand(QString::fromStdString(text)))
        words.push_back(word.toStdString());
    return words;
}

ProcessResult run_process(const std::vector<std::string>& command, std::chrono::seconds time_limit,
                          const std::function<bool()>& keep_waiting) {
    using Clock = std::chrono::steady_clock;
    ProcessGroup process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardInputFile(QProcess::nullDevice());
    if (!start_process(process, command)) return failure_to_start(process);

    const Clock::time_point started = Clock::now();
    Clock::time_point next_question = started;
    QByteArray tail;
    const auto result = [&](ProcessEnd end) {
        return ProcessResult{end, process.exitCode(), QString::fromUtf8(tail).toStdString()};
    };
    while (true) {
        // This returns with every piece of output, so a flood can neither pile up nor outlast the limit.
        process.waitForReadyRead(process_poll_ms);
        tail = (tail + process.readAll()).right(kept_output_bytes);
        if (process.state() == QProcess::NotRunning) return result(end_of(process));
        const Clock::time_point now = Clock::now();
        if (std::chrono::floor<std::chrono::seconds>(now - started) >= time_limit) return result(ProcessEnd::timed_out);
        if (now < next_question) continue;
        if (!keep_waiting()) return result(ProcessEnd::stopped);
        next_question = now + std::chrono::milliseconds(process_poll_ms);
    }
}

ProcessResult run_in_terminal(const std::vector<std::string>& command) {
    QProcess process;
    process.setProcessChannelMode(QProcess::ForwardedChannels);
    process.setInputChannelMode(QProcess::ForwardedInputChannel);
    if (!start_process(process, command)) return failure_to_start(process);
    // Ctrl+C at a debugger's prompt reaches us as well, and is not meant for us.
    const auto previous = std::signal(SIGINT, SIG_IGN);
    process.waitForFinished(-1);
    std::signal(SIGINT, previous);
    return {end_of(process), process.exitCode()};
}

}  // namespace forkpoint::analysis
