#include "tests/support/program.hpp"

#include <QProcess>

#include "tests/support/scratch.hpp"

namespace forkpoint::test {

std::string program(const std::string& name) {
    return (binary_dir() / "bin" / name).string();
}

std::string test_program(const std::string& name) {
    return (binary_dir() / "tests" / "bin" / name).string();
}

Output run(const std::vector<std::string>& command, int timeout_seconds) {
    QStringList words;
    for (const std::string& word : command) words << QString::fromStdString(word);
    const QString executable = words.takeFirst();
    QProcess process;
    process.start(executable, words, QIODevice::ReadOnly);
    const bool finished = process.waitForFinished(timeout_seconds * 1000);
    Output output{-1, process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
    if (!finished) output.err += process.errorString().toStdString();
    if (finished && process.exitStatus() == QProcess::NormalExit) output.exit_code = process.exitCode();
    return output;
}

}  // namespace forkpoint::test
