// QProcess would add a millisecond or two of its own to runs that take ten.

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

#include "tests/bench/bench.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::bench {

Run run_timed(const std::vector<std::string>& command, const std::filesystem::path& folder, int expected) {
    std::vector<char*> words(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) words[i] = const_cast<char*>(command[i].c_str());
    const std::filesystem::path out = folder / "out.txt";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    int status = -1;
    const auto start = Clock::now();
    if (posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ) == 0) waitpid(child, &status, 0);
    const double seconds = seconds_since(start);
    posix_spawn_file_actions_destroy(&actions);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected) throw std::runtime_error(command[0] + " failed");
    return {seconds, test::read_file(out)};
}

double peak_memory(std::vector<std::string> command, const std::filesystem::path& folder, int expected) {
    // A child's own figure would start from this process's peak, so a small program stands in between.
    const std::filesystem::path report = folder / "memory.txt";
    command.insert(command.begin(), {"time", "--quiet", "--format=%M", "--output=" + report.string()});
    run_timed(command, folder, expected);
    return std::stod(test::read_file(report)) * 1024 / 1e6;
}

}  // namespace forkpoint::bench
